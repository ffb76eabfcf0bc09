import { run } from '../setup/programs';
import { until } from '../until';

interface RunningProcess {
  readonly pid: number;
  readonly parent: number;
  readonly command: string;
}

/**
 * Sends SIGKILL to `roots` and all their descendants, and waits until they are gone.
 * Terminal shells lead sessions of their own, so signalling a process group would miss them.
 */
export async function killTrees(roots: readonly number[]): Promise<void> {
  // Freeze first, so that none of them can fork or react to another's death.
  const frozen = new Set<number>();
  let found = roots;
  while (found.length > 0) {
    for (const pid of found) {
      signal(pid, 'SIGSTOP');
      frozen.add(pid);
    }
    const unseen = (await runningProcesses()).filter(({ pid }) => !frozen.has(pid));
    found = unseen.filter(({ parent }) => frozen.has(parent)).map(({ pid }) => pid);
  }

  // Children first: the end of a pty's owner wakes what runs in it, with a hang-up.
  for (const pid of [...frozen].reverse()) signal(pid, 'SIGKILL');
  await untilEnded([...frozen]);
}

export async function untilEnded(pids: readonly number[]): Promise<void> {
  await until(
    'processes to end',
    async () => !(await runningProcesses()).some(({ pid }) => pids.includes(pid)),
  );
}

/** The command line of a process, or '' if it has ended. */
export function commandLineOf(pid: number): Promise<string> {
  return run('ps', ['-ww', '-o', 'args=', '-p', String(pid)]).catch(() => '');
}

export async function runningProcesses(): Promise<RunningProcess[]> {
  const table = await run('ps', ['-A', '-ww', '-o', 'pid=', '-o', 'ppid=', '-o', 'state=', '-o', 'args='], {
    env: { PATH: process.env.PATH, LANG: 'C.UTF-8' },
  });
  return [...table.matchAll(/^ *(\d+) +(\d+) +(\S)\S* +(.*)$/gm)]
    .filter(([, , , state]) => state !== 'Z')
    .map(([, pid, parent, , command]) => ({ pid: Number(pid), parent: Number(parent), command }));
}

function signal(pid: number, name: NodeJS.Signals): void {
  try {
    process.kill(pid, name);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ESRCH') throw error;
  }
}
