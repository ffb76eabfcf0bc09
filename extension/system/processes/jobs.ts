import { readFile, readlink } from 'node:fs/promises';
import { unlessOutOfSight } from './linux/outOfSight';
import type { RunQuery } from './query';

/** A process as job control sees it. */
export interface Job {
  readonly pid: number;
  /** Its terminal's device, if it has one. */
  readonly tty: string | undefined;
  readonly isForeground: boolean;
  readonly isStopped: boolean;
}

/** Leaves out the processes that have ended. */
export type ReadJobs = (pids: readonly number[]) => Promise<Job[]>;

const PSEUDO_TERMINAL = /^\/dev\/(pts\/|ttys)\d+$/;

/** Undefined on Windows, which has no job control and no terminal devices. */
export function jobReaderFor(platform: NodeJS.Platform, run: RunQuery): ReadJobs | undefined {
  if (platform === 'win32') return undefined;
  if (platform === 'linux') return async (pids) => (await Promise.all(pids.map(readFromProc))).flat();
  return async (pids) => {
    const args = ['-o', 'pid=', '-o', 'tty=', '-o', 'stat=', '-p', pids.join(',')];
    return parsePs(await run({ program: 'ps', args, noMatchCode: 1 }));
  };
}

async function readFromProc(pid: number): Promise<Job[]> {
  const input = await unlessOutOfSight(readlink(`/proc/${pid}/fd/0`));
  const stat = await unlessOutOfSight(readFile(`/proc/${pid}/stat`, 'utf8'));
  if (stat === undefined) return [];
  // Fields 3 to 8 of proc_pid_stat(5).
  const [state, , group, , , foregroundGroup] = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  return [
    { pid, tty: ttyAt(input ?? ''), isForeground: group === foregroundGroup, isStopped: state === 'T' },
  ];
}

function parsePs(text: string): Job[] {
  return [...text.matchAll(/^ *(\d+) +(\S+) +(\S+)/gm)].map(([, pid, tty = '', state = '']) => ({
    pid: Number(pid),
    tty: ttyAt(`/dev/${tty}`),
    isForeground: state.includes('+'),
    isStopped: state.startsWith('T'),
  }));
}

function ttyAt(path: string): string | undefined {
  return PSEUDO_TERMINAL.test(path) ? path : undefined;
}
