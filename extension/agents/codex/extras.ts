import { basename } from 'node:path';
import { stringify } from 'smol-toml';
import { writePrivate } from '../../system/files';
import { findHeadFile } from '../../system/git';
import { isWithin, realFolder } from '../../system/paths';
import { type Flag, wordOf } from '../arguments';
import { type AddedExtras, EXTRAS_NAME, type ExtrasRequest, serversIn, type ToolServer } from '../extras';
import { type Answer, gatherAnswers, noteOfEntries, stillOpen, withAnswers } from './answers';
import { type Config, configFileOf, readConfig } from './config';

const PROFILE = '--profile=';
const OUR_PROFILE = new RegExp(`^(?:(.+)-)?${EXTRAS_NAME.source}$`);
/** A comment in TOML, which tells our flag from a user's own. */
const OUR_MARK = '#ai-workspace';

/** Writes a launch profile. Codex takes only one, so ours holds the user's too, and is named after it. */
export async function addExtras(request: ExtrasRequest): Promise<AddedExtras | undefined> {
  const { extras, flags, refused, homeFolder } = request;
  const { folder, answersFolder, role } = extras;
  if (refused.includes('--profile')) return undefined;
  // Without them it only asks again.
  const answers = await gatherAnswers(homeFolder, answersFolder).catch(() => []);
  const servers = serversIn(request);
  if (servers.length === 0) return trustByFlag(request, answers).catch(() => undefined);

  const [base, users] = await usersConfigs(request);
  const name = [usersProfileIn(flags), basename(folder)].filter(Boolean).join('-');
  const instructions = users.developer_instructions ?? base.developer_instructions;
  const profile = {
    ...withAnswers(users, stillOpen(answers, [base, users])),
    developer_instructions: role
      ? [instructions, role.briefing].filter(Boolean).join('\n\n')
      : users.developer_instructions,
    mcp_servers: {
      ...users.mcp_servers,
      ...Object.fromEntries(servers.map((tools) => [tools.name, serverOf(tools)])),
    },
  };
  const file = configFileOf(homeFolder, name);
  await writePrivate(file, noteOfEntries(profile) + stringify(profile));
  return {
    flags: [...flags.filter((flag) => !flag.startsWith(PROFILE)), PROFILE + name],
    env: {},
    outsideFiles: [file],
  };
}

/** For a launch that needs no profile of ours, which would catch all else that Codex saves, such as the model. */
async function trustByFlag(
  request: ExtrasRequest,
  answers: readonly Answer[],
): Promise<AddedExtras | undefined> {
  if (answers.length === 0) return undefined;
  // A worktree is trusted with its repository, which holds its HEAD.
  const places = [await realFolder(request.cwd), (await findHeadFile(request.cwd)) ?? request.cwd];
  const entries = stillOpen(answers, await usersConfigs(request)).flatMap(({ about, key, value }) =>
    about === 'folder' &&
    typeof value.trust_level === 'string' &&
    places.some((place) => isWithin(key, place))
      ? `${quote(key)}={trust_level=${quote(value.trust_level)}}`
      : [],
  );
  if (entries.length === 0) return undefined;
  return {
    flags: [`--config=projects={${entries.join()}}${OUR_MARK}`, ...request.flags],
    env: {},
    outsideFiles: [],
  };
}

/** A TOML string with no space in it, at which macOS's process listing would cut the flag. */
function quote(text: string): string {
  const spell = (character: string): string =>
    `\\U${(character.codePointAt(0) ?? 0).toString(16).padStart(8, '0')}`;
  return `"${text.replace(/[^\w/.:-]/gu, spell)}"`;
}

function usersProfileIn(flags: readonly string[]): string | undefined {
  return flags.findLast((flag) => flag.startsWith(PROFILE))?.slice(PROFILE.length);
}

export function usersProfileFileIn(homeFolder: string, flags: readonly string[]): string | undefined {
  const name = usersProfileIn(flags);
  return name === undefined ? undefined : configFileOf(homeFolder, name);
}

async function usersConfigs({ flags, homeFolder }: ExtrasRequest): Promise<[base: Config, profile: Config]> {
  const file = usersProfileFileIn(homeFolder, flags);
  return [await readConfig(configFileOf(homeFolder)), file === undefined ? {} : await readConfig(file)];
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

/** For a line of ours that the user runs again from the shell's history. */
export function withoutExtras(flags: readonly Flag[]): Flag[] {
  return flags.flatMap((flag) => {
    if (wordOf(flag).endsWith(OUR_MARK)) return [];
    const ours = flag.name === '--profile' && OUR_PROFILE.exec(flag.value ?? '');
    if (!ours) return flag;
    return ours[1] === undefined ? [] : { ...flag, value: ours[1] };
  });
}
