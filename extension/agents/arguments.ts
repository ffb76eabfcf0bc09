import type { SensitiveFlag } from './agent';
import type { FlagGrammar } from './flagGrammar';

export interface Flag {
  readonly name: string;
  readonly value?: string;
}

export interface SplitArguments {
  readonly flags: readonly Flag[];
  readonly positionals: readonly string[];
  /**
   * Unknown flags, each with the word after it. That word could be a value or the prompt, so the
   * pair is passed on as typed and never stored.
   */
  readonly ambiguous: readonly string[];
}

/** Lets a long list of flags be written as it stands in `--help`. */
export const words = (list: string): string[] => list.trim().split(/\s+/);

/** Matches a whole name against any pattern of such a list. */
export const anyOf = (list: string): RegExp => new RegExp(`^(${words(list).join('|')})$`);

/** Of short switches in one word, such as `-cp`. */
const LONGEST_BUNDLE = 64;

export const isFlag = (word: string): boolean => /^-./.test(word);

export function splitArguments(args: readonly string[], grammar: FlagGrammar): SplitArguments {
  const flags: Flag[] = [];
  const positionals: string[] = [];
  const ambiguous: string[] = [];
  // Reversed, since taking from the front of a long list moves all of it.
  const rest = args.toReversed();
  const takeValue = (): string | undefined => (isFlag(rest.at(-1) ?? '') ? undefined : rest.pop());

  for (let word = rest.pop(); word !== undefined; word = rest.pop()) {
    if (word === '--') return { flags, positionals: [...positionals, ...rest.reverse()], ambiguous };
    if (!isFlag(word)) {
      positionals.push(word);
      continue;
    }
    const { name, value } = readFlag(word, grammar);
    const mayBeBundle = !word.startsWith('--') && word.length <= LONGEST_BUNDLE;
    if (grammar.switches.includes(name) && value !== undefined && mayBeBundle) {
      flags.push({ name });
      rest.push(`-${value}`);
    } else if (value !== undefined || grammar.switches.includes(name)) {
      flags.push({ name, value });
    } else if (grammar.oneValue.includes(name)) {
      flags.push({ name, value: rest.pop() });
    } else if (grammar.optionalValue.includes(name)) {
      flags.push({ name, value: takeValue() });
    } else if (grammar.manyValues.includes(name)) {
      flags.push({ name, value: rest.pop() });
      for (let more = takeValue(); more !== undefined; more = takeValue()) flags.push({ name, value: more });
    } else {
      const next = takeValue();
      if (next === undefined) flags.push({ name });
      else ambiguous.push(word, next);
    }
  }
  return { flags, positionals, ambiguous };
}

/** Reads `--name`, `--name=value`, `-n`, `-nvalue` and `-n=value`. */
export function readFlag(word: string, grammar: FlagGrammar): Flag {
  // A short one may have several letters.
  const whole = grammar.aliases.get(word);
  if (whole !== undefined) return { name: whole };
  const [, spelling = word, value] = /^(--[^=]+)=(.*)$/s.exec(word) ?? /^(-[^-])=?(.+)$/s.exec(word) ?? [];
  return { name: grammar.aliases.get(spelling) ?? spelling, value };
}

/** One word, so that a flag taking many values cannot swallow what follows it. */
export function wordOf({ name, value }: Flag): string {
  return value === undefined ? name : `${name}=${value}`;
}

export function nameOfFlag(word: string): string {
  return word.replace(/=.*/s, '');
}

/** Those that a text, such as an agent's complaint, speaks of. */
export function flagsNamedIn(text: string): string[] {
  return text.match(/--[\w-]+/g) ?? [];
}

/** For flags of ours, each of which is one word. */
export function withoutRefused(flags: readonly string[], refused: readonly string[] = []): string[] {
  return flags.filter((word) => !refused.includes(nameOfFlag(word)));
}

/** The words before the first `--`, and those after it. */
export function aroundDashes(args: readonly string[]): [string[], string[]] {
  const end = args.includes('--') ? args.indexOf('--') : args.length;
  return [args.slice(0, end), args.slice(end + 1)];
}

export function promptWords(positionals: readonly string[]): string[] {
  return positionals.length > 0 ? ['--', ...positionals] : [];
}

export function sensitive(flag: string, value: string, pass: SensitiveFlag['pass']): SensitiveFlag {
  return { flag, value, pass };
}

export function asSessionId(word: string | undefined): string | undefined {
  return word && /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/i.test(word) ? word.toLowerCase() : undefined;
}
