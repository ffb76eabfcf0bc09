import type { Command } from './command';

/** zsh expands an `=` that starts a word or follows `=` or `:`, so only the one after a name passes. */
const PLAIN_WORD = /^([\w.-]+=)?[\w@+:,./-]+$/;

/** `NAME=value program argument`, the form that POSIX shells and fish (from 3.1) share. */
export function unixLine(command: Command, quote: (text: string) => string): string {
  const { executable, args, env, pathFirst } = command;
  const word = (text: string): string => (PLAIN_WORD.test(text) ? text : quote(text));
  const values = new Map(Object.entries(env).map(([name, value]) => [name, word(value)]));
  // Inside quotes, fish too joins PATH with colons.
  if (pathFirst !== undefined) values.set('PATH', `${word(pathFirst)}:${values.get('PATH') ?? '"$PATH"'}`);
  const assignments = [...values].map(([name, value]) => `${name}=${value}`);
  // Unquoted, a name with `=` would read as one more assignment.
  const program = executable.includes('=') ? quote(executable) : word(executable);
  return [...assignments, program, ...args.map(word)].join(' ');
}
