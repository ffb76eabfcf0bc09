import { readdir } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { unlessMissing } from '../../system/errors';

/** After `thread/revert` a second file carries the thread's id, then another. */
const ROLLOUT_NAME = /^rollout-[\dT-]{19}-([0-9a-f-]{36})(?:_([0-9a-f-]{36}))?\.jsonl(?:\.zst)?$/;

export const LOCK_FOLDER = 'thread-writer-locks';

export function rolloutFolders(home: string): string[] {
  return ['sessions', 'archived_sessions'].map((name) => join(home, name));
}

export async function listRollouts(folders: Iterable<string>): Promise<string[]> {
  const listings = [...new Set(folders)].map(async (folder) => {
    const names = (await unlessMissing(readdir(folder, { recursive: true }))) ?? [];
    return names.map((name) => join(folder, name));
  });
  return (await Promise.all(listings)).flat();
}

export function threadIdOf(file: string): string | undefined {
  return ROLLOUT_NAME.exec(basename(file))?.[1];
}

/** What `history_base` calls a file. */
export function rolloutIdOf(file: string): string | undefined {
  const [, threadId, ownId] = ROLLOUT_NAME.exec(basename(file)) ?? [];
  return ownId ?? threadId;
}

export function newestRollout(files: readonly string[], threadId: string): string | undefined {
  return newestRollouts(files.filter((file) => file.includes(threadId))).get(threadId);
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
