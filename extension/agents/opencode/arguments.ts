import type { Invocation, Launch, Start } from '../agent';
import {
  aroundDashes,
  type Flag,
  promptWords,
  readFlag,
  splitArguments,
  withoutRefused,
  wordOf,
  words,
} from '../arguments';
import { grammar } from './grammar';

const CHOOSES_SESSION = words('--continue --fork --session');
const ENDS_AT_ONCE = words('--help --version');
const FIRST_LAUNCH_ONLY = [...ENDS_AT_ONCE, '--prompt'];
const SETS_ACCESS = words('--auto --no-auto');
const COMMANDS = words(`
  acp agent attach auth completion console db debug export generate github import mcp models plug plugin pr providers
  run serve session stats uninstall upgrade web`);

/** It has no flag for its list of sessions, so our plugin opens that at this word. */
export const PICK = '--pick-session';

/** Flags that tell a version's age. The first came with terminal plugins. */
export const WITH_PLUGINS = '--pure';
/** By this one, a plugin can give a session its id, and a server's instructions reach the model. */
export const WITH_ROLES = '--mini';

export function parseArguments(args: readonly string[]): Invocation {
  const [own, prompt] = aroundDashes(args);
  const { flags, positionals, ambiguous } = splitArguments(withSwitchValues(own), grammar);
  const among = (names: readonly string[]): Flag[] => flags.filter(({ name }) => names.includes(name));
  const isKept = ({ name }: Flag): boolean =>
    ![...CHOOSES_SESSION, ...FIRST_LAUNCH_ONLY, ...SETS_ACCESS].includes(name);
  const access = among(SETS_ACCESS).at(-1);
  const picks = prompt[0] === PICK;
  return {
    start: picks ? { kind: 'pick' } : startOf(among(CHOOSES_SESSION)),
    flags: flags.filter(isKept).map(wordOf),
    fullAccess: access?.name === '--auto' && (access.value ?? 'true') === 'true',
    // A word by itself is the project's folder, which a session then records.
    once: [
      ...positionals,
      ...among(FIRST_LAUNCH_ONLY).map(wordOf),
      ...ambiguous,
      ...promptWords(prompt.slice(picks ? 1 : 0)),
    ],
  };
}

/** A switch takes a `true` or a `false` after it for its value. */
function withSwitchValues(args: readonly string[]): string[] {
  const takesNext = (index: number): boolean =>
    /^(true|false)$/.test(args[index + 1] ?? '') &&
    /^--[\w-]+$/.test(args[index] ?? '') &&
    grammar.switches.includes(readFlag(args[index] ?? '', grammar).name);
  return args.flatMap((word, index) =>
    takesNext(index - 1) ? [] : takesNext(index) ? `${word}=${args[index + 1] ?? ''}` : word,
  );
}

function startOf(chosenBy: readonly Flag[]): Start {
  const names = chosenBy.map((flag) => (flag.name === '--session' ? flag.name : wordOf(flag))).sort();
  const id = chosenBy.find(({ value = '' }) => /^ses[\w-]{1,61}$/.test(value))?.value;
  if (names.length === 0) return { kind: 'new' };
  if (names.join() === '--continue') return { kind: 'last' };
  if (id && names.join() === '--session') return { kind: 'resume', id };
  if (id && names.join() === '--fork,--session') return { kind: 'fork', of: id };
  return { kind: 'custom', args: chosenBy.map(wordOf) };
}

/**
 * opencode ignores what follows `--`, and our plugin reads it. `--prompt` would run `/name` as a command, and beside
 * `--session` it would wait for the next `/new`.
 */
export function launchArguments({ start, flags, fullAccess, once, refused = [] }: Launch): string[] {
  const [others, prompt] = aroundDashes(once);
  const given = [...others, ...withoutRefused(plainArguments(start, fullAccess), refused), ...flags];
  const needs = start.kind === 'new' ? [WITH_PLUGINS, WITH_ROLES] : [WITH_PLUGINS];
  if (!loadsPlugins(flags) || needs.some((flag) => refused.includes(flag)))
    return prompt.length > 0 ? [...given, `--prompt=${prompt.join(' ').replace(/^\//, ' /')}`] : given;
  return [...given, ...promptWords(start.kind === 'pick' ? [PICK, ...prompt] : prompt)];
}

export function loadsPlugins(flags: readonly string[]): boolean {
  return !flags.some((word) => /^--(pure|mini)(=true)?$/.test(word));
}

export function plainArguments(start: Start, fullAccess: boolean): string[] {
  return [...startArguments(start), ...(fullAccess ? ['--auto'] : [])];
}

function startArguments(start: Start): readonly string[] {
  switch (start.kind) {
    case 'new':
    case 'pick':
      return [];
    case 'resume':
      return ['--session', start.id];
    case 'fork':
      return ['--session', start.of, '--fork'];
    case 'last':
      return ['--continue'];
    case 'custom':
      return start.args;
  }
}

/** Whether these arguments show a conversation in the terminal. */
export function isInteractive(args: readonly string[]): boolean {
  const { flags, positionals } = splitArguments(aroundDashes(args)[0], grammar);
  return !COMMANDS.includes(positionals[0] ?? '') && !flags.some(({ name }) => ENDS_AT_ONCE.includes(name));
}
