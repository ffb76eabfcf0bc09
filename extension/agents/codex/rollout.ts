import * as z from 'zod';
import { tryParseJson } from '../../system/json';
import { LogTail } from '../../system/jsonl';
import { shortened } from '../../system/text';
import type { Activity } from '../activity';
import type { Conversation } from '../agent';
import { lenient } from '../lenient';
import { Timestamp } from '../timestamp';
import { typedText } from '../typedText';
import { endOfReply } from '../words';
import { settingsIn } from './threadSettings';

export interface RolloutState extends Conversation {
  readonly cwd?: string;
  readonly lastPrompt?: string;
  readonly turnStartedAt?: number;
  readonly openCalls?: readonly string[];
  readonly lastUnblockedAt?: number;
  readonly turn?: { readonly activity: Activity; readonly at: number; readonly reply?: string };
  /** When the usage limits that are used up will all have reset. */
  readonly limitEndsAt?: number;
  /** Commands that outlived their call, by process id, with when they began. An ended one has 0. */
  readonly jobs?: Readonly<Record<string, number>>;
  /** Calls without output that have probably put a dialog up, by call id. */
  readonly blocking?: Readonly<Record<string, Activity>>;
}

const Limit = lenient(z.object({ used_percent: z.number(), resets_at: z.number() }));

const RolloutRecord = z.object({
  type: z.string(),
  timestamp: Timestamp,
  payload: z.object({
    type: z.string().optional(),
    role: z.string().optional(),
    name: z.string().optional(),
    call_id: z.string().optional(),
    arguments: z.string().optional(),
    input: z.string().optional(),
    error: z.object({ message: z.string(), codex_error_info: z.unknown().optional() }).nullish(),
    last_agent_message: lenient(z.string()),
    output: lenient(z.string()),
    rate_limits: lenient(z.object({ primary: Limit, secondary: Limit })),
    state: lenient(
      z.object({
        command_sessions: z.object({ sessions: z.record(z.string(), z.object({ status: z.string() })) }),
      }),
    ),
    message: lenient(z.string()),
    item: lenient(
      z.discriminatedUnion('type', [
        z.object({
          type: z.literal('UserMessage'),
          content: z.array(z.object({ text: z.string().optional() })),
        }),
        z.object({ type: z.literal('CommandExecution'), process_id: z.string() }),
      ]),
    ),
  }),
});
type Payload = z.infer<typeof RolloutRecord>['payload'];

const LONGEST_PROMPT = 200;

