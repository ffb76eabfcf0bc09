import { rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import * as l10n from '@vscode/l10n';
import { exists, listFolder, writePrivate } from '../../system/files';
import { formatJson } from '../../system/json';
import { type AddedExtras, type ExtrasRequest, PLUGIN_NAME, serversIn, type ToolServer } from '../extras';
import { installPlugin } from '../reporting/install';
import { NAME_FILE } from './extensionApi';
import { EXTENSIONS, FEATURES } from './variables';

export async function addExtras(request: ExtrasRequest): Promise<AddedExtras | undefined> {
  const { extras, flags, name } = request;
  if (!extras.reporting) return undefined;
  const env = await variablesFor(request);
  await installPlugin(request, 'reporter', join('plugin', 'extensions', PLUGIN_NAME, 'extension.mjs'));
  const [plugin, config] = [join(extras.folder, 'plugin'), join(extras.folder, 'mcp.json')];
  await writePrivate(
    join(plugin, 'plugin.json'),
    formatJson({ name: `${PLUGIN_NAME}-session`, extensions: 'extensions' }),
  );
  const nameFile = join(extras.folder, NAME_FILE);
  await (name === undefined ? rm(nameFile, { force: true }) : writePrivate(nameFile, name));

  const servers = serversIn(request);
  await writePrivate(config, formatJson({ mcpServers: Object.fromEntries(servers.map(entryOf)) }));
  const tools = [
    `--additional-mcp-config=@${config}`,
    ...servers.map((server) => `--allow-tool=${server.name}`),
  ];
  return {
    flags: [...flags, ...(servers.length > 0 ? tools : []), `--plugin-dir=${plugin}`],
    env,
    outsideFiles: [],
  };
}

/** The feature also runs a project's own extensions, unasked. That is for the user to turn on. */
async function variablesFor(request: ExtrasRequest): Promise<Record<string, string>> {
  const given = (await request.usersVariables())[FEATURES]?.split(',').filter(Boolean) ?? [];
  if (given.some((feature) => feature.trim() === EXTENSIONS)) return { [FEATURES]: given.join(',') };
  const theirs = await extensionsFolderOf(request.cwd);
  if (theirs === undefined) return { [FEATURES]: [...given, EXTENSIONS].join(',') };
  if (!request.extras.role) return {};
  throw new Error(
    l10n.t(
      'With a role, Copilot would also run the extensions in {0}. To allow that, export {1} in your shell.',
      theirs,
      `${FEATURES}=${EXTENSIONS}`,
    ),
  );
}

/** Copilot looks at the root of the repository. */
async function extensionsFolderOf(folder: string): Promise<string | undefined> {
  const extensions = join(folder, '.github', 'extensions');
  if ((await listFolder(extensions).catch(() => [])).length > 0) return extensions;
  const isRoot = dirname(folder) === folder || (await exists(join(folder, '.git')));
  return isRoot ? undefined : extensionsFolderOf(dirname(folder));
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
