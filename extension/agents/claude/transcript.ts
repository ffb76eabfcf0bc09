import { join } from 'node:path';
import * as z from 'zod';
import { isMissing } from '../../system/errors';
import { listFolder } from '../../system/files';
import { tryParseJson } from '../../system/json';
import { LogTail } from '../../system/jsonl';
import { paced } from '../../system/pace';
import type { Conversation } from '../agent';
import { lenient } from '../lenient';
import { statTranscript } from '../logs';
import { Timestamp } from '../timestamp';
import { endOfReply } from '../words';
import { timerAfter } from './autoContinue';

export interface TranscriptState extends Conversation {
  readonly startedCalls?: readonly string[];
  /** The time of the latest record of a turn that has not ended. */
  readonly openTurnAt?: number;
  /** The request to the model that has had no answer yet. */
  readonly request?: { readonly retriedAt?: number };
  /** When Claude set itself to go on after a usage limit. */
  readonly timerSetAt?: number;
  readonly last?: {
    readonly kind: 'prompt' | 'reply' | 'failure' | 'limit';
    readonly at: number;
    readonly reason?: string;
    readonly resetsAt?: number;
    /** Of limits in a row, the time of the first. */
    readonly hitAt?: number;
    /** Of a reply in words. */
    readonly text?: string;
  };
}

const Blocks = z.array(z.object({ type: lenient(z.string()), text: z.string().optional() })).catch([]);

const TranscriptRecord = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('user'),
    timestamp: Timestamp,
    permissionMode: z.string().optional(),
    origin: z.object({ kind: z.string() }).optional(),
    /** On whatever starts a turn. A notice that Claude writes on resuming has none. */
    turnOrigin: lenient(z.string()),
    message: lenient(z.object({ content: Blocks })),
  }),
  z.object({
    type: z.literal('assistant'),
    timestamp: Timestamp,
    isApiErrorMessage: z.boolean().optional(),
    quotaLimits: lenient(z.object({ status: z.literal('rejected'), resetsAt: lenient(z.number()) })),
    apiBlockIndex: lenient(z.number()),
    message: z.object({ content: Blocks, model: lenient(z.string()), stop_reason: lenient(z.string()) }),
  }),
  z.object({
    type: z.literal('system'),
    subtype: z.enum(['turn_duration', 'api_error']),
    timestamp: Timestamp,
    pendingBackgroundAgentCount: lenient(z.number()),
  }),
  z.object({
    type: z.literal('api-request'),
    querySource: z.string().startsWith('repl_main_thread'),
    timestamp: Timestamp,
  }),
  z.object({ type: z.literal('call-started'), toolUseId: z.string() }),
  z.object({ type: z.literal('permission-mode'), permissionMode: z.string() }),
]);
type TranscriptRecord = z.infer<typeof TranscriptRecord>;

const MOST_CALLS_AT_ONCE = 20;
/** Older versions say it only in words, the oldest with the time after a bar. */
const LIMIT = /hit your .{0,20}limit|(usage|hour|weekly) limit reached/i;

export function foldTranscript(before: TranscriptState, line: string): TranscriptState {
  const timerSetAt = timerAfter(line, before.timerSetAt);
  const state = timerSetAt === before.timerSetAt ? before : { ...before, timerSetAt };
  const record = tryParseJson(TranscriptRecord, line);
  if (!record || isFiller(record)) return state;
  return {
    ...foldRecord(state, record),
    openTurnAt: openTurnAfter(record, state.openTurnAt),
    request: requestAfter(record, state.request),
  };
}

/** 2.1.358 records a retry only as a second request in a row. Older versions record the error. */
function requestAfter(
  record: TranscriptRecord,
  before: TranscriptState['request'],
): TranscriptState['request'] {
  if (record.type === 'api-request') return before ? { retriedAt: record.timestamp } : {};
  if (record.type === 'system')
    return record.subtype === 'api_error' ? { retriedAt: record.timestamp } : undefined;
  return record.type === 'user' || record.type === 'assistant' ? undefined : before;
}

