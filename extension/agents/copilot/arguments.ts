import * as l10n from '@vscode/l10n';
import type { Invocation, Launch, SensitiveFlag, Start } from '../agent';
import {
  aroundDashes,
  asSessionId,
  type Flag,
  promptWords,
  sensitive,
  splitArguments,
  wordOf,
  words,
} from '../arguments';
import { EXTRAS_NAME } from '../extras';
import { grammar } from './grammar';
import { FEATURES } from './variables';

const FULL_ACCESS = '--allow-all';
const CHOOSES_SESSION = words('--cloud --connect --continue --new-session-id --resume --session-id');
/** A session remembers its folder, so the flags that choose one are among them. */
const FIRST_LAUNCH_ONLY = words(`
  -C --acp --attachment --dynamic-retrieval --fleet --headless --help --interactive --output-format --prompt --server
  --share --share-gist --silent --stdio --trust-folder --usage-output-file --version --worktree`);

/** With the feature that loads our plugin, the model gets no new tool, and a command does not inherit it. */
export const CONFINING_FLAGS = [
  '--excluded-tools=extensions_manage,extensions_reload,list_canvas_capabilities,open_canvas,invoke_canvas_action',
  `--secret-env-vars=${FEATURES}`,
];
const BETWEEN_OURS = words('--allow-tool --excluded-tools --secret-env-vars');

export function parseArguments(args: readonly string[]): Invocation {
  const { flags: all, positionals, ambiguous } = splitArguments(args, grammar);
  const flags = withoutOurs(all);
  const among = (names: readonly string[]): Flag[] => flags.filter(({ name }) => names.includes(name));
  const notKept = [...CHOOSES_SESSION, ...FIRST_LAUNCH_ONLY, FULL_ACCESS, '--name'];
  return {
    start: startOf(among(CHOOSES_SESSION)),
    name: among(['--name']).at(-1)?.value,
    flags: flags.filter(({ name }) => !notKept.includes(name)).map(storable),
    fullAccess: among([FULL_ACCESS]).length > 0,
    once: [...among(FIRST_LAUNCH_ONLY).map(wordOf), ...ambiguous, ...promptWords(positionals)],
  };
}

/** Ours begin and end with one that names the launch's folder. */
function withoutOurs(flags: readonly Flag[]): Flag[] {
  const isOurs = (flag: Flag): boolean => EXTRAS_NAME.test(wordOf(flag));
  const [from, to] = [flags.findIndex(isOurs), flags.findLastIndex(isOurs)];
  return flags.filter(
    (flag, at) => !isOurs(flag) && !(BETWEEN_OURS.includes(flag.name) && from < at && at < to),
  );
}

function startOf(chosenBy: readonly Flag[]): Start {
  const [first, second] = chosenBy;
  if (!first) return { kind: 'new' };
  const [name, id] = [second ? '' : first.name, asSessionId(first.value)];
  if (name === '--continue') return { kind: 'last' };
  if (name === '--resume' && first.value === undefined) return { kind: 'pick' };
  if (name === '--resume' && id) return { kind: 'resume', id };
  // It resumes the session if there is one, as a restore does.
  if (name === '--session-id' && id) return { kind: 'new', id };
  return { kind: 'custom', args: chosenBy.map(wordOf) };
}

/** A server's configuration may hold its key, unless it only names a file. */
function storable(flag: Flag): string | SensitiveFlag {
  const { name, value = '' } = flag;
  const isPrivate =
    name === '--ahp-host-token' || (name === '--additional-mcp-config' && !value.startsWith('@'));
  return isPrivate && value ? sensitive(name, value, 'text') : wordOf(flag);
}

export function launchArguments({ start, name, flags, fullAccess, once, refused = [] }: Launch): string[] {
  const [others, said] = aroundDashes(once);
  const prompt = said.join(' ');
  // A launch without any flag of ours keeps its id, which a handover depends on.
  const keepsId = refused.includes('--plugin-dir') || !refused.includes('--session-id');
  const chosen: Start = start.kind === 'new' && !keepsId ? { kind: 'new' } : start;
  // It exits on a name for an id whose folder a crash has left. There, our plugin gives the name.
  const takesName = name !== undefined && start.kind === 'new' && start.id === undefined;
  return [
    ...plainArguments(chosen, fullAccess),
    ...(takesName ? [`--name=${name}`] : []),
    ...flags,
    ...others,
    // After a space, a sign such as `/` or `!` starts no command.
    ...(prompt ? [`--interactive=${prompt.replace(/^(?=[!-/:-@])/, ' ')}`] : []),
  ];
}

export function plainArguments(start: Start, fullAccess: boolean): string[] {
  return [...startWords(start), ...(fullAccess ? [FULL_ACCESS] : [])];
}

function startWords(start: Start): readonly string[] {
  switch (start.kind) {
    case 'new':
      return start.id === undefined ? [] : [`--session-id=${start.id}`];
    // Unlike `--session-id`, it exits if the session is gone.
    case 'resume':
      return [`--resume=${start.id}`];
    case 'fork':
      throw new Error(whyNoFork());
    case 'last':
      return ['--continue'];
    case 'pick':
      return ['--resume'];
    case 'custom':
      return start.args;
  }
}

export function whyNoFork(): string {
  return l10n.t('Copilot forks a session only from inside it. Type /fork in its terminal.');
}
