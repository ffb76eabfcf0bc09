import * as z from 'zod';
import { recognise } from '../../system/json';
import type { Entry } from '../archive';
import { Count, lenient, Text, Time } from './columns';

const MAX_LINE_LENGTH = 200;
/** The arguments that say most about a call, best first. */
const SUBJECTS = ['command', 'path', 'file_path', 'pattern', 'query', 'url', 'question', 'description'];
const INJECTED = /<(environment_details|system[-_]reminder)>.*?<\/\1>/gs;
const WRAPPED = /^<(task|user_query|user_message|feedback)>(.*)<\/\1>$/s;

export const ToolCall = z.object({ id: Text, name: Text, arguments: z.unknown().optional() });
export type ToolCall = z.infer<typeof ToolCall>;

const Block = z.union([z.string(), z.object({ text: z.string() }).transform(({ text }) => text)]).catch('');
const Content = z.union([z.string(), z.array(Block).transform((texts) => texts.filter(Boolean).join('\n'))]);

/** The `data` column. */
export const MessageData = z.object({
  content: Content.catch(''),
  toolCalls: z.array(lenient(ToolCall)).catch([]),
  toolUsage: lenient(z.object({ signature: z.object({ id: Text, isError: lenient(z.boolean()) }) })),
  _meta: lenient(
    z.object({
      timestamp: Time,
      hide: lenient(z.boolean()),
      /** What the user typed, where `content` is a command's expansion. */
      mask: Text,
      model: Text,
      /** `input` includes what came from the cache. */
      spend: lenient(z.object({ input: Count, output: Count, contextTokens: Count })),
    }),
  ),
});
export type MessageData = z.infer<typeof MessageData>;

export interface PlacedMessage {
  readonly role: string | undefined;
  readonly at: number | undefined;
  /** That of its text. Its tool calls take the next ones. */
  readonly position: number;
  readonly data: MessageData;
}

export function entriesOf({ role, at, position, data }: PlacedMessage): Entry[] {
  if (role === 'tool') {
    // Even a hidden result is kept, or its call would look unanswered.
    const { id = '', isError = false } = data.toolUsage?.signature ?? {};
    return [{ kind: 'result', position, at, callId: id, text: data.content, failed: isError }];
  }
  if (role !== 'user' && role !== 'assistant') return [];

  const text = role === 'user' ? typedText(data._meta?.mask ?? data.content) : data.content.trim();
  const said: Entry[] = text && !data._meta?.hide ? [{ kind: 'message', position, at, role, text }] : [];
  const calls = data.toolCalls.flatMap((call, index) =>
    call ? [callEntry(call, position + 1 + index, at)] : [],
  );
  return [...said, ...calls];
}

function callEntry(call: ToolCall, position: number, at: number | undefined): Entry {
  const input =
    typeof call.arguments === 'string' ? call.arguments : JSON.stringify(call.arguments ?? {}, null, 2);
  return {
    kind: 'call',
    position,
    at,
    callId: call.id ?? String(position),
    summary: describeCall(call),
    input,
  };
}

/** A prompt without what Bob adds to it for the model. */
export function typedText(prompt: string): string {
  return prompt.replace(INJECTED, '').trim().replace(WRAPPED, '$2').trim();
}

const Arguments = z.record(z.string(), z.unknown());

export function describeCall({ name, arguments: given }: ToolCall): string {
  const values = typeof given === 'string' ? recognise(Arguments, given) : Arguments.safeParse(given).data;
  const subject = SUBJECTS.map((key) => Text.parse(values?.[key])).find(Boolean);
  return oneLine([name, subject].join(' '));
}

export function oneLine(text: string): string {
  const line = text.replace(/\s+/g, ' ').trim();
  return line.length > MAX_LINE_LENGTH ? `${line.slice(0, MAX_LINE_LENGTH - 1)}…` : line;
}
