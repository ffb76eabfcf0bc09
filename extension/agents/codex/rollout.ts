import * as z from 'zod';
import { recognise } from '../../system/json';
import { LogTail } from '../../system/jsonl';
import type { Activity } from '../activity';
import type { Conversation } from '../agent';
import { lenient } from '../lenient';
import { Timestamp } from '../timestamp';

export interface RolloutState extends Conversation {
  readonly cwd?: string;
  readonly lastPrompt?: string;
  readonly turnStartedAt?: number;
  readonly openCalls?: readonly string[];
  readonly unhinderedAt?: number;
  readonly turn?: { readonly activity: Activity; readonly at: number };
  /** Calls without output that have probably put a dialog up, by call id. */
  readonly blocking?: Readonly<Record<string, Activity>>;
}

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
    error: z.object({ message: z.string() }).nullish(),
    cwd: z.string().optional(),
    message: lenient(z.string()),
    item: lenient(
      z.object({
        type: z.literal('UserMessage'),
        content: z.array(z.object({ text: z.string().optional() })),
      }),
    ),
    approval_policy: z.unknown().optional(),
    sandbox_policy: lenient(z.object({ type: z.string() })),
  }),
});
type Payload = z.infer<typeof RolloutRecord>['payload'];

const LONGEST_PROMPT = 200;

export function foldRollout(state: RolloutState, line: string): RolloutState {
  const record = recognise(RolloutRecord, line);
  if (!record) return state;
  const { payload, timestamp: at } = record;
  const callId = payload.call_id ?? '';
  const turn = (activity: Activity, blocking: RolloutState['blocking'] = {}): RolloutState => ({
    ...state,
    turn: { activity, at },
    blocking,
  });

  if (record.type === 'turn_context') {
    const fullAccess =
      payload.approval_policy === 'never' && payload.sandbox_policy?.type === 'danger-full-access';
    return { ...state, cwd: payload.cwd, mode: { fullAccess, at } };
  }
  switch (payload.type) {
    case 'task_started':
      return {
        ...turn({ state: 'working', unanswered: true }),
        turnStartedAt: at,
        openCalls: [],
        unhinderedAt: at,
      };
    case 'user_message':
    case 'item_completed': {
      const prompt = payload.message ?? payload.item?.content.find(({ text }) => text)?.text;
      return prompt ? { ...state, lastPrompt: prompt.slice(0, LONGEST_PROMPT) } : state;
    }
    case 'task_complete':
      return turn(
        payload.error ? { state: 'error', reason: plainMessage(payload.error.message) } : { state: 'idle' },
      );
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
      return {
        ...state,
        blocking,
        openCalls,
        unhinderedAt: openCalls.length === 0 ? at : state.unhinderedAt,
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

function dialogRaisedBy(call: Payload): Activity | undefined {
  if (call.name === 'request_user_input') return { state: 'waiting', on: 'question' };
  // Rollouts record no approval, so an approved command that still runs looks the same.
  const escalated = (call.arguments ?? call.input)?.includes('require_escalated');
  return escalated ? { state: 'waiting', on: 'permission', uncertain: true } : undefined;
}

const ApiError = z.object({ error: z.object({ message: z.string() }) });

export function plainMessage(message: string): string {
  return recognise(ApiError, message)?.error.message ?? message;
}

export function activityOf(state: RolloutState | undefined, loadedAt: number): Activity {
  // A turn that an earlier process never finished is not running in this one.
  if (!state?.turn || state.turn.at < loadedAt) return { state: 'idle' };
  return Object.values(state.blocking ?? {})[0] ?? state.turn.activity;
}

export function tailRollout(file: string): LogTail<RolloutState> {
  return new LogTail(file, {}, foldRollout);
}
