import { isShellName } from '../programs';
import type { PtyProgram } from './pty';

/** The shell sends this to the holder when the agent has stopped. SIGCONT to the shell then continues both. */
export const STOPPED_SIGNAL = 'SIGUSR2';

/**
 * The system discards Ctrl+Z in a process group that no shell looks after, and an agent can then wait for ever.
 * So the agent is the one job of a shell. The subshell stops the shell before it tells the holder, so that the
 * holder's SIGCONT cannot come too early. The script recurses, since bash leaves a loop when a job stops.
 */
export function asJob(program: PtyProgram, platform: NodeJS.Platform): PtyProgram {
  const { prefix, carriers } = carryOddVariables(program);
  const script = [
    'set -m',
    'after() { [ "$1" -gt 128 ] && kill -0 %% 2>/dev/null || exit "$1"',
    '(kill -STOP $$; kill -USR2 $PPID)',
    'fg >/dev/null',
    'after $?; }',
    `${prefix}"$@"`,
    'after $?',
  ].join('; ');
  // A Mac's sh can be set to zsh, which in a script never notices that a job has stopped.
  const [executable, ...flags] = platform === 'darwin' ? ['/bin/bash', '--posix'] : ['/bin/sh'];
  const args = [...flags, '-c', script, 'sh', program.executable, ...program.args];
  return { executable, args, cwd: program.cwd, env: { ...program.env, ...carriers } };
}

/** dash drops a variable whose name it could not assign, such as a function that bash has exported. */
function carryOddVariables({ executable, env }: PtyProgram): {
  prefix: string;
  carriers: Record<string, string>;
} {
  const odd = Object.entries(env).filter(([name, value]) => value !== undefined && !isShellName(name));
  // `env` would take such a program for one more variable.
  if (odd.length === 0 || executable.includes('=')) return { prefix: '', carriers: {} };
  const carriers = Object.fromEntries(odd.map((pair, index) => [`_aiw_${index}`, pair.join('=')]));
  const names = Object.keys(carriers);
  const words = [...names.map((name) => `-u ${name}`), '--', ...names.map((name) => `"$${name}"`)];
  return { prefix: `/usr/bin/env ${words.join(' ')} `, carriers };
}
