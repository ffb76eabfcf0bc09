import { readdirSync, readFileSync } from 'node:fs';
import { runningProcesses } from '../../support/machine/processes';

export interface ProcessCost {
  readonly command: string;
  /** Shared pages are split among the processes that map them. */
  readonly pssMb: number;
  readonly privateMb: number;
  /** In seconds, with that of the children which have ended. */
  readonly cpu: number;
}

const TICKS_A_SECOND = 100;

/** `root` and all that descends from it, from Linux's `/proc`. */
export async function costsOfTree(root: number): Promise<ProcessCost[]> {
  const all = await runningProcesses();
  const tree = all.filter(({ pid }) => pid === root);
  for (const { pid } of tree) tree.push(...all.filter(({ parent }) => parent === pid));
  return tree.flatMap(({ pid, command }) => {
    try {
      return { command, ...memoryOf(pid), cpu: cpuOf(pid) };
    } catch (error) {
      if (pid === root) throw error;
      return []; // it has just ended
    }
  });
}

function memoryOf(pid: number) {
  const rollup = readFileSync(`/proc/${pid}/smaps_rollup`, 'utf8');
  const mb = (field: string) => Number(new RegExp(`^${field}: +(\\d+)`, 'm').exec(rollup)[1]) / 1024;
  return { pssMb: mb('Pss'), privateMb: mb('Private_Clean') + mb('Private_Dirty') };
}

function cpuOf(pid: number): number {
  const stat = readFileSync(`/proc/${pid}/stat`, 'utf8');
  const [user, system, ...ofChildren] = stat.split(') ').at(-1).split(' ').slice(11, 15).map(Number);
  // A tick is too coarse for a small program, and the scheduler's count lacks the threads that have ended.
  const nanoseconds = readdirSync(`/proc/${pid}/task`).map((task) =>
    parseInt(readFileSync(`/proc/${pid}/task/${task}/schedstat`, 'utf8')),
  );
  return (
    Math.max(sum(nanoseconds) / 1e9, (user + system) / TICKS_A_SECOND) + sum(ofChildren) / TICKS_A_SECOND
  );
}

export const sum = (values: readonly number[]): number => values.reduce((a, b) => a + b, 0);
