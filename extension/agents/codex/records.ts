import * as z from 'zod';
import { tryParseJson } from '../../system/json';
import { type Block, headOf, jsonIn } from '../../system/lines';
import { asPlan } from '../acts';
import type { Content } from '../archive';
import { asFields, asList, asText, asTime, type Fields, isFields } from '../fields';
import { holdsAny, type LogFormat, markersOf, noticeIfDamaged, said } from '../logs';
import { typedText } from '../typedText';
import { formatInput, questionsIn, shortLine, subjectOf } from '../words';
import { ActRecord, detailedCalls, detailedResult, ENDING_MARKERS, SHELL_TOOLS } from './acts';
import { plainMessage } from './rollout';

const SHELL_ESCAPE = /^<user_shell_command>\s*<command>(.*?)<\/command>/s;
const PLAN_TAG = /^<\/?proposed_plan>\n?/gm;

const Answers = z.object({ answers: z.record(z.string(), z.object({ answers: z.array(z.string()) })) });

/** The oldest rollouts have no envelope around their records. */
export function payloadOf(json: unknown): Fields {
  const record = asFields(json);
  return 'payload' in record ? asFields(record.payload) : record;
}

function asTexts(value: unknown): string[] {
  return typeof value === 'string' ? [value] : asList(value).map((part) => asText(asFields(part).text) ?? '');
}

/** The text of a prompt or an instruction. */
export const Input = z
  .object({ payload: z.object({ role: z.enum(['user', 'developer']), content: z.unknown() }) })
  .transform(({ payload }) => asTexts(payload.content).join('\n'));

/**
 * A message is stored as an item for the model, among injected ones, and again as an event for the screen.
 * The oldest rollouts lack the events, and only paginated ones have an event for a shell escape.
 */
export type Speech = 'paginated' | 'events' | 'items';

const EVENT_MARKERS = ['Message"', '_message"', 'Plan"', '_goal_updated"'];
const SPEECH_MARKERS: Readonly<Record<Speech, readonly string[]>> = {
  paginated: [...EVENT_MARKERS, '_shell"'],
  events: [...EVENT_MARKERS, '<user_shell_command>'],
  items: ['"user"', '"assistant"'],
};
const DIALOG_MARKERS = ['_user_input"', '{\\"answers\\"'];

