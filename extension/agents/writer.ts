import type { ProcessInfo } from '../system/processes';
import { kernelStart } from '../system/thisMachine';

/** What a file says of the process that wrote it. */
export interface Writer {
  /** A time at which it ran. */
  readonly startedAt: number;
  /** On Linux, its start as `/proc` has it. On macOS, as a date. */
  readonly procStart?: string;
}

/** `ps` reports start times in whole seconds. */
const CLOCK_SLACK_MS = 2000;

/** How far the clock may have been set since a process began. */
const CLOCK_STEP_MS = 60_000;

/** Time zones differ by multiples of this. */
const ZONE_STEP_MS = 15 * 60_000;

/** Whether it names another second, in whichever zone. On a shared home, any old process may have another Mac's pid. */
function isOtherStart({ procStart = '' }: Writer, { start }: ProcessInfo): boolean {
  const [, minutes, seconds] = /\d:(\d\d):(\d\d)/.exec(procStart) ?? [];
  const apart = Math.abs(start - (Number(minutes) * 60 + Number(seconds)) * 1000) % ZONE_STEP_MS;
  return Math.min(apart, ZONE_STEP_MS - apart) > CLOCK_SLACK_MS;
}

/** Linux counts a start in hundredths of a second since the boot. */
function wallClockOf(start: number): number {
  return kernelStart() + start * 10;
}

/** The file outlives a killed process, and its pid may since have gone to another. */
export function wasWrittenBy(record: Writer, process: ProcessInfo, platform: NodeJS.Platform): boolean {
  if (platform === 'darwin' && isOtherStart(record, process)) return false;
  if (platform !== 'linux') return process.start <= record.startedAt + CLOCK_SLACK_MS;
  if (record.procStart !== undefined) return record.procStart === String(process.start);
  return wallClockOf(process.start) <= record.startedAt + CLOCK_STEP_MS;
}