export function foldRollout(state: RolloutState, line: string): RolloutState {
  const settings = settingsIn(line);
  if (settings) return { ...state, ...settings };
  const record = tryParseJson(RolloutRecord, line);
  if (!record) return state;
  const { payload, timestamp: at } = record;
  const callId = payload.call_id ?? '';
  const turn = (activity: Activity, blocking: RolloutState['blocking'] = {}): RolloutState => ({
    ...state,
    turn: { activity, at },
    blocking,
  });

  if (record.type === 'world_state') {
    const sessions = Object.entries(payload.state?.command_sessions.sessions ?? {});
    return withJobs(
      state,
      sessions.flatMap(([id, { status }]) => (status === 'Running' ? id : [])),
      at,
    );
  }
  switch (payload.type) {
    case 'task_started':
      return {
        ...turn({ state: 'working', unanswered: true }),
        turnStartedAt: at,
        openCalls: [],
        lastUnblockedAt: at,
      };
    case 'user_message':
    case 'item_completed': {
      const { item } = payload;
      if (item?.type === 'CommandExecution') return withJobs(state, [item.process_id], 0);
      const prompt = typedText(payload.message ?? item?.content.find(({ text }) => text)?.text ?? '');
      return prompt ? { ...state, lastPrompt: shortened(prompt, LONGEST_PROMPT) } : state;
    }
    case 'token_count': {
      const limits = [payload.rate_limits?.primary, payload.rate_limits?.secondary];
      const ends = limits.flatMap((limit) =>
        limit && limit.used_percent >= 100 ? limit.resets_at * 1000 : [],
      );
      return { ...state, limitEndsAt: ends.length > 0 ? Math.max(...ends) : undefined };
    }
    case 'task_complete': {
      const { error, last_agent_message: words } = payload;
      if (error) return turn(failureOf(error, at, state));
      return {
        ...turn({ state: 'idle' }),
        turn: { activity: { state: 'idle' }, at, reply: words && endOfReply(words) },
      };
    }
    case 'turn_aborted':
      return turn({ state: 'idle' });
    case 'function_call':
    case 'custom_tool_call': {
      const dialog = dialogRaisedBy(payload);
      const blocking = { ...state.blocking, ...(dialog && { [callId]: dialog }) };
      return { ...turn({ state: 'working' }, blocking), openCalls: [...(state.openCalls ?? []), callId] };
    }
    case 'function_call_output':
    case 'custom_tool_call_output': {
      const { [callId]: answered, ...blocking } = state.blocking ?? {};
      const openCalls = state.openCalls?.filter((id) => id !== callId) ?? [];
      const job = /^Process running with session ID (\d+)/m.exec(payload.output ?? '')?.slice(1) ?? [];
      return {
        ...withJobs(state, job, at),
        blocking,
        openCalls,
        // The next call of the same reply may ask only now.
        turn: state.turn && openCalls.length > 0 ? { ...state.turn, at } : state.turn,
        lastUnblockedAt: openCalls.length === 0 ? at : state.lastUnblockedAt,
      };
    }
    case 'message':
      return payload.role === 'assistant' && state.turn?.activity.state === 'working'
        ? turn({ state: 'working' }, state.blocking)
        : state;
    default:
      return state;
  }
}

const JOBS_KEPT = 50;

/** A job's end can be on record before its start, so an ended one stays ended. */
function withJobs(state: RolloutState, ids: readonly string[], since: number): RolloutState {
  if (ids.length === 0) return state;
  // With a prefix, the keys keep the order that they came in.
  const added = ids.map((id) => [`#${id}`, state.jobs?.[`#${id}`] === 0 ? 0 : since] as const);
  const all = Object.entries({ ...state.jobs, ...Object.fromEntries(added) });
  return {
    ...state,
    jobs: Object.fromEntries(all.filter(([, began], index) => began > 0 || index >= all.length - JOBS_KEPT)),
  };
}

function failureOf(
  error: NonNullable<Payload['error']>,
  at: number,
  { limitEndsAt }: RolloutState,
): Activity {
  const reason = plainMessage(error.message);
  const isLimit = error.codex_error_info === 'usage_limit_exceeded' || /hit your usage limit/i.test(reason);
  return isLimit
    ? { state: 'limited', hitAt: at, triedAt: at, resetsAt: limitEndsAt, reason }
    : { state: 'error', reason };
}

function dialogRaisedBy(call: Payload): Activity | undefined {
  if (call.name === 'request_user_input') return { state: 'waiting', on: 'question' };
  // Rollouts record no approval, so an approved command that still runs looks the same.
  const escalated = (call.arguments ?? call.input)?.includes('require_escalated');
  return escalated ? { state: 'waiting', on: 'permission', uncertain: true } : undefined;
}

const ApiError = z.object({ error: z.object({ message: z.string() }) });

export function plainMessage(message: string): string {
  return tryParseJson(ApiError, message)?.error.message ?? message;
}

export function activityOf(state: RolloutState | undefined, loadedAt: number): Activity {
  if (!state?.turn) return { state: 'idle' };
  const { activity, at } = state.turn;
  if (at >= loadedAt) return Object.values(state.blocking ?? {})[0] ?? activity;
  // Esc leaves `turn_aborted`. A process that is killed or hung up on leaves nothing.
  if (activity.state === 'working') return { state: 'idle', cutOffAt: at };
  return activity.state === 'limited' ? { ...activity, inherited: true } : { state: 'idle' };
}

export function tailRollout(file: string): LogTail<RolloutState> {
  return new LogTail(file, {}, foldRollout);
}
