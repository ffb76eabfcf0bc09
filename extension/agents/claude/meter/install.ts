import * as z from 'zod';
import { makePrivateFolder } from '../../../system/files';
import { tryReadJson } from '../../../system/json';
import { nameOfFlag } from '../../arguments';
import type { ExtrasRequest, MeterPlace } from '../../extras';
import { managedFolderOf, managedSettingsFiles } from '../managed';
import { readingsFolderIn, removeOldReadings } from './files';
import { installMod } from './mod';
import { chainStatusLine } from './statusLine';
import { commandIn } from './usersLine';

const SOURCES_FLAG = '--setting-sources';
/** With these, Claude has no subscription, or runs nothing of ours. */
const UNMETERED = ['--bare', '--safe-mode'];
/** Only the last `--settings` counts. `--restricted` would run our status line, and not the user's. */
const UNCHAINED = ['--settings', '--restricted'];

const ForbidsMods = z.object({
  pluginConfigs: z.object({
    'cc-plugin-sec-default@builtin': z.object({
      options: z.object({ allowManagedModsOnly: z.literal(true) }),
    }),
  }),
});

/**
 * Returns the flags that make Claude store its quota, which it tells only to a status line and to a mod.
 * A mod costs each Claude 14 MB, so it is for the launches whose status line we cannot stand in for.
 */
export async function installMeter(
  request: ExtrasRequest,
  meter: MeterPlace,
  predatesMods: boolean,
): Promise<string[]> {
  const { homeFolder, platform } = request;
  // On Windows the shell is Git Bash or PowerShell, and only Claude knows which.
  const added = platform === 'win32' ? undefined : await meter.addedFlags();
  const flags = [...(added ?? []), ...request.flags];
  const hasOneOf = (names: string[]): boolean => flags.some((word) => names.includes(nameOfFlag(word)));
  if (hasOneOf(UNMETERED)) return [];
  await makePrivateFolder(readingsFolderIn(meter.folder));
  await removeOldReadings(meter.folder);

  const managed = await managedSettingsFiles(homeFolder, managedFolderOf(platform));
  if (added && !hasOneOf(UNCHAINED) && (await commandIn(managed)) === undefined)
    return [await chainStatusLine(request, meter, sourcesIn(flags))];
  return predatesMods || (await forbidsMods(managed))
    ? []
    : [`--plugin-dir=${await installMod(meter.folder)}`];
}

function sourcesIn(flags: readonly string[]): string[] | undefined {
  const flag = flags.findLast((word) => nameOfFlag(word) === SOURCES_FLAG);
  return flag
    ?.slice(SOURCES_FLAG.length + 1)
    .split(',')
    .map((name) => name.trim());
}

/** Claude would say at each start that it has left ours out. */
async function forbidsMods(managed: readonly string[]): Promise<boolean> {
  for (const file of managed) if (await tryReadJson(ForbidsMods, file).catch(() => undefined)) return true;
  return false;
}
