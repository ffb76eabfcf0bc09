import { dirname, join } from 'node:path';
import { ensurePrivate, makePrivateFolder, writePrivate } from '../../system/files';
import { formatJson } from '../../system/json';
import { type ExtrasRequest, serversIn } from '../extras';
import { type PluginSettings, SETTINGS_FILE } from './protocol';

/**
 * Copies what was built from the agent's `<name>.plugin.ts` into the launch's folder, with its settings. Returns
 * its file, or undefined if this launch gets no plugin.
 */
export async function installPlugin(
  request: ExtrasRequest,
  name: string,
  path = `${name}.mjs`,
): Promise<string | undefined> {
  const { folder, role, reporting } = request.extras;
  if (!reporting) return undefined;
  const file = join(folder, path);
  const settings: PluginSettings = {
    ...reporting.settings,
    extrasFolder: folder,
    briefing: role?.briefing,
    servers: serversIn(request),
  };
  await makePrivateFolder(settings.reportsFolder);
  await ensurePrivate(file, await reporting.sourceOf(name));
  await writePrivate(join(dirname(file), SETTINGS_FILE), formatJson(settings));
  return file;
}
