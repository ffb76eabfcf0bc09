import { appendFileSync, renameSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { messageOf } from '../system/errors';
import { dataFolderOf } from '../system/paths';
import { printable } from '../system/printable';

const LARGEST_BYTES = 256 * 1024;

/** The peer has no output channel, so its errors go to a file. It keeps the one before, and no more. */
export function log(line: string): void {
  const file = join(dataFolderOf(process.env, homedir()), 'background.log');
  try {
    if ((statSync(file, { throwIfNoEntry: false })?.size ?? 0) > LARGEST_BYTES)
      renameSync(file, `${file}.old`);
    appendFileSync(file, `${new Date().toISOString()} ${printable(line)}\n`, { mode: 0o600 });
  } catch {
    // A full disk must not end the work.
  }
}

export function reportError(error: unknown): void {
  log(error instanceof Error ? (error.stack ?? error.message) : messageOf(error));
}