/** On resuming, Claude answers an unfinished turn itself, with "No response requested." */
function isFiller(record: TranscriptRecord): boolean {
  return record.type === 'assistant' && record.message.model === '<synthetic>' && !record.isApiErrorMessage;
}

function openTurnAfter(record: TranscriptRecord, before: number | undefined): number | undefined {
  switch (record.type) {
    case 'user':
      if (record.message?.content[0]?.text?.startsWith('[Request interrupted by user')) return undefined;
      return record.turnOrigin !== undefined || record.origin?.kind === 'human' ? record.timestamp : before;
    case 'assistant': {
      const { content, stop_reason: stopReason } = record.message;
      const calls = stopReason === 'tool_use' || content.some(({ type }) => type === 'tool_use');
      // Versions that do not number the blocks leave the reason out of a finished reply too.
      const isPartial = stopReason === undefined && record.apiBlockIndex !== undefined;
      return calls || isPartial ? record.timestamp : undefined;
    }
    case 'system':
      if (record.subtype === 'api_error') return before;
      // The work goes on in subagents, whose results would have started the next turn.
      return record.pendingBackgroundAgentCount ? record.timestamp : undefined;
    default:
      return before;
  }
}

function foldRecord(state: TranscriptState, record: TranscriptRecord): TranscriptState {
  switch (record.type) {
    case 'system':
    case 'api-request':
      return state;
    case 'call-started':
      return {
        ...state,
        startedCalls: [...(state.startedCalls ?? []), record.toolUseId].slice(-MOST_CALLS_AT_ONCE),
      };
    case 'permission-mode':
      // It has no time of its own: it is no older than the message before it.
      return withMode(state, record.permissionMode, state.last?.at ?? 0);
    case 'user': {
      const { permissionMode, timestamp: at } = record;
      const next = permissionMode ? withMode(state, permissionMode, at) : state;
      return record.origin?.kind === 'human' ? { ...next, last: { kind: 'prompt', at } } : next;
    }
    case 'assistant': {
      const at = record.timestamp;
      const words = record.message.content[0]?.text;
      if (!record.isApiErrorMessage) {
        const timerSetAt = state.last?.kind === 'prompt' ? undefined : state.timerSetAt;
        return { ...state, timerSetAt, last: { kind: 'reply', at, text: words && endOfReply(words) } };
      }
      if (!record.quotaLimits && !LIMIT.test(words ?? ''))
        return { ...state, last: { kind: 'failure', at, reason: words } };
      const seconds = record.quotaLimits?.resetsAt ?? Number(/\|(\d{10})$/.exec(words ?? '')?.[1]);
      const hitAt = state.last?.hitAt ?? at;
      return {
        ...state,
        last: { kind: 'limit', at, hitAt, resetsAt: seconds * 1000 || undefined, reason: words },
      };
    }
  }
}

function withMode(state: TranscriptState, mode: string, at: number): TranscriptState {
  return { ...state, mode: { fullAccess: mode === 'bypassPermissions', at } };
}

export function tailTranscript(file: string): LogTail<TranscriptState> {
  return new LogTail(file, {}, foldTranscript);
}

/** Where a new session's transcript will appear, unless its path is long enough to be shortened. */
export function expectedTranscript(home: string, cwd: string, sessionId: string): string {
  return join(home, 'projects', cwd.replace(/[^A-Za-z0-9]/g, '-'), `${sessionId}.jsonl`);
}

/** By id, since a transcript stays under its first folder when it is resumed in another. Of copies, the newest. */
export async function findTranscript(home: string, sessionId: string): Promise<string | undefined> {
  const projects = join(home, 'projects');
  const failures: unknown[] = [];
  let newest: ReturnType<typeof statTranscript>;
  const pace = paced();
  for (const project of await listFolder(projects)) {
    try {
      const found = statTranscript(sessionId, join(projects, project, `${sessionId}.jsonl`));
      if (found && found.modifiedAt > (newest?.modifiedAt ?? -Infinity)) newest = found;
    } catch (error) {
      if (!isMissing(error)) failures.push(error);
    }
    await pace();
  }
  // A folder that cannot be read hides no other, but neither does it prove that the transcript is gone.
  if (!newest && failures.length > 0) throw failures[0];
  return newest?.file;
}
