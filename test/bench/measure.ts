import { spawnSync } from 'node:child_process';
import { join } from 'node:path';

export interface Cost {
  /** User and system time of the whole process, in seconds. */
  readonly cpu: number;
  readonly peakMb: number;
  readonly output: string;
}

export type Run = () => Cost;

const REPORT_PEAK = join(import.meta.dirname, 'reportPeak.cjs');

export function nodeProgram(script: string, ...args: string[]): string[] {
  return [process.execPath, '--require', REPORT_PEAK, script, ...args];
}

/** Bash's own `time` counts every thread of the program, to the millisecond. */
export function measure(command: readonly string[], env: NodeJS.ProcessEnv): Cost {
  const script = 'TIMEFORMAT="%3U %3S"; { time "$@" 2>&5; } 5>&2 2>&4';
  const { status, output } = spawnSync('bash', ['-c', script, 'bash', ...command], {
    env,
    encoding: 'utf8',
    maxBuffer: 1024 ** 3,
    stdio: ['ignore', 'pipe', 'pipe', 'pipe', 'pipe'],
  });
  const [, stdout, stderr, peakKb, times] = output.map(String);
  if (status !== 0 || stderr) throw new Error(`${command.join(' ')} ended with ${status}: ${stderr}`);
  const [user, system] = times.split(' ').map(Number);
  return { cpu: user + system, peakMb: Number(peakKb) / 1024, output: stdout };
}

/** Takes the runs in turns, so that a busy moment hurts them alike. Gives median CPU and highest peak. */
export function compare<Name extends string>(rounds: number, runs: Record<Name, Run>): Record<Name, Cost> {
  const entries = Object.entries<Run>(runs);
  const table = Array.from({ length: rounds }, () => entries.map(([, run]) => run()));
  const summaries = entries.map(([name], column) => {
    const costs = table.map((row) => row[column]).sort((a, b) => a.cpu - b.cpu);
    return [
      name,
      { ...costs[Math.floor(rounds / 2)], peakMb: Math.max(...costs.map(({ peakMb }) => peakMb)) },
    ];
  });
  return Object.fromEntries(summaries);
}

export const seconds = ({ cpu }: Cost) => `${cpu.toFixed(2)} s`;
export const verdict = (value: number, target: number) =>
  `target ${target}${value > target ? ', MISSED' : ''}`;

export function report(what: string, ours: Cost, peer: Cost, target?: number): void {
  const ratio = ours.cpu / peer.cpu;
  const aim = target ? `; ${verdict(ratio, target)}` : '';
  console.log(`${what}: ${ratio.toFixed(2)}× (${seconds(ours)} to ${seconds(peer)}${aim})`);
}
