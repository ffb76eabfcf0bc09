import type { SensitiveFlag } from './agent';

export interface FlagGrammar {
  /** Short and alternative spellings, each with its long name. */
  readonly aliases: ReadonlyMap<string, string>;
  readonly switches: readonly string[];
  readonly oneValue: readonly string[];
  readonly optionalValue: readonly string[];
  readonly manyValues: readonly string[];
}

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

const isFlag = (word: string): boolean => /^-./.test(word);

export function splitArguments(args: readonly string[], grammar: FlagGrammar): SplitArguments {
  const flags: Flag[] = [];
  const positionals: string[] = [];
  const ambiguous: string[] = [];
  const rest = [...args];
  const takeValue = (): string | undefined =>
    rest[0] === undefined || isFlag(rest[0]) ? undefined : rest.shift();

  for (let word = rest.shift(); word !== undefined; word = rest.shift()) {
    if (word === '--') {
      positionals.push(...rest.splice(0));
      continue;
    }
    if (!isFlag(word)) {
      positionals.push(word);
      continue;
    }
    const { name, value } = readFlag(word, grammar);
    if (grammar.switches.includes(name) && value !== undefined && !word.startsWith('--')) {
      flags.push({ name });
      rest.unshift(`-${value}`);
    } else if (value !== undefined || grammar.switches.includes(name)) {
      flags.push({ name, value });
    } else if (grammar.oneValue.includes(name)) {
      flags.push({ name, value: rest.shift() });
    } else if (grammar.optionalValue.includes(name)) {
      flags.push({ name, value: takeValue() });
    } else if (grammar.manyValues.includes(name)) {
      flags.push({ name, value: rest.shift() });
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
function readFlag(word: string, grammar: FlagGrammar): Flag {
  const [, spelling = word, value] = /^(--[^=]+)=(.*)$/s.exec(word) ?? /^(-[^-])=?(.+)$/s.exec(word) ?? [];
  return { name: grammar.aliases.get(spelling) ?? spelling, value };
}

/** One word, so that a flag taking many values cannot swallow what follows it. */
export function wordOf({ name, value }: Flag): string {
  return value === undefined ? name : `${name}=${value}`;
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
