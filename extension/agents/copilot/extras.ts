import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import * as l10n from '@vscode/l10n';
import { writePrivate } from '../../system/files';
import { formatJson } from '../../system/json';
import { type AddedExtras, type ExtrasRequest, PLUGIN_NAME, serversIn, type ToolServer } from '../extras';
import { installPlugin } from '../reporting/install';
import { MANUAL } from './choices';
import { MANUAL_FILE, NAME_FILE } from './extensionApi';
import { turnOnFeature } from './feature';
import { readSettings, type Settings } from './settings';
import { ALLOW_ALL, allowsAllTools, EXTENSIONS, FEATURES } from './variables';

export async function addExtras(request: ExtrasRequest): Promise<AddedExtras | undefined> {
  const { extras, flags, name } = request;
  const settings = await readSettings(request.homeFolder);
  const feature = extras.reporting && (await turnOnFeature(request, settings));
  if (!feature || feature.blockedBy !== undefined || settings.forbidsExtensions)
    await refuseMorePermissions(request, settings);
  if (!feature) return undefined;
  if (extras.role && feature.blockedBy !== undefined)
    throw new Error(
      l10n.t(
        'With a role, Copilot would also run the extensions in {0}. To allow that, export {1} in your shell.',
        feature.blockedBy,
        `${FEATURES}=${EXTENSIONS}`,
      ),
    );

  await installPlugin(request, 'reporter', join('plugin', 'extensions', PLUGIN_NAME, 'extension.mjs'));
  const [plugin, config] = [join(extras.folder, 'plugin'), join(extras.folder, 'mcp.json')];
  await writePrivate(
    join(plugin, 'plugin.json'),
    formatJson({ name: `${PLUGIN_NAME}-session`, extensions: 'extensions' }),
  );
  await leave(join(extras.folder, NAME_FILE), name);
  await leave(join(extras.folder, MANUAL_FILE), flags.includes(MANUAL) ? '' : undefined);

  const servers = serversIn(request);
  await writePrivate(config, formatJson({ mcpServers: Object.fromEntries(servers.map(entryOf)) }));
  const tools = [
    `--additional-mcp-config=@${config}`,
    ...servers.map((server) => `--allow-tool=${server.name}`),
  ];
  return {
    flags: [...flags, ...(servers.length > 0 ? tools : []), ...feature.flags, `--plugin-dir=${plugin}`],
    env: feature.env,
    outsideFiles: [],
  };
}

/** Only our plugin can lower what a setting or a variable allows. */
async function refuseMorePermissions(request: ExtrasRequest, { allowsMore }: Settings): Promise<void> {
  if (!request.flags.includes(MANUAL)) return;
  if (!allowsMore && !allowsAllTools(await request.usersVariables())) return;
  throw new Error(
    l10n.t(
      'Copilot cannot be made to ask here, because {0} allows more. Turn that off, or start Copilot by hand.',
      allowsMore ? 'defaultPermissionMode' : ALLOW_ALL,
    ),
  );
}

function leave(file: string, text: string | undefined): Promise<void> {
  return text === undefined ? rm(file, { force: true }) : writePrivate(file, text);
}

function entryOf({ name, executable, args, env, longestCallSeconds }: ToolServer): [string, object] {
  const server = {
    type: 'local',
    command: literal(executable),
    args: args.map(literal),
    env: Object.fromEntries(Object.entries(env).map(([key, value]) => [key, literal(value)])),
    tools: ['*'],
    timeout: longestCallSeconds * 1000,
  };
  return [name, server];
}

/** Copilot expands variables and has no escape, but leaves the default of an unset one as it is. */
function literal(text: string): string {
  return text.replaceAll('$', () => '${AI_WORKSPACE_UNSET:-$}');
}
