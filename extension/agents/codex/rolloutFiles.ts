import { readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { hasCode, isMissing, type ReportError } from '../../system/errors';
import { paced } from '../../system/pace';

/** After `thread/revert` a second file carries the thread's id, then another. */
const ROLLOUT_NAME = /^rollout-[\dT-]{19}-([0-9a-f-]{36})(?:_([0-9a-f-]{36}))?\.jsonl(?:\.zst)?$/;

/** A year, a month or a day may be a link to another disk. Following no other link rules out a loop. */
const DATED_FOLDER = /sessions[\\/]\d{4}([\\/]\d\d){0,2}$/;

export const LOCK_FOLDER = 'thread-writer-locks';

export function rolloutFolders(home: string): string[] {
  return ['sessions', 'archived_sessions'].map((name) => join(home, name));
}

/** Every file below `roots`. A folder that cannot be read goes to `onError`, and hides no other. */
export async function listRollouts(roots: readonly string[], onError: ReportError): Promise<string[]> {
  const files: string[] = [];
  const folders = [...new Set(roots)];
  const pace = paced();
  for (const folder of folders) {
    try {
      // With a folder for each day, the thread pool would cost more than the reading.
      for (const entry of readdirSync(folder, { withFileTypes: true })) {
        const path = join(folder, entry.name);
        const isFolder = entry.isDirectory() || (entry.isSymbolicLink() && DATED_FOLDER.test(path));
        (isFolder ? folders : files).push(path);
      }
    } catch (error) {
      if (!isMissing(error)) onError(error);
    }
    await pace();
  }
  return files;
}

/** Codex cannot write where we may not read. Any other failure could hide a running thread's file. */
export function passOverDenied(error: unknown): void {
  if (!hasCode(error, 'EACCES', 'EPERM')) throw error;
}

export function threadIdOf(file: string): string | undefined {
  return ROLLOUT_NAME.exec(basename(file))?.[1];
}

/** What `history_base` calls a file. */
export function rolloutIdOf(file: string): string | undefined {
  const [, threadId, ownId] = ROLLOUT_NAME.exec(basename(file)) ?? [];
  return ownId ?? threadId;
}

/** For the file of a revert, the local time in its name. */
export function revertedAt(file: string): number | undefined {
  const [, day, time] = /^rollout-(.{10})T(.{8})-.{36}_/.exec(basename(file)) ?? [];
  return time === undefined ? undefined : Date.parse(`${day}T${time.replaceAll('-', ':')}`);
}

export function newestRollout(files: readonly string[], threadId: string): string | undefined {
  return newestRollouts(files.filter((file) => file.includes(threadId))).get(threadId);
}

/** Oldest first, and of twins only the readable one. */
export function rolloutsOf(files: readonly string[], threadId: string | undefined): string[] {
  const own = files.filter((file) => threadId !== undefined && threadIdOf(file) === threadId);
  const inOrder = own.sort((a, b) => (nameForOrder(a) < nameForOrder(b) ? -1 : 1));
  return [...new Map(inOrder.map((file) => [rolloutIdOf(file), file])).values()];
}

/** By thread id. */
export function newestRollouts(files: readonly string[]): Map<string, string> {
  const newest = new Map<string, string>();
  for (const file of files) {
    const id = threadIdOf(file);
    if (id !== undefined && nameForOrder(file) > nameForOrder(newest.get(id) ?? '')) newest.set(id, file);
  }
  return newest;
}

/** Names start with the time. Of a file and its compressed twin, the readable one sorts last. */
function nameForOrder(file: string): string {
  return basename(file)
    .replace(/\.jsonl$/, '1')
    .replace(/\.jsonl\.zst$/, '0');
}

/** Where the rollout of a thread started at this time is written, by the local calendar. */
export function dayFolder(home: string, time: number): string {
  const date = new Date(time);
  const parts = [date.getFullYear(), date.getMonth() + 1, date.getDate()];
  return join(home, 'sessions', ...parts.map((part) => String(part).padStart(2, '0')));
}
