import { jsonIn } from '../../system/lines';
import { asPlan } from '../acts';
import type { Content, ReadOptions } from '../archive';
import { asFields, asText, type Fields } from '../fields';
import { holdsAny, type LogFormat, markersOf, noticeIfDamaged, said } from '../logs';
import { typedText } from '../typedText';
import { formatInput, withoutElements } from '../words';
import { eventOf, mayBeAmong, type SessionEvent } from './events';
import { detailedResult, resultOf, usersWordsIn } from './results';
import { actOf, callIn, commandOf, questionIn, summaryOf } from './tools';

type Wanted = Pick<ReadOptions, 'messagesOnly' | 'detailed'>;

const SPEECH_TYPES = new Set([
  'user.message',
  'assistant.message',
  'tool.user_requested',
  'session.task_complete',
]);
export const CONTENT_TYPES = new Set([
  ...SPEECH_TYPES,
  'tool.execution_start',
  'tool.execution_complete',
  'permission.completed',
  'session.error',
]);
/** The calls and results that have words to or from the user. */
export const DIALOG_MARKERS = markersOf(
  '"ask_user"',
  '"exit_plan_mode"',
  '"User responded',
  '"User selected',
  'User feedback: ',
);

export function formatOf(wanted: Wanted): LogFormat {
  return {
    contentsOf(line) {
      if (!mayBeAmong(CONTENT_TYPES, line)) return [];
      if (wanted.messagesOnly && !mayBeAmong(SPEECH_TYPES, line) && !holdsAny(line, DIALOG_MARKERS))
        return [];
      const json = jsonIn(line);
      if (json === undefined) return noticeIfDamaged(line, json);
      const event = eventOf(json);
      return contentsOf(event, wanted).map((content) => ({ ...content, at: event.at }));
    },
  };
}

/** A subagent's work shows as the call that started it, and that call's result. */
export function contentsOf({ type, data, subagent }: SessionEvent, { detailed }: Wanted = {}): Content[] {
  if (subagent !== undefined) return [];
  switch (type) {
    case 'user.message':
      return said('user', promptIn(data));
    case 'assistant.message':
      return said('assistant', asText(data.content) ?? '');
    case 'session.task_complete':
      return said('assistant', asText(data.summary) ?? '');
    case 'tool.user_requested': {
      const command = commandOf(callIn(data));
      return said('user', command === undefined ? '' : `!${command}`, 'command');
    }
    case 'tool.execution_start':
      return callWithDialog(data, detailed);
    case 'tool.execution_complete': {
      const result = detailed ? detailedResult(data) : resultOf(data);
      const act = detailed && data.isUserRequested === true ? { act: { tool: 'command' as const } } : {};
      return [{ ...result, ...act }, ...said('user', usersWordsIn(data), 'tool')];
    }
    case 'permission.completed': {
      // Esc at the prompt ends the turn, and leaves the call without a result.
      const callId = asFields(data.result).kind === 'cancelled' ? asText(data.toolCallId) : undefined;
      const refusal = detailed ? ({ outcome: 'refused', isRecord: true } as const) : {};
      return callId === undefined ? [] : [{ kind: 'result', callId, text: '', failed: true, ...refusal }];
    }
    case 'session.error':
      return [{ kind: 'result', callId: '', text: asText(data.message) ?? '', failed: true }];
    default:
      return [];
  }
}

/** Empty for what Copilot, a skill or a subagent says in the user's name. */
export function promptIn({ content, source, isAutopilotContinuation }: Fields): string {
  const isTyped =
    /^(user$|command-|schedule-)/.test(asText(source) ?? 'user') && isAutopilotContinuation !== true;
  return isTyped ? typedText(withoutElements(asText(content) ?? '', ['system_notification'])) : '';
}

function callWithDialog(data: Fields, detailed = false): Content[] {
  const call = callIn(data);
  const question = said('assistant', call.tool === 'ask_user' ? questionIn(call.input) : '', 'tool');
  const summary = call.tool === 'exit_plan_mode' ? asText(asFields(call.input).summary) : undefined;
  const plan = said('assistant', summary ?? '', 'tool');
  return [
    ...question,
    ...(detailed ? asPlan(plan) : plan),
    {
      kind: 'call',
      callId: asText(data.toolCallId) ?? '',
      tool: call.tool,
      summary: summaryOf(call),
      input: formatInput(call.input),
      ...(detailed && { act: actOf(call) }),
    },
  ];
}
