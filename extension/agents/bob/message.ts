import * as z from 'zod';
import type { Entry } from '../archive';
import { formatInput, shortLine, subjectOf, withoutElements } from '../words';
import { lenient } from '../lenient';
import { actOfCall } from './acts';
import { Count, Text, Time } from '../columns';

const INJECTED = ['environment_details', 'system-reminder', 'system_reminder'];
const WRAPPED = /^<(task|user_query|user_message|feedback)>(.*)<\/\1>$/s;

export const BobToolCall = z.object({ id: Text, name: Text, arguments: z.unknown().optional() });
export type BobToolCall = z.infer<typeof BobToolCall>;

const Block = z.union([z.string(), z.object({ text: z.string() }).transform(({ text }) => text)]).catch('');
const Content = z.union([z.string(), z.array(Block).transform((texts) => texts.filter(Boolean).join('\n'))]);

/** The `data` column. */
export const MessageData = z.object({
  content: Content.catch(''),
  toolCalls: z.array(lenient(BobToolCall)).catch([]),
  toolUsage: lenient(z.object({ signature: z.object({ id: Text, isError: lenient(z.boolean()) }) })),
  _meta: lenient(
    z.object({
      timestamp: Time,
      hide: lenient(z.boolean()),
      /** What the user typed, where `content` is a command's expansion. */
      mask: Text,
      model: Text,
      /** `input` includes what came from the cache. */
      spend: lenient(
        z.object({ input: Count, output: Count, cacheRead: Count, cacheWrite: Count, contextTokens: Count }),
      ),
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

export function entriesOf({ role, at, position, data }: PlacedMessage, detailed = false): Entry[] {
  if (role === 'tool') {
    // Even a hidden result is kept, or its call would look unanswered.
    const { id = '', isError = false } = data.toolUsage?.signature ?? {};
    return [{ kind: 'result', position, at, callId: id, text: data.content, failed: isError }];
  }
  if (role !== 'user' && role !== 'assistant') return [];

  const text = role === 'user' ? typedText(data._meta?.mask ?? data.content) : data.content.trim();
  const said: Entry[] = text && !data._meta?.hide ? [{ kind: 'message', position, at, role, text }] : [];
  const calls = data.toolCalls.flatMap((call, index) =>
    call ? [callEntry(call, position + 1 + index, at, detailed)] : [],
  );
  return [...said, ...calls];
}

function callEntry(call: BobToolCall, position: number, at: number | undefined, detailed: boolean): Entry {
  return {
    kind: 'call',
    position,
    at,
    callId: call.id ?? String(position),
    summary: describeCall(call),
    input: formatInput(call.arguments),
    ...(detailed && { act: actOfCall(call.name, call.arguments) }),
  };
}

/** A prompt without what Bob adds to it for the model. */
export function typedText(prompt: string): string {
  return withoutElements(prompt, INJECTED).trim().replace(WRAPPED, '$2').trim();
}

export function describeCall({ name, arguments: given }: BobToolCall): string {
  return shortLine([name, subjectOf(given)].join(' '));
}
