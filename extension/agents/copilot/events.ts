// A session's `events.jsonl`, as seen in Copilot CLI 1.0.50 to 1.0.102.
import * as z from 'zod';
import { type Block, headOf, jsonIn, linesFromEnd, readBlocks } from '../../system/lines';
import { asFields, asText, asTime, type Fields } from '../fields';
import { costOf, SEARCH_BYTES } from '../logs';

export interface SessionEvent {
  readonly type: string;
  /** A fork's copy has the same. */
  readonly id: string | undefined;
  readonly at: number | undefined;
  readonly data: Fields;
  /** The subagent that it is from. Their events lie among the conversation's own. */
  readonly subagent: string | undefined;
}

export function eventOf(json: unknown): SessionEvent {
  const { type, id, timestamp, agentId, data: given } = asFields(json);
  const data = asFields(given);
  return {
    type: asText(type) ?? '',
    id: asText(id),
    at: asTime(timestamp),
    data,
    subagent: asText(agentId) ?? asText(data.parentToolCallId),
  };
}

/** By its first bytes, where Copilot puts the type. Any other line must be parsed to tell. */
export function mayBeAmong(types: ReadonlySet<string>, line: Block): boolean {
  const type = /^\{"type":"([^"]+)"/.exec(headOf(line))?.[1];
  return type === undefined || types.has(type);
}

export function eventAmong(types: ReadonlySet<string>, line: Block): SessionEvent | undefined {
  const event = mayBeAmong(types, line) ? eventOf(jsonIn(line)) : undefined;
  return event && types.has(event.type) ? event : undefined;
}

/** The conversation's own events of these types near the end of a file, the newest first. */
export async function* lastEvents(file: string, types: ReadonlySet<string>): AsyncGenerator<SessionEvent> {
  let budget = SEARCH_BYTES;
  for await (const block of readBlocks(file, { backwards: true, outlined: true })) {
    for (const line of linesFromEnd(block)) {
      const event = eventAmong(types, line);
      if (event && event.subagent === undefined) yield event;
    }
    if ((budget -= costOf(block)) < 0) return;
  }
}

export const FOLDER_TYPES = ['session.start', 'session.resume', 'session.context_changed'];

/** Where the session works from this event on, if it says. */
export function placeIn({ type, data }: SessionEvent): { cwd?: string; branch?: string } {
  const { cwd, branch } = type === 'session.context_changed' ? data : asFields(data.context);
  return { cwd: asText(cwd), branch: asText(branch) };
}

/** A prompt as it was recorded, with our envelope. */
export const Input = z
  .object({ type: z.literal('user.message'), data: z.object({ content: z.string() }) })
  .transform(({ data }) => data.content);
