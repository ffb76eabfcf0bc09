import * as z from 'zod';
import { makePrivateFolder } from '../../../system/files';
import { tryReadJson } from '../../../system/json';
import type { ExtrasRequest } from '../../extras';
import { managedFolderOf, managedSettingsFiles } from '../managed';
import { readingsFolderIn, removeOldReadings } from './files';
import { installMod } from './mod';
import { chainStatusLine } from './statusLine';

const ForbidsMods = z.object({
  pluginConfigs: z.object({
    'cc-plugin-sec-default@builtin': z.object({
      options: z.object({ allowManagedModsOnly: z.literal(true) }),
    }),
  }),
});

/**
 * Returns the flags that make Claude store its quota, which it tells only to a mod and to a status line.
 * A mod comes first, since it leaves the screen and the user's settings alone.
 */
export async function installMeter(
  request: ExtrasRequest,
  meterFolder: string,
  predatesMods: boolean,
): Promise<string[]> {
  await makePrivateFolder(readingsFolderIn(meterFolder));
  await removeOldReadings(meterFolder);
  if (predatesMods || (await forbidsMods(request))) return chainStatusLine(request, meterFolder);
  return [`--plugin-dir=${await installMod(meterFolder)}`];
}

/** Claude would say at each start that it has left ours out. */
async function forbidsMods({ homeFolder, platform }: ExtrasRequest): Promise<boolean> {
  for (const file of await managedSettingsFiles(homeFolder, managedFolderOf(platform)))
    if (await tryReadJson(ForbidsMods, file).catch(() => undefined)) return true;
  return false;
}
