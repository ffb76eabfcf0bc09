// One conversation can have a file in each of several accounts. Which is ahead is told by what they hold, since
// a backup, a rename or a mere look at one changes its file's time.
import type { Archive, Entry, ReadOptions, Transcript } from '../agents';
import { isPrefix, statNow } from './kept/copying';

export interface Copy {
  readonly file: string;
  readonly rewoundAt?: number;
  read(reading: ReadOptions): AsyncIterable<Entry>;
}

export function copyIn(archive: Archive, transcript: Transcript): Copy {
  const { file, rewoundAt } = transcript;
  return { file, rewoundAt, read: (reading) => archive.read(transcript, reading) };
}

/** Newest first. A command such as `/exit` is no work, and is all that a look at a stale copy leaves in it. */
async function* workIn(copy: Copy): AsyncGenerator<Entry> {
  for await (const entry of copy.read({ backwards: true, asWritten: true })) {
    const isCommand = entry.kind === 'message' && entry.via === 'command';
    if (entry.at !== undefined && !isCommand) yield entry;
  }
}

/** 0 for a copy with nothing in it. */
export async function lastWorkAt(copy: Copy): Promise<number> {
  for await (const { at = 0 } of workIn(copy)) return at;
  return 0;
}

const sizeOf = ({ file }: Copy): number => statNow(file)?.size ?? 0;

async function isStartOf(copy: Copy, other: Copy): Promise<boolean> {
  return sizeOf(copy) <= sizeOf(other) && isPrefix(copy.file, sizeOf(copy), other.file);
}

/** The turns that `other` has beyond it were then given up, and are no lead. */
async function isRewoundAfter({ rewoundAt = 0 }: Copy, other: Copy): Promise<boolean> {
  return rewoundAt > (other.rewoundAt ?? 0) && rewoundAt > (await lastWorkAt(other));
}

/** Above 0 if `a` is the one to show. It reads only their ends, and nothing of two of one size. */
export async function compareCopies(a: Copy, b: Copy): Promise<number> {
  if (await isRewoundAfter(a, b)) return 1;
  if (await isRewoundAfter(b, a)) return -1;
  const longer = sizeOf(a) - sizeOf(b);
  if (longer === 0 || (await (longer > 0 ? isStartOf(b, a) : isStartOf(a, b)))) return longer;
  return (await lastWorkAt(a)) - (await lastWorkAt(b));
}

/** Whether `copy` has come as far as `other`. */
export async function hasWorkOf(copy: Copy, other: Copy): Promise<boolean> {
  if (await isStartOf(other, copy)) return true;
  const at = await lastWorkAt(other);
  if (at === 0) return true;
  if (await isStartOf(copy, other)) return (await lastWorkAt(copy)) === at;
  for await (const entry of workIn(copy)) if (entry.at === at) return true;
  return false;
}

/** `outrun`: each has work that the other lacks, and the other's is later. */
export async function standingOf(copy: Copy, other: Copy): Promise<'current' | 'behind' | 'outrun'> {
  if (await isRewoundAfter(other, copy)) return 'behind';
  if ((await isRewoundAfter(copy, other)) || (await hasWorkOf(copy, other))) return 'current';
  if (await hasWorkOf(other, copy)) return 'behind';
  return (await lastWorkAt(other)) > (await lastWorkAt(copy)) ? 'outrun' : 'current';
}
