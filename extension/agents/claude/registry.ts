import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import * as z from 'zod';
import { Id } from '../../../shared/model';
import { readText } from '../../system/files';
import { tryParseJson } from '../../system/json';
import { isReplaced, machineIdFrom, whence } from '../../system/thisMachine';
import type { Activity } from '../activity';
import type { LiveSession, Owner } from '../agent';
import type { ToolCallOrigin } from '../extras';
import { lenient } from '../lenient';
import { titleFrom } from '../words';
import type { TranscriptState } from './transcript';

/** `<config>/sessions/<pid>.json`, which a running Claude rewrites in place at each change of status. */
export const RegistryRecord = z.object({
  pid: z.int().positive(),
  sessionId: Id,
  cwd: z.string(),
  startedAt: z.number(),
  sessionSince: lenient(z.number()),
  procStart: lenient(z.string()),
  pidDomain: lenient(z.string()),
  name: lenient(z.string()),
  nameSource: lenient(z.string()),
  kind: lenient(z.string()),
  entrypoint: lenient(z.string()),
  status: lenient(z.string()),
  waitingFor: lenient(z.string()),
  statusUpdatedAt: lenient(z.number()),
});
export type RegistryRecord = z.infer<typeof RegistryRecord>;

const READ_ATTEMPTS = 10;
const REWRITE_MS = 20;

export function ownerOf({ pid, kind = 'interactive', entrypoint = 'cli' }: RegistryRecord): Owner {
  if (kind !== 'interactive') return { kind: 'headless', role: 'background' };
  if (entrypoint === 'cli') return { kind: 'interactive', pid };
  if (entrypoint === 'claude-vscode') return { kind: 'headless', role: 'panel', pid };
  // `claude -p` calls itself interactive too; only its entry point differs.
  return { kind: 'headless', role: entrypoint.startsWith('sdk') ? 'script' : 'app' };
}

/** Only the form that it has on Linux is known: `linux:<machine id>:pid:[<namespace>]`. */
export function isOfAnotherMachine({
  pidDomain = '',
  startedAt,
  statusUpdatedAt = startedAt,
}: RegistryRecord): boolean {
  const [, systemId, pidSpace] = /^linux:([\da-f]*):(pid:\[\d+\])$/.exec(pidDomain) ?? [];
  const origin = { machineId: machineIdFrom(systemId), pidSpace };
  return whence(origin, statusUpdatedAt) === 'elsewhere' && !isReplaced(origin, statusUpdatedAt);
}

/** Claude also makes names up, from the folder or the generated title. */
export function givenNameOf({
  name,
  nameSource,
}: RegistryRecord): Pick<LiveSession, 'name' | 'nameWasTaken'> {
  const [given, nameWasTaken] = [titleFrom(name), nameSource === 'collision'];
  return given !== undefined && (nameSource === 'user' || nameWasTaken) ? { name: given, nameWasTaken } : {};
}

export function loadedAtOf(record: RegistryRecord): number {
  return record.sessionSince ?? record.startedAt;
}

/** An earlier process's failure or unanswered prompt says nothing about this one. */
function lastOf(record: RegistryRecord, transcript: TranscriptState | undefined): TranscriptState['last'] {
  return transcript?.last && transcript.last.at >= loadedAtOf(record) ? transcript.last : undefined;
}

export function lastReplyOf(transcript: TranscriptState | undefined): LiveSession['lastReply'] {
  const last = transcript?.last;
  return last?.text ? { at: last.at, text: last.text } : undefined;
}

export function activityOf(
  record: RegistryRecord,
  transcript: TranscriptState | undefined,
): Activity | undefined {
  const last = lastOf(record, transcript);
  // At a limit it may open a menu of what to do, which is no question of the model's.
  const isStopped =
    record.status === 'waiting'
      ? waitingOn(record.waitingFor) === 'dialog'
      : record.status !== undefined && record.status !== 'busy';
  if (transcript?.last?.kind === 'limit' && transcript.openTurnAt === undefined && isStopped) {
    const { at: triedAt, hitAt = triedAt, resetsAt, reason } = transcript.last;
    return {
      state: 'limited',
      hitAt,
      triedAt,
      resetsAt,
      reason,
      inherited: last ? undefined : true,
      goesOnItself: (transcript.timerSetAt ?? -1) >= loadedAtOf(record) || undefined,
      atDialog: record.status === 'waiting' || undefined,
    };
  }
  switch (record.status) {
    case undefined:
      return undefined;
    case 'busy':
      return {
        state: 'working',
        unanswered: last?.kind === 'prompt',
        ...(isRetrying(record, transcript) && { retrying: true }),
      };
    case 'waiting':
      return { state: 'waiting', on: waitingOn(record.waitingFor) };
    default:
      return last?.kind === 'failure'
        ? { state: 'error', reason: last.reason }
        : idleAfter(transcript?.openTurnAt, record);
  }
}

function isRetrying(
  { statusUpdatedAt = 0 }: RegistryRecord,
  transcript: TranscriptState | undefined,
): boolean {
  return (transcript?.request?.retriedAt ?? -1) >= statusUpdatedAt;
}

function idleAfter(openTurnAt: number | undefined, record: RegistryRecord): Activity {
  if (openTurnAt === undefined) return { state: 'idle' };
  if (openTurnAt < loadedAtOf(record)) return { state: 'idle', cutOffAt: openTurnAt };
  // A prompt can be on record before the status has turned to busy.
  const wasStopped = (record.statusUpdatedAt ?? 0) > openTurnAt;
  return wasStopped ? { state: 'idle', stoppedAt: openTurnAt } : { state: 'idle' };
}

function waitingOn(waitingFor: string | undefined): 'permission' | 'question' | 'dialog' {
  if (waitingFor === 'input needed') return 'question';
  return waitingFor === 'permission prompt' || waitingFor === 'sandbox request' ? 'permission' : 'dialog';
}

/** A tool server is Claude's own child. The id in its environment goes stale at `/clear`, and the registry's does not. */
export async function callerOf({ env, parentPid, userHome }: ToolCallOrigin): Promise<string | undefined> {
  if (env.CLAUDE_CODE_SESSION_ID === undefined) return undefined;
  const file = join(env.CLAUDE_CONFIG_DIR ?? join(userHome, '.claude'), 'sessions', `${parentPid}.json`);
  // Claude rewrites it in place as a call begins, so it can be caught half-written.
  for (let attempt = 0; attempt < READ_ATTEMPTS; attempt++) {
    const text = await readText(file);
    const record = tryParseJson(RegistryRecord, text ?? '');
    if (record || text === undefined) return record?.sessionId;
    await delay(REWRITE_MS);
  }
  return undefined;
}
