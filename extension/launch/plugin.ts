import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { ensurePrivate, filesIn, isFile } from '../system/files';
import { formatJson } from '../system/json';
import { AS_NODE } from '../system/runtime';
import type { Command } from '../system/shells';

export interface PluginSource {
  readonly bundleFolder: string;
  readonly dataFolder: string;
  /** The editor's own, for a machine without Node. */
  readonly runtime: string;
  /** By default this machine's. */
  readonly platform?: NodeJS.Platform;
}

/** It serves all our tools. Installed plugins know it by this name. */
export const SERVER = 'thread-server.cjs';
const STANDBY = 'standby-server.sh';
const SERVERS_FILE = '.mcp.json';
/** Where there are no threads yet, only the tools that lead to one are listed. */
export const PLUGIN_TOOLS = ['first-thread'];

/** The server of a copy of the plugin, with these sets of tools. */
export function serverIn(
  { runtime, dataFolder }: PluginSource,
  copy: string,
  sets: readonly string[],
): Command {
  const env = { ...AS_NODE, AI_WORKSPACE_HOME: dataFolder };
  return { executable: runtime, args: [join(copy, SERVER), ...sets], env };
}

/** The same, behind a shell that stands in for it until a tool is used. Windows has no shell that small. */
export function standbyIn(source: PluginSource, copy: string, sets: readonly string[]): Command {
  const server = serverIn(source, copy, sets);
  if ((source.platform ?? process.platform) === 'win32') return server;
  return { ...server, executable: '/bin/sh', args: [join(copy, STANDBY), source.runtime, ...sets] };
}

/** Agents run a copy, since an update deletes the extension's folder. */
export function copyPlugin(source: PluginSource, to: string): Promise<void> {
  return copyFiles(source, to, standbyIn(source, to, PLUGIN_TOOLS), () => true);
}

/** A copy for one launch, whose server is that of another copy. */
export function copyPluginTexts(source: PluginSource, to: string, server: Command): Promise<void> {
  return copyFiles(source, to, server, (name) => name.endsWith('.md') || name.endsWith('plugin.json'));
}

async function copyFiles(
  { bundleFolder }: PluginSource,
  to: string,
  { executable: command, args, env }: Command,
  isWanted: (name: string) => boolean,
): Promise<void> {
  const put = (name: string, text: string): Promise<void> => ensurePrivate(join(to, name), text);
  const from = join(bundleFolder, 'plugin');
  for (const name of (await filesIn(from)).filter(isWanted))
    if (name !== SERVERS_FILE) await put(name, await readFile(join(from, name), 'utf8'));
  await put(SERVERS_FILE, formatJson({ mcpServers: { threads: { command, args, env } } }));
}

/** The copy that an agent's own plugin commands install from. It outlives the extension. */
export function marketplaceFolderOf({ dataFolder }: PluginSource): string {
  return join(dataFolder, 'plugin');
}

/** After an update of the extension or the editor. */
export async function updateMarketplace(source: PluginSource): Promise<void> {
  const folder = marketplaceFolderOf(source);
  if (await isFile(join(folder, SERVERS_FILE))) await copyPlugin(source, folder);
}
