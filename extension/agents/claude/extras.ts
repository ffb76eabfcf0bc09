import { join, resolve } from 'node:path';
import * as l10n from '@vscode/l10n';
import { ensurePrivate, readText, writePrivate } from '../../system/files';
import { formatJson } from '../../system/json';
import { type Flag, nameOfFlag, wordOf, withoutRefused } from '../arguments';
import {
  type AddedExtras,
  EXTRAS_NAME,
  type ExtrasRequest,
  PLUGIN_COPY_NAME,
  THREAD_TOOLS,
  type ToolServer,
} from '../extras';
import { dashboardHooks } from './hooks';
import { installInbox } from './inbox';
import { hasNamesake } from './plugins';

const APPEND = '--append-system-prompt-file=';
const SERVERS = '--mcp-config=';
/** Or a resumed conversation keeps the system prompt of its first request. */
export const FRESH_PROMPT = '--system-prompt-snapshot=off';
const TOOL_APPROVAL = /^--allowedTools=mcp__workspace_\w+$/;
const THREAD_APPROVAL = `--allowedTools=${THREAD_TOOLS}`;

/** Where servers are refused, a plugin's own are left out in silence. */
export const needs = {
  hooks: ['--plugin-dir'],
  threads: ['--plugin-dir', '--mcp-config'],
  history: ['--mcp-config'],
  role: ['--plugin-dir', '--mcp-config', '--append-system-prompt-file'],
};

export async function addExtras(request: ExtrasRequest): Promise<AddedExtras | undefined> {
  const { flags } = request;
  const added = await addHooksAndRole(request);
  const more = [...(await meterFlags(request)), ...(await otherToolFlags(request))];
  if (more.length === 0) return added;
  const others = added ?? { flags, env: {}, outsideFiles: [] };
  return { ...others, flags: [...others.flags, ...more] };
}

async function meterFlags(request: ExtrasRequest): Promise<string[]> {
  const { meter } = request.extras;
  if (!meter) return [];
  // No flag came with mods, but this one came before them.
  const predatesMods = request.refused.includes(nameOfFlag(FRESH_PROMPT));
  return (await import('./meter/install')).installMeter(request, meter, predatesMods);
}

async function otherToolFlags(request: ExtrasRequest): Promise<string[]> {
  const { folder, threads, history } = request.extras;
  if (threads && !(await hasNamesake(request))) return [`--plugin-dir=${threads.plugin}`, THREAD_APPROVAL];
  return history ? serverFlags(folder, history) : [];
}

async function serverFlags(folder: string, tools: ToolServer, options: object = {}): Promise<string[]> {
  const file = join(folder, 'servers.json');
  const server = { command: tools.executable, args: tools.args, env: tools.env, ...options };
  await writePrivate(file, formatJson({ mcpServers: { [tools.name]: server } }));
  return [`${SERVERS}${file}`, `--allowedTools=mcp__${tools.name}`];
}

/** Its folder is a plugin, since our hooks then run beside the user's, where a second `--settings` would replace them. */
async function addHooksAndRole({
  extras,
  flags,
  refused,
  cwd,
  platform,
}: ExtrasRequest): Promise<AddedExtras | undefined> {
  const { folder, role, relay } = extras;
  if (!role && !relay) return undefined;
  const hooks = { ...(await installInbox(folder, platform)), ...(relay && dashboardHooks(relay, platform)) };
  await ensurePrivate(
    join(folder, '.claude-plugin', 'plugin.json'),
    formatJson({ name: 'ai-workspace-hooks' }),
  );
  await ensurePrivate(join(folder, 'hooks', 'hooks.json'), formatJson({ hooks }));
  const withPlugin = [...flags, `--plugin-dir=${folder}`];
  if (!role) return { flags: withPlugin, env: {}, outsideFiles: [] };

  const { briefing, tools } = role;
  const promptFile = join(folder, 'prompt.md');
  await writePrivate(promptFile, [...(await usersPrompt(flags, cwd)), briefing].join('\n\n'));
  return {
    flags: [
      ...withPlugin,
      ...(await serverFlags(folder, tools, { alwaysLoad: true })),
      APPEND + promptFile,
      // A version without this flag keeps no snapshot.
      ...withoutRefused([FRESH_PROMPT], refused),
    ],
    // After two minutes a call would move to the background, and the model would get a placeholder.
    env: { CLAUDE_CODE_MCP_AUTO_BACKGROUND_MS: '0' },
    outsideFiles: [],
  };
}

/** Only the last such flag counts, so ours has to carry the user's text too. */
async function usersPrompt(flags: readonly string[], cwd: string): Promise<string[]> {
  const flag = flags.findLast((word) => word.startsWith(APPEND));
  if (flag === undefined) return [];
  const file = resolve(cwd, flag.slice(APPEND.length));
  const text = await readText(file);
  if (text === undefined) throw new Error(l10n.t('The system prompt file {0} is gone.', file));
  return [text];
}

/** For a line of ours that the user runs again from the shell's history. */
export function withoutExtras(flags: readonly Flag[]): readonly Flag[] {
  const has = (flag: string): boolean =>
    flags.map(wordOf).some((word) => word.startsWith(flag) && EXTRAS_NAME.test(word));
  const hasPlugin = flags.map(wordOf).some((word) => word.endsWith(PLUGIN_COPY_NAME));
  const isOurs = (word: string): boolean =>
    EXTRAS_NAME.test(word) ||
    (hasPlugin && (word.endsWith(PLUGIN_COPY_NAME) || word === THREAD_APPROVAL)) ||
    (word === FRESH_PROMPT && has(APPEND)) ||
    (TOOL_APPROVAL.test(word) && (has(APPEND) || has(SERVERS)));
  return flags.filter((flag) => !isOurs(wordOf(flag)));
}
