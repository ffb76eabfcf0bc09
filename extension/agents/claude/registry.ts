import { uptime } from 'node:os';
import * as z from 'zod';
import { Id } from '../../../shared/model';
import type { ProcessInfo } from '../../system/processes';
import type { Activity } from '../activity';
import type { Owner } from '../agent';
import { lenient } from '../lenient';
import type { TranscriptState } from './transcript';

/** `<config>/sessions/<pid>.json`, which a running Claude rewrites in place at each change of status. */
export const RegistryRecord = z.object({
  pid: z.int().positive(),
  sessionId: Id,
  cwd: z.string(),
  startedAt: z.number(),
  sessionSince: lenient(z.number()),
  procStart: lenient(z.string()),
  name: lenient(z.string()),
  kind: lenient(z.string()),
  entrypoint: lenient(z.string()),
  status: lenient(z.string()),
  waitingFor: lenient(z.string()),
  statusUpdatedAt: lenient(z.number()),
});
export type RegistryRecord = z.infer<typeof RegistryRecord>;

/** `ps` reports start times in whole seconds. */
const CLOCK_SLACK_MS = 2000;

/** How far the clock may have been set since a process began. */
const CLOCK_STEP_MS = 60_000;

/** Linux counts a start in hundredths of a second since the boot. */
function wallClockOf(start: number): number {
  return Date.now() - uptime() * 1000 + start * 10;
}

/** The file outlives a killed process, and its pid may since have gone to another. */
export function wasWrittenBy(
  record: RegistryRecord,
  process: ProcessInfo,
  platform: NodeJS.Platform,
): boolean {
  if (platform !== 'linux') return process.start <= record.startedAt + CLOCK_SLACK_MS;
  if (record.procStart !== undefined) return record.procStart === String(process.start);
  return wallClockOf(process.start) <= record.startedAt + CLOCK_STEP_MS;
}

export function ownerOf({ pid, kind = 'interactive', entrypoint = 'cli' }: RegistryRecord): Owner {
  if (kind !== 'interactive') return { kind: 'headless', role: 'background' };
  if (entrypoint === 'cli') return { kind: 'interactive', pid };
  if (entrypoint === 'claude-vscode') return { kind: 'headless', role: 'panel', pid };
  // `claude -p` calls itself interactive too; only its entry point differs.
  return { kind: 'headless', role: entrypoint.startsWith('sdk') ? 'script' : 'app' };
}

export function loadedAtOf(record: RegistryRecord): number {
  return record.sessionSince ?? record.startedAt;
}

export function activityOf(
  record: RegistryRecord,
  transcript: TranscriptState | undefined,
): Activity | undefined {
  // What an earlier process left at the end of the transcript says nothing about this one.
  const last = transcript?.last && transcript.last.at >= loadedAtOf(record) ? transcript.last : undefined;
  switch (record.status) {
    case undefined:
      return undefined;
    case 'busy':
      return { state: 'working', unanswered: last?.kind === 'prompt' };
    case 'waiting':
      return { state: 'waiting', on: waitingOn(record.waitingFor) };
    default:
      return last?.kind === 'failure' ? { state: 'error', reason: last.reason } : { state: 'idle' };
  }
}

function waitingOn(waitingFor: string | undefined): 'permission' | 'question' | 'dialog' {
  if (waitingFor === 'input needed') return 'question';
  return waitingFor === 'permission prompt' || waitingFor === 'sandbox request' ? 'permission' : 'dialog';
}
