import { cp, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { hasCode } from './errors';
import { isFile, listFolder, moveFile, touch } from './files';

export const TRASH_DAYS = 30;
export const TRASH_MS = TRASH_DAYS * 86_400_000;

export function trashPathOf(root: string, name: string, suffix: string): string {
  return join(root, 'trash', `${name}.${Date.now()}.${suffix}`);
}

/** Moves a file or a folder to the trash of `root`, and returns where it went. */
export async function moveToTrash(path: string, root: string, name: string, suffix: string): Promise<string> {
  const destination = trashPathOf(root, name, suffix);
  await moveFile(path, destination).catch(async (error: unknown) => {
    if (!hasCode(error, 'EXDEV')) throw error;
    await cp(path, destination, { recursive: true });
    await rm(path, { recursive: true });
  });
  return destination;
}

/** Deletes what has been in the trash for 30 days. Moving keeps a file's time, so its name has the date. */
export async function emptyOldTrash(root: string): Promise<void> {
  const names = await listFolder(join(root, 'trash'));
  if (names.length === 0) return;
  // The first release kept its trash for good, so the days count from when it was first emptied.
  const sinceFile = join(root, 'trash-since');
  if (!(await isFile(sinceFile))) await touch(sinceFile);
  const since = (await stat(sinceFile)).mtimeMs;
  for (const name of names) {
    const deletedAt = Number(/\.(\d{13})\.\w+$/.exec(name)?.[1]);
    if (Date.now() - Math.max(deletedAt, since) > TRASH_MS)
      await rm(join(root, 'trash', name), { recursive: true, force: true });
  }
}
