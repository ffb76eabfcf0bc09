// Where a session stands, by its events alone.
import { LogTail } from '../../system/jsonl';
import type { Activity } from '../activity';
import type { ModeSeen } from '../agent';
import { asFields, asText } from '../fields';
import { argumentsIn, endOfReply } from '../words';
import type { RequestDetails } from './asks';
import { eventOf, FOLDER_TYPES, placeIn, type SessionEvent } from './events';
import { permissionsIn } from './permissions';

export interface Standing {
  readonly cwd?: string;
  readonly mode?: ModeSeen;
  /** What it does when it asks nothing, and the time of the last event that says so. */
  readonly doing: Activity;
  readonly at: number;
  readonly turnStartedAt?: number;
  /** When the terminal last switched to it. */
  readonly resumedAt?: number;
  /** The latest reply has called a tool, so another follows. */
  readonly goesOn?: boolean;
  readonly reply?: { readonly at: number; readonly text: string };
  /** By the id of the request, or else of the call. */
  readonly asked: Readonly<Record<string, RequestDetails>>;
}

const IDLE: Activity = { state: 'idle' };
const WORKING: Activity = { state: 'working' };
const ASKING_TOOLS = ['ask_user', 'exit_plan_mode'];
const BULK = /^\{"type":"(hook\.|model\.|system\.message")/;

export const AT_START: Standing = { doing: IDLE, at: 0, asked: {} };

export function tailEvents(file: string): LogTail<Standing> {
  return new LogTail(file, AT_START, foldEvent);
}

export function foldEvent(before: Standing, line: string): Standing {
  if (BULK.test(line)) return before;
  const event = eventOf(argumentsIn(line));
  const state = withRequests(before, event);
  const { type, data, at = state.at, subagent } = event;
  if (subagent !== undefined) return state;
  const cwd = (FOLDER_TYPES.includes(type) ? placeIn(event).cwd : undefined) ?? state.cwd;
  const does = (doing: Activity, more?: Partial<Standing>): Standing => ({ ...state, doing, at, ...more });
  const isWorking = state.doing.state === 'working';
  switch (type) {
    case 'user.message':
      return does(WORKING, { reply: undefined, turnStartedAt: isWorking ? state.turnStartedAt : at });
    // These two enclose each request to the model, and the calls that it answers with.
    case 'assistant.turn_start':
      return does(WORKING, { goesOn: false, turnStartedAt: isWorking ? state.turnStartedAt : at });
    case 'assistant.turn_end':
      return isWorking ? does(state.goesOn ? WORKING : IDLE) : state;
    case 'assistant.message':
      return does(state.doing, { reply: replyIn(data.content, at) });
    case 'tool.execution_start':
      return does(WORKING, { goesOn: true });
    case 'session.task_complete':
      return data.success === false ? state : does(IDLE, { reply: replyIn(data.summary, at) });
    case 'abort':
      return does({ state: 'idle', stoppedAt: at }, { asked: {}, reply: undefined });
    case 'session.error':
      return does({ state: 'error', reason: asText(data.message) });
    case 'session.permissions_changed':
      return { ...state, mode: { fullAccess: permissionsIn(data) === 'allow-all', at } };
    case 'session.resume':
      return { ...(data.sessionWasActive === true ? state : afterExit(state)), cwd, resumedAt: at };
    case 'session.shutdown':
      return afterExit(state);
    default:
      return cwd === state.cwd ? state : { ...state, cwd };
  }
}

/** As the next process finds it. An earlier one's failure says nothing of that. */
export function afterExit(state: Standing): Standing {
  const { doing, at } = state;
  const cutOffAt = doing.state === 'working' ? at : doing.state === 'idle' ? doing.cutOffAt : undefined;
  return { ...state, doing: cutOffAt === undefined ? IDLE : { state: 'idle', cutOffAt }, asked: {} };
}

export function activityOf({ asked, doing }: Standing): Activity {
  const [first] = Object.values(asked);
  if (!first) return doing;
  return { state: 'waiting', on: 'tool' in first && first.tool === 'ask_user' ? 'question' : 'permission' };
}

function withRequests(state: Standing, { type, data, at = state.at }: SessionEvent): Standing {
  const key = asText(data.requestId ?? data.toolCallId) ?? '';
  const asks = (details: RequestDetails): Standing => ({
    ...state,
    at,
    asked: { ...state.asked, [key]: details },
  });
  if (type === 'permission.requested' && data.resolvedByHook !== true)
    return asks({ permission: asFields(data.promptRequest ?? data.permissionRequest) });
  const tool =
    type === 'tool.execution_start' ? ASKING_TOOLS.find((name) => name === data.toolName) : undefined;
  if (tool) return asks({ tool, input: data.arguments });
  if (type !== 'permission.completed' && type !== 'tool.execution_complete') return state;
  const { [key]: settled, ...asked } = state.asked;
  return settled ? { ...state, at, asked } : state;
}

function replyIn(content: unknown, at: number): Standing['reply'] {
  const text = endOfReply(asText(content) ?? '');
  return text ? { at, text } : undefined;
}