/** The kind of a record, where its first bytes tell: that of its payload, or else of its envelope. */
export function kindIn(head: string): string | undefined {
  const [, envelope, payload] = /^\{[^{]*"type":"(\w+)","payload":\{(?:"type":"(\w+)")?/.exec(head) ?? [];
  return payload ?? (envelope === 'event_msg' || envelope === 'response_item' ? undefined : envelope);
}

/** These kinds, which are many or large, are neither said nor done. */
export const IDLE_KINDS = new Set<unknown>([
  'session_meta',
  'turn_context',
  'reasoning',
  'token_count',
  'task_started',
  'compacted',
]);

const formats = new Map<string, LogFormat>();

export function formatOf(speech: Speech, messagesOnly = false, detailed = false): LogFormat {
  const key = [speech, messagesOnly, detailed].join();
  const format = formats.get(key) ?? makeFormat(speech, messagesOnly, detailed);
  formats.set(key, format);
  return format;
}

function makeFormat(speech: Speech, messagesOnly: boolean, detailed: boolean): LogFormat {
  const toolMarkers = ['"call_id"', '"error"', ...(detailed ? ENDING_MARKERS : [])];
  const markers = markersOf(...SPEECH_MARKERS[speech], ...(messagesOnly ? DIALOG_MARKERS : toolMarkers));
  return {
    contentsOf(line) {
      if (IDLE_KINDS.has(kindIn(headOf(line))) || !holdsAny(line, markers)) return [];
      const json = jsonIn(line);
      if (json === undefined) return noticeIfDamaged(line, json);
      const at = 'payload' in asFields(json) ? asTime(asFields(json).timestamp) : undefined;
      const contents = contentsOf(payloadOf(json), speech, messagesOnly);
      return (detailed ? inDetail(contents, json) : contents).map((content) => ({ ...content, at }));
    },
  };
}

/** With `messagesOnly`, a call lacks its summary. */
export function contentsOf(payload: Fields, speech: Speech, messagesOnly: boolean): Content[] {
  const toolUse = toolUseIn(payload, messagesOnly);
  return toolUse ? withDialog(toolUse) : messagesIn(payload, speech);
}

function inDetail(contents: readonly Content[], json: unknown): Content[] {
  const { type, item, message } = payloadOf(json);
  if (asFields(item).type === 'Plan' || asText(message)?.includes('<proposed_plan>')) return asPlan(contents);
  const ended =
    type === 'item_completed' || asText(type)?.endsWith('_end') ? ActRecord.safeParse(json).data : undefined;
  if (ended) return [...contents, ended];
  return contents.flatMap((content): Content[] => {
    if (content.kind === 'call') return detailedCalls(content);
    return [content.kind === 'result' && content.callId ? detailedResult(content) : content];
  });
}

/** The oldest rollouts name their folder only to the model. */
export function folderToldIn(line: Block): string | undefined {
  const text = asTexts(payloadOf(jsonIn(line)).content).join('\n');
  return /<cwd>([^<\n]+)<\/cwd>|^Current working directory: (.+)$/m.exec(text)?.slice(1).find(Boolean);
}

function messagesIn(payload: Fields, speech: Speech): Content[] {
  const { type, role } = payload;
  if (type === 'message') {
    const isEscape = role === 'user' && speech !== 'paginated';
    const command = isEscape && SHELL_ESCAPE.exec(asTexts(payload.content)[0] ?? '')?.[1];
    if (command) return shellEscape(command);
    const isSaid = speech === 'items' && (role === 'user' || role === 'assistant');
    return isSaid ? messageOf(role, asTexts(payload.content)) : [];
  }
  if (speech === 'items') return [];
  if (type === 'thread_goal_updated') return newGoalIn(payload);
  if (type === 'user_message') return messageOf('user', [asText(payload.message) ?? '']);
  if (type === 'agent_message') return messageOf('assistant', [asText(payload.message) ?? '']);
  const item = asFields(type === 'item_completed' ? payload.item : undefined);
  if (item.type === 'Plan') return said('assistant', asText(item.text) ?? '');
  if (item.type === 'UserMessage') return messageOf('user', asTexts(item.content));
  if (item.type === 'AgentMessage') return messageOf('assistant', asTexts(item.content));
  const isEscape = item.type === 'CommandExecution' && item.source === 'user_shell' && speech === 'paginated';
  return isEscape ? shellEscape(asText(asList(item.command).at(-1)) ?? '') : [];
}

/** Codex repeats a goal whenever its status or its cost changes. One set by the model names its turn. */
function newGoalIn({ goal, turnId }: Fields): Content[] {
  const { objective, tokensUsed, status, createdAt, updatedAt } = asFields(goal);
  const isNew =
    tokensUsed === 0 && status === 'active' && typeof createdAt === 'number' && createdAt === updatedAt;
  return isNew && !turnId && typeof objective === 'string'
    ? said('user', `/goal ${objective}`, 'command')
    : [];
}

/** Codex's importer writes Claude's tool calls, and a note of its own, as replies. */
const IMPORTED_NOTE = /^(\[external_agent_tool_(call|result)\b|<EXTERNAL SESSION IMPORTED>$)/;

function messageOf(role: 'user' | 'assistant', texts: readonly string[]): Content[] {
  const parts = texts.map((text) => (role === 'user' ? typedText(text) : text.replace(PLAN_TAG, '').trim()));
  return said(role, parts.filter((text) => text && !IMPORTED_NOTE.test(text)).join('\n'));
}

function shellEscape(command: string): Content[] {
  return said('user', `!${command.trim()}`, 'command');
}

/** A question to the user, and their answer, travel as a call and its result. */
function withDialog(use: Content): Content[] {
  if (use.kind === 'call') {
    return [
      ...said('assistant', use.tool === 'request_user_input' ? questionsIn(use.input) : '', 'tool'),
      use,
    ];
  }
  const answered = use.text.startsWith('{"answers"') ? tryParseJson(Answers, use.text) : undefined;
  const words = Object.values(answered?.answers ?? {}).flatMap(({ answers }) => answers);
  return [use, ...said('user', words.map((text) => text.replace(/^user_note: /, '')).join('\n'), 'tool')];
}

function toolUseIn(payload: Fields, messagesOnly: boolean): Content | undefined {
  const [type, callId] = [asText(payload.type) ?? '', asText(payload.call_id) ?? ''];
  const error = type === 'task_complete' ? asText(asFields(payload.error).message) : undefined;
  if (error !== undefined) return { kind: 'result', callId, failed: true, text: plainMessage(error) };
  if (type.endsWith('_call_output')) {
    const { output } = payload;
    const text = asTexts(isFields(output) ? output.content : output).join('\n');
    return {
      kind: 'result',
      callId,
      text,
      failed: /^(Process exited with code|Exit code:) [1-9]/m.test(text),
    };
  }
  if (!type.endsWith('_call') || callId === '') return undefined;
  const namespace = asText(payload.namespace);
  const server = namespace?.startsWith('mcp__') ? namespace.replace(/(__)?$/, '__') : '';
  const name = server + (asText(payload.name) ?? type.replace(/_call$/, ''));
  const input = asText(payload.arguments) ?? asText(payload.input) ?? payload.action;
  return {
    kind: 'call',
    callId,
    tool: name,
    summary: messagesOnly ? '' : shortLine(describeCall(name, input)),
    input: formatInput(input),
  };
}

function describeCall(name: string, input: unknown): string {
  const patched = name === 'apply_patch' && /\*\*\* \w+ File: (.*?)(?:\\n|$)/m.exec(formatInput(input))?.[1];
  if (patched) return `Edit ${patched}`;
  // The `exec` tool takes JavaScript.
  const subject = subjectOf(input) ?? (name === 'exec' ? formatInput(input) : '');
  return `${SHELL_TOOLS.includes(name) ? 'Run' : name} ${subject}`;
}
