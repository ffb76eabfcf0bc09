import { open } from 'node:fs/promises';
import { hasCode } from '../../errors';
import type { LockHolder } from '../port';

/**
 * An exclusive LockFileEx lock denies reads of its range, and that range may lie past the end of
 * the file. libuv reports the denial, ERROR_LOCK_VIOLATION, as EBUSY.
 */
export async function lockHolders(
  files: readonly string[],
  read: (file: string) => Promise<void> = readFirstByte,
): Promise<Map<string, LockHolder>> {
  const holders = new Map<string, LockHolder>();
  for (const file of files) {
    try {
      await read(file);
    } catch (error) {
      if (hasCode(error, 'EBUSY')) holders.set(file, { pid: undefined });
      else if (!hasCode(error, 'ENOENT')) throw error;
    }
  }
  return holders;
}

/** Asks for a byte even of an empty file: a read of no bytes meets no lock. */
async function readFirstByte(file: string): Promise<void> {
  const handle = await open(file, 'r');
  try {
    await handle.read(Buffer.alloc(1), 0, 1, 0);
  } finally {
    await handle.close();
  }
}
