import { rm } from 'node:fs/promises';
import { unlessMissing } from '../system/errors';
import { renameFile } from '../system/files';

/** Deletes a message's file, unless the agent has taken it. Both rename it first, so only one of them wins. */
export async function takeBack(file: string): Promise<boolean> {
  const aside = `${file}.withdrawn`;
  const wasThere = await unlessMissing(renameFile(file, aside).then(() => true));
  await rm(aside, { force: true });
  return wasThere ?? false;
}
