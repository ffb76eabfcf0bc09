// What one message says and does.
import * as l10n from '@vscode/l10n';
import { within } from '../acts';
import type { Content, ReadOptions, Result } from '../archive';
import { asCount, asFields, asList, asText, type Fields } from '../fields';
import { leftOut, said } from '../logs';
import { typedText } from '../typedText';
import { formatInput, questionsIn, shortLine, subjectOf } from '../words';
import { actOfCall, actOfResult } from './acts';
import { type ToolCall, toolCallIn } from './calls';
import type { Message, Row } from './messages';

type Depth = Pick<ReadOptions, 'messagesOnly' | 'detailed'>;

export interface Timed {
  readonly content: Content;
  /** When it came to be in the database, which orders it. */
  readonly at: number;
  readonly partId?: string;
}

export function contentsOf(message: Message, depth: Depth): Timed[] {
  const { at, data, parts, isAssistant } = message;
  const timed = (contents: readonly Content[], time = at): Timed[] =>
    contents.map((content) => ({ content, at: time }));
  const isDamaged = !data || parts.some((part) => !part.data);
  const notice = timed(isDamaged ? [leftOut(l10n.t('A damaged record is left out here.'))] : []);
  if (!isAssistant) return [...notice, ...timed(said('user', promptIn(message)))];

  // The summary that a compaction leaves is for the model.
  const shown = data?.summary === true ? [] : parts;
  const [cwd, failure] = [asText(asFields(data?.path).cwd), failureOf(message)];
  return [
    ...notice,
    ...shown.flatMap((part) => inPart(part, cwd, depth).map((each) => ({ ...each, partId: part.id }))),
    ...timed(failure ? [{ kind: 'result', callId: '', failed: true, text: failure }] : [], endOf(message)),
  ];
}

/** Empty where opencode speaks in the user's name, as it does around a compaction. */
export function promptIn({ data, parts }: Message): string {
  const all = data?.role === 'user' ? parts.map((part) => asFields(part.data)) : [];
  const typed = all.map(typedIn).filter(Boolean).join('\n');
  return typed || (all.some(({ mime }) => asText(mime)?.startsWith('image/')) ? '[Image]' : '');
}

function typedIn(part: Fields): string {
  const command = asText(part.command);
  if (part.type === 'subtask') return command ? `/${command}` : (asText(part.prompt) ?? '');
  return part.type === 'text' && !part.synthetic && !part.ignored ? typedText(asText(part.text) ?? '') : '';
}

/** Esc is recorded as an error too, and is none. */
export function failureOf({ data }: Message): string | undefined {
  const { name, data: details } = asFields(data?.error);
  return name === 'MessageAbortedError' ? undefined : (asText(asFields(details).message) ?? asText(name));
}

/** Its start, while it runs. */
export function endOf({ at, data }: Message): number {
  return asCount(asFields(data?.time).completed) || at;
}

function inPart(part: Row, cwd: string | undefined, depth: Depth): Timed[] {
  const { type, text, time, synthetic } = part.data ?? {};
  if (type === 'text' && !synthetic) {
    // A text is stored only once it has ended.
    const at = asCount(asFields(time).end) || part.at;
    return said('assistant', asText(text) ?? '').map((content) => ({ content, at }));
  }
  const call = toolCallIn(part.data);
  if (!call) return [];
  // A call's own start moves while it runs. In a fork, its row is younger than its end.
  const start = Math.min(part.at, asCount(call.time.start) || Infinity);
  const end = Math.max(start, asCount(call.time.end));
  // Some providers number their calls afresh in each step, so a call goes by the id of its part.
  return [
    ...askingOf(call, part.id, cwd, depth).map((content) => ({ content, at: start })),
    ...answerOf(call, part.id, depth).map((content) => ({ content, at: end })),
  ];
}

export function describeCall({ tool, input }: ToolCall, cwd: string | undefined): string {
  const patched = /^\*\*\* \w+ File: (.+)/m.exec(asText(input.patchText) ?? '')?.[1];
  const subject = tool === 'task' ? input.description : (input.filePath ?? patched ?? subjectOf(input));
  return shortLine(`${tool} ${within(cwd, asText(subject ?? input.name) ?? '')}`);
}

function askingOf(call: ToolCall, callId: string, cwd: string | undefined, depth: Depth): Content[] {
  const act = depth.detailed ? actOfCall(call) : undefined;
  const [summary, input] = depth.messagesOnly ? ['', ''] : [describeCall(call, cwd), formatInput(call.input)];
  return [
    ...said('assistant', call.tool === 'question' ? questionsIn(call.input) : '', 'tool'),
    { kind: 'call', callId, tool: call.tool, summary, input, ...(act && { act }) },
  ];
}

function answerOf(call: ToolCall, callId: string, { detailed }: Depth): Content[] {
  const { status, text, tool, metadata } = call;
  if (status === 'running') return [];
  const answers = tool === 'question' ? asList(metadata.answers).map((each) => asList(each).join(', ')) : [];
  const isRefused = status === 'refused';
  const result: Result = {
    kind: 'result',
    callId,
    text: isRefused ? '' : text,
    failed: status !== 'completed',
  };
  return [
    detailed ? { ...result, ...detailsOf(call) } : result,
    ...said('user', isRefused ? text : answers.join('\n'), 'tool'),
  ];
}

function detailsOf(call: ToolCall): Partial<Result> {
  const { status, tool, metadata, text, isForbidden } = call;
  if (status === 'refused' || isForbidden) return { outcome: 'refused' };
  if (status === 'error') return {};
  if (tool !== 'bash') return { act: actOfResult(call) };
  // `exit` is null where it was stopped, and absent where the user ran it.
  const exitCode = asCount(metadata.exit) || undefined;
  return { text: text === '(no output)' ? '' : text, exitCode, failed: !!exitCode || metadata.exit === null };
}
