import * as z from 'zod';
import type { Entry } from '../agents';
import { tryParseJson } from '../system/json';

export interface ToolUse {
  readonly tool: string;
  readonly input: unknown;
  readonly at: number;
  readonly answeredAt?: number;
  /** It has been allowed, and may still run. */
  readonly started?: boolean;
}

const MOST_ENTRIES = 100;

/** The tool calls since the agent or the user last said something, oldest first. */
export async function latestCalls(
  newestFirst: AsyncIterable<Entry>,
  startedIds: readonly string[] = [],
): Promise<ToolUse[]> {
  const answered = new Map<string, number>();
  const calls: (ToolUse & { readonly callId: string })[] = [];
  for await (const entry of newestFirst) {
    if (entry.kind === 'result') answered.set(entry.callId, entry.at ?? 0);
    else if (entry.kind === 'call') {
      const { tool = '', input, at = 0, callId } = entry;
      calls.push({
        tool,
        input: tryParseJson(z.json(), input) ?? input,
        at,
        callId,
        started: startedIds.includes(callId),
      });
    }
    const isSpoken = entry.kind === 'message' && entry.via !== 'tool';
    if ((isSpoken && calls.length > 0) || calls.length + answered.size >= MOST_ENTRIES) break;
  }
  // A result can be written before its call.
  return calls.reverse().map(({ callId, ...call }) => ({ ...call, answeredAt: answered.get(callId) }));
}
