import type { Invocation, Launch, SensitiveFlag, Start } from '../agent';
import {
  aroundDashes,
  asSessionId,
  type Flag,
  promptWords,
  readFlag,
  sensitive,
  splitArguments,
  withoutRefused,
  wordOf,
  words,
} from '../arguments';
import { EXTRAS_NAME } from '../extras';
import { grammar } from './grammar';

const CHOOSES_SESSION = words('--continue --fork --resume --session --session-id');
const FIRST_LAUNCH_ONLY = words('--export --help --list-models --mode --print --version');
const PRIVATE = words('--api-key --append-system-prompt --system-prompt');
const COMMANDS = words('auth config install list mcp remove uninstall update');

export function parseArguments(args: readonly string[]): Invocation {
  const { flags, positionals, ambiguous } = splitArguments(args, grammar);
  const among = (names: readonly string[]): Flag[] => flags.filter(({ name }) => names.includes(name));
  const isKept = (flag: Flag): boolean =>
    ![...CHOOSES_SESSION, ...FIRST_LAUNCH_ONLY, '--name'].includes(flag.name) &&
    !EXTRAS_NAME.test(wordOf(flag));
  return {
    start: startOf(among(CHOOSES_SESSION)),
    name: among(['--name']).at(-1)?.value,
    flags: flags.filter(isKept).map(storable),
    fullAccess: false,
    once: [...among(FIRST_LAUNCH_ONLY).map(wordOf), ...ambiguous, ...promptWords(positionals)],
  };
}

function startOf(chosenBy: readonly Flag[]): Start {
  const [first, second] = chosenBy;
  if (!first) return { kind: 'new' };
  const id = asSessionId(first.value);
  if (!second && first.name === '--continue') return { kind: 'last' };
  if (!second && first.name === '--resume') return { kind: 'pick' };
  if (!second && id && first.name === '--session') return { kind: 'resume', id };
  return { kind: 'custom', args: chosenBy.map(wordOf) };
}

function storable(flag: Flag): string | SensitiveFlag {
  return PRIVATE.includes(flag.name) && flag.value ? sensitive(flag.name, flag.value, 'text') : wordOf(flag);
}

export function launchArguments({ start, name, flags, once, refused = [] }: Launch): string[] {
  const [others, prompt] = aroundDashes(once);
  // Without the plugin, nothing else would tell us the id.
  const keepsId = refused.includes('--extension') || !refused.includes('--session-id');
  return [
    ...plainArguments(start.kind === 'new' && !keepsId ? { kind: 'new' } : start),
    ...withoutRefused(name === undefined ? [] : [`--name=${name}`], refused).flatMap(apart),
    ...[...flags, ...others].flatMap(apart),
    // It takes a word that starts with `@` for the name of a file.
    ...promptWords(prompt).map((word) => (/^@\S*\s/.test(word) ? ` ${word}` : word)),
  ];
}

export function plainArguments(start: Start): string[] {
  switch (start.kind) {
    case 'new':
      return start.id === undefined ? [] : ['--session-id', start.id];
    // In another folder, `--session-id` would begin an empty conversation with the same id.
    case 'resume':
      return ['--session', start.id];
    case 'fork':
      return ['--fork', start.of];
    case 'last':
      return ['--continue'];
    case 'pick':
      return ['--resume'];
    case 'custom':
      return start.args.flatMap(apart);
  }
}

/** Only an extension's flag can have its value in the same word. */
function apart(word: string): string[] {
  const { name, value } = readFlag(word, grammar);
  const isOwn = [...grammar.oneValue, ...grammar.optionalValue].includes(name);
  return isOwn && value !== undefined ? [name, value] : [word];
}

/** Whether these arguments show a conversation in the terminal. */
export function isInteractive(args: readonly string[]): boolean {
  const { flags } = splitArguments(args, grammar);
  return !COMMANDS.includes(args[0] ?? '') && !flags.some(({ name }) => FIRST_LAUNCH_ONLY.includes(name));
}
