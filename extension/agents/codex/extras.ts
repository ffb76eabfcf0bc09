import { basename, join } from 'node:path';
import * as l10n from '@vscode/l10n';
import { parse, stringify } from 'smol-toml';
import * as z from 'zod';
import { messageOf } from '../../system/errors';
import { readText, writePrivate } from '../../system/files';
import type { Flag } from '../arguments';
import { type AddedExtras, EXTRAS_NAME, type ExtrasRequest, type ToolServer } from '../extras';

const PROFILE = '--profile=';
const OUR_PROFILE = new RegExp(`^(?:(.+)-)?${EXTRAS_NAME.source}$`);

const Table = z.record(z.string(), z.unknown());
const Config = z.looseObject({
  developer_instructions: z.string().optional(),
  mcp_servers: Table.optional(),
  hooks: Table.optional(),
  projects: Table.optional(),
});
type Config = z.infer<typeof Config>;

/** Writes a launch profile. Codex takes only one, so ours holds the user's too, and is named after it. */
export async function addExtras({
  extras,
  flags,
  homeFolder,
}: ExtrasRequest): Promise<AddedExtras | undefined> {
  const { folder, role, threads } = extras;
  const servers = [role?.tools, threads?.tools].filter((tools) => tools !== undefined);
  if (servers.length === 0) return undefined;
  const usersName = flags.findLast((flag) => flag.startsWith(PROFILE))?.slice(PROFILE.length);
  const name = [usersName, basename(folder)].filter(Boolean).join('-');
  const fileOf = (profile: string): string => join(homeFolder, `${profile}.config.toml`);

  const base = await readConfig(join(homeFolder, 'config.toml'));
  const users = usersName === undefined ? {} : await readConfig(fileOf(usersName));
  // Codex records what the user has trusted in the active profile.
  const { hooks, projects } = await readConfig(fileOf(name)).catch((): Config => ({}));
  const instructions = users.developer_instructions ?? base.developer_instructions;
  const profile = {
    ...users,
    hooks: (hooks ?? users.hooks) && { ...hooks, ...users.hooks },
    projects: (projects ?? users.projects) && { ...projects, ...users.projects },
    developer_instructions: role
      ? [instructions, role.briefing].filter(Boolean).join('\n\n')
      : users.developer_instructions,
    mcp_servers: {
      ...users.mcp_servers,
      ...Object.fromEntries(servers.map((tools) => [tools.name, serverOf(tools)])),
    },
  };
  await writePrivate(fileOf(name), stringify(profile));
  return {
    flags: [...flags.filter((flag) => !flag.startsWith(PROFILE)), PROFILE + name],
    env: {},
    outsideFiles: [fileOf(name)],
  };
}

function serverOf(tools: ToolServer): object {
  return {
    command: tools.executable,
    args: tools.args,
    env: tools.env,
    default_tools_approval_mode: 'approve',
    tool_timeout_sec: tools.longestCallSeconds,
    // Or the tools are reachable only from a script that gives up after 30 seconds.
    omit_tools_from: ['code_mode', 'deferred'],
  };
}

async function readConfig(file: string): Promise<Config> {
  try {
    return Config.parse(parse((await readText(file)) ?? ''));
  } catch (error) {
    // The lines after the first quote the file, which may hold keys.
    const [reason = ''] = messageOf(error).split('\n');
    throw new Error(l10n.t('{0} cannot be read: {1}', file, reason), { cause: error });
  }
}

/** For a line of ours that the user runs again from the shell's history. */
export function withoutExtras(flags: readonly Flag[]): Flag[] {
  return flags.flatMap((flag) => {
    const ours = flag.name === '--profile' && OUR_PROFILE.exec(flag.value ?? '');
    if (!ours) return flag;
    return ours[1] === undefined ? [] : { ...flag, value: ours[1] };
  });
}
