// What an agent stores beside a transcript, and deletes with it: its subagents' transcripts and long tool output.
import { constants, type Stats } from 'node:fs';
import { chmod, copyFile, readdir, utimes } from 'node:fs/promises';
import { dirname, extname, join } from 'node:path';
import { appendMissing, defaultAgent, hasEveryRecordOf } from '../../agents';
import { unlessMissing } from '../../system/errors';
import { makePrivateFolder, renameFile, touch } from '../../system/files';
import { type Pace, paced } from '../../system/pace';
import { hasTimeOf, isPrefix, statNow, throughPart } from './copying';

export interface SideFile {
  readonly file: string;
  readonly stats: Stats;
  /** Where it belongs beside the other transcript. */
  readonly twin: string;
}

/** Links are not followed, so nothing outside the folder is copied. */
export async function sideFilesOf(transcript: string, other = transcript): Promise<SideFile[]> {
  const [folder, twins] = [transcript, other].map((each) => defaultAgent.expiry?.sideFolderOf(each));
  const found: SideFile[] = [];
  if (folder && twins && statNow(folder)?.isDirectory()) await walk(folder, twins, found, paced());
  return found;
}

async function walk(folder: string, twins: string, found: SideFile[], pace: Pace): Promise<void> {
  for (const entry of (await unlessMissing(readdir(folder, { withFileTypes: true }))) ?? []) {
    const [file, twin] = [join(folder, entry.name), join(twins, entry.name)];
    const stats = entry.isFile() && !file.endsWith('.part') ? statNow(file) : undefined;
    if (stats) found.push({ file, stats, twin });
    else if (entry.isDirectory()) await walk(file, twin, found, pace);
    await pace();
  }
}

/** Of a transcript and its side files. */
export async function bytesOfConversation(transcript: string): Promise<number | undefined> {
  const size = statNow(transcript)?.size;
  if (size === undefined) return undefined;
  return (await sideFilesOf(transcript)).reduce((sum, { stats }) => sum + stats.size, size);
}

export function isCopied({ stats, twin }: SideFile): boolean {
  const copy = statNow(twin);
  return copy !== undefined && hasTimeOf(copy, stats) && (copy.size >= stats.size || !isTranscript(twin));
}

/** The copy of a subagent's transcript only ever gains turns. A file that has just been deleted is passed over. */
export async function copySideFile({ file, stats, twin }: SideFile): Promise<void> {
  const copying = async (): Promise<void> => {
    const kept = statNow(twin)?.size;
    if (kept && isTranscript(file) && !(await isPrefix(twin, kept, file)))
      await appendMissing(twin, file, stats.size);
    else await copyWhole(file, twin);
    await utimes(twin, stats.atime, stats.mtime);
  };
  await unlessMissing(copying());
}

/** Gives `transcript` the side files of `copy` that it lacks. One that it has is left alone. */
export async function putSideFilesBack(copy: string, transcript: string): Promise<void> {
  const pace = paced();
  for (const { file, twin } of await sideFilesOf(copy, transcript)) {
    await pace();
    if (statNow(twin)) continue;
    await copyWhole(file, twin);
    // Some systems copy the time too, and the agent would delete it again at once.
    await touch(twin);
  }
}

/** The agent deletes old tool output even of a conversation that goes on. */
export async function hasEverySideFileOf(transcript: string, copy: string): Promise<boolean> {
  for (const { file, stats, twin } of await sideFilesOf(copy, transcript)) {
    if (!statNow(twin)) return false;
    if (!isTranscript(file)) continue;
    if (!(await isPrefix(file, stats.size, twin)) && !(await hasEveryRecordOf(twin, file))) return false;
  }
  return true;
}

async function copyWhole(from: string, to: string): Promise<void> {
  await makePrivateFolder(dirname(to));
  await throughPart(`${to}.${process.pid}.part`, async (part) => {
    await copyFile(from, part, constants.COPYFILE_FICLONE);
    await chmod(part, 0o600);
    await renameFile(part, to);
  });
}

function isTranscript(file: string): boolean {
  return extname(file) === '.jsonl';
}
