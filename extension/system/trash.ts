import { cp, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { hasCode } from './errors';
import { listFolder, moveFile } from './files';

export const TRASH_DAYS = 30;
export const TRASH_MS = TRASH_DAYS * 86_400_000;

/** Moves a file or a folder to the trash of `root`, and returns where it went. */
export async function moveToTrash(path: string, root: string, name: string, suffix: string): Promise<string> {
  const destination = join(root, 'trash', `${name}.${Date.now()}.${suffix}`);
  await moveFile(path, destination).catch(async (error: unknown) => {
    if (!hasCode(error, 'EXDEV')) throw error;
    await cp(path, destination, { recursive: true });
    await rm(path, { recursive: true });
  });
  return destination;
}

/** Deletes what has been in the trash for 30 days. Moving keeps a file's time, so its name has the date. */
export async function emptyOldTrash(root: string): Promise<void> {
  for (const name of await listFolder(join(root, 'trash'))) {
    const deletedAt = Number(/\.(\d{13})\.\w+$/.exec(name)?.[1]);
    if (Date.now() - deletedAt > TRASH_MS)
      await rm(join(root, 'trash', name), { recursive: true, force: true });
  }
}
