// The two things that a holder asks about processes. `system/processes` would bring zod with it.
import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import type { ProcessId, ProcessInfo } from '../../system/processes';
import { parseStat } from '../../system/processes/linux/formats';

function statOf(pid: string): ProcessInfo | undefined {
  try {
    return parseStat(readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return undefined;
  }
}

const ps = (...args: string[]): string =>
  execFileSync('/bin/ps', args, { encoding: 'utf8', env: { TZ: 'UTC0', LANG: 'C' }, timeout: 5000 });

/** With the same start time that `Processes.find` gives. */
export function ownProcess(): ProcessId {
  const { pid, platform } = process;
  const start =
    platform === 'linux'
      ? statOf('self')?.start
      : Date.parse(`${ps('-o', 'lstart=', '-p', String(pid)).trim().slice(4)} UTC`);
  if (start === undefined || Number.isNaN(start)) throw new Error('The system does not list its processes.');
  return { pid, start };
}

/** None if the system does not answer. */
export function childrenOf(parent: number): number[] {
  try {
    if (process.platform === 'linux') {
      const pids = readdirSync('/proc').filter((name) => /^\d+$/.test(name));
      return pids.filter((pid) => statOf(pid)?.parentPid === parent).map(Number);
    }
    const rows = [...ps('-A', '-o', 'pid=', '-o', 'ppid=').matchAll(/^ *(\d+) +(\d+)/gm)];
    return rows.filter((row) => Number(row[2]) === parent).map((row) => Number(row[1]));
  } catch {
    return [];
  }
}
