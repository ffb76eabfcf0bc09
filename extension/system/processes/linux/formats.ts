import type { ProcessInfo } from '../port';

/** Undefined for a process that has ended. Field numbers are those of proc_pid_stat(5). */
export function parseStat(text: string): ProcessInfo | undefined {
  // The name is not escaped, so only the last parenthesis is sure to end it.
  const nameEnd = text.lastIndexOf(')');
  const afterName = text.slice(nameEnd + 2).split(' ');
  const field = (number: number): string | undefined => afterName[number - 3];
  if (nameEnd < 0 || field(3) === 'Z' || field(3) === 'X') return undefined;
  return {
    pid: Number.parseInt(text, 10),
    name: text.slice(text.indexOf('(') + 1, nameEnd),
    parentPid: Number(field(4)),
    start: Number(field(22)),
  };
}

/** Undefined for a zombie or a kernel thread, which have none. */
export function parseCommandLine(text: string): string[] | undefined {
  if (text === '') return undefined;
  const words = text.replace(/\0$/, '').split('\0');
  // A program that sets its title blanks the rest of its arguments.
  return words.slice(1).every((word) => word === '') ? words.slice(0, 1) : words;
}

export function parseEnvironment(text: string): Record<string, string> | undefined {
  if (text === '') return undefined;
  const pairs = text.split('\0').flatMap((pair) => {
    const equals = pair.indexOf('=');
    return equals > 0 ? [[pair.slice(0, equals), pair.slice(equals + 1)] as const] : [];
  });
  return Object.fromEntries(pairs);
}
