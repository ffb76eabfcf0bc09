import { rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { unlessMissing } from '../../../system/errors';
import { listFolder } from '../../../system/files';

/** Of the status line's input, which is stored as it came. Any other `.json` file has a format of ours. */
export const LINE_ENDING = '.line.json';
const KEPT = 100;

/** It has a file for each session, so that no writer needs a lock. */
export function readingsFolderIn(meterFolder: string): string {
  return join(meterFolder, 'readings');
}

export interface ReadingFile {
  readonly file: string;
  readonly size: number;
  readonly mtimeMs: number;
}

/** The newest first. */
export async function readingFilesIn(meterFolder: string): Promise<ReadingFile[]> {
  const folder = readingsFolderIn(meterFolder);
  const files = (await listFolder(folder)).map(async (name) => {
    const file = join(folder, name);
    const stats = await unlessMissing(stat(file));
    return stats?.isFile() ? [{ file, size: stats.size, mtimeMs: stats.mtimeMs }] : [];
  });
  return (await Promise.all(files)).flat().sort((a, b) => b.mtimeMs - a.mtimeMs);
}

export async function removeOldReadings(meterFolder: string): Promise<void> {
  for (const { file } of (await readingFilesIn(meterFolder)).slice(KEPT)) await rm(file, { force: true });
}
