import { createReadStream, type Stats, statSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { buffer } from 'node:stream/consumers';
import { digestOf } from '../../system/digest';
import { isMissing } from '../../system/errors';

const COMPARED_BYTES = 4096;

/** Half a file would keep the last free space of a disk, so it is removed. */
export function throughPart(part: string, write: (part: string) => Promise<void>): Promise<void> {
  return write(part).finally(() => rm(part, { force: true }));
}

export async function endDigestOf(file: string, size: number): Promise<string> {
  const range = { start: Math.max(0, size - COMPARED_BYTES), end: size - 1 };
  return digestOf(size === 0 ? '' : (await buffer(createReadStream(file, range))).toString('latin1'), 32);
}

export async function isPrefix(file: string, size: number, of: string): Promise<boolean> {
  return (await endDigestOf(file, size)) === (await endDigestOf(of, size));
}

/** Undefined for a missing file. Thousands are looked at in a row, and a promise for each would cost more than the look. */
export function statNow(file: string): Stats | undefined {
  try {
    return statSync(file, { throwIfNoEntry: false });
  } catch (error) {
    if (isMissing(error)) return undefined;
    throw error;
  }
}

/** A copy is given the time of its original, to the millisecond. */
export function hasTimeOf(copy: Stats, original: Stats): boolean {
  return Math.abs(copy.mtimeMs - original.mtimeMs) <= 1;
}
