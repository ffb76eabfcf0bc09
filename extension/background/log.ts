import { appendFileSync, renameSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { printable } from '../system/printable';

const LARGEST_BYTES = 256 * 1024;

/** The peer has no output channel, so its errors go to a file. It keeps the one before, and no more. */
export function logIn(dataFolder: string): (line: string) => void {
  const file = join(dataFolder, 'background.log');
  return (line) => {
    try {
      if ((statSync(file, { throwIfNoEntry: false })?.size ?? 0) > LARGEST_BYTES)
        renameSync(file, `${file}.old`);
      appendFileSync(file, `${new Date().toISOString()} ${printable(line)}\n`, { mode: 0o600 });
    } catch {
      // A full disk must not end the work.
    }
  };
}
