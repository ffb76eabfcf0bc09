import type { Processes } from '../../system/processes';
import { type TypedCommand, commandsIn, programOf } from './commands';
import { classifyCommand } from './rules';

// With HISTCONTROL set, as on Ubuntu, the editor's script for bash reports only the first command of
// a line. With HISTIGNORE it can report the line before. It never reports a leading space (VS Code
// 1.114), and nothing tells us how the shell is set up. At times the editor passes on the line from
// the screen instead, which is whole, but it does not say when.

const REPORTS_AS_TYPED = /^-?(?:zsh|fish|pwsh|powershell)\b/;
/** How many of a shell's descendants to check. The command is among the first; the rest are its workers. */
const MOST_PROCESSES = 20;

/** Strips the timestamp that bash puts before the line when HISTTIMEFORMAT is set. */
export function withoutTime(reported: string): string {
  return reported.replace(/^\[?(?:[\d/.-]{6,10}[ T])?\d\d:\d\d(?::\d\d)?\]? /, '');
}

export async function reportsAsTyped(shellPid: number, processes: Processes): Promise<boolean> {
  return REPORTS_AS_TYPED.test(programOf((await processes.find(shellPid))?.name ?? ''));
}

/** Whether bash would report `line` as `reported`. Bash rewrites whitespace and redirections. */
export function isReportOf(line: string, reported: string): boolean {
  const [first] = commandsIn(line);
  const commands = commandsIn(reported);
  return commands.length === 1 && JSON.stringify(commands[0]) === JSON.stringify(first);
}

/** Checks whether the shell is running the reported line, another one, or nothing worth restarting. */
export async function whatRuns(
  reported: string,
  shellPid: number,
  processes: Processes,
): Promise<{ readonly runs: 'reported' | 'other' | 'nothing'; readonly childPid?: number }> {
  const pids = (await processes.descendants(shellPid)).slice(0, MOST_PROCESSES);
  const running = await Promise.all(
    pids.map(async (pid) => ({
      pid,
      isChild: (await processes.find(pid))?.parentPid === shellPid,
      line: ((await processes.commandLine(pid)) ?? []).join(' ').replace(/\p{Cc}/gu, ' '),
    })),
  );
  const children = running.filter(({ isChild }) => isChild);
  const commands = commandsIn(reported);
  if (running.some(({ line }) => classifyCommand(line) === 'agent')) return { runs: 'nothing' };
  // If one reported command has several child processes, the line has a pipe or a background job.
  const isSeen = commands.some((command) => running.some(({ line }) => shows(line, command)));
  if (isSeen && commands.length > 1) return { runs: 'reported' };
  if (isSeen && children.length === 1) return { runs: 'reported', childPid: children[0]?.pid };
  return { runs: children.every(({ line }) => classifyCommand(line) === 'trivial') ? 'nothing' : 'other' };
}

/** Matches loosely: a script's process starts with its interpreter, and npm rewrites its command line. */
function shows(processLine: string, { program, args }: TypedCommand): boolean {
  return (
    program !== '' &&
    processLine.toLowerCase().includes(program) &&
    args.every(({ text, dynamic, tilde }) => dynamic || tilde || text === '--' || processLine.includes(text))
  );
}
