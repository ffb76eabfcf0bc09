import * as z from 'zod';
import type { Progress, Tokens, Transcript, UsageOf } from '../archive';
import { asCount, asFields, asText, type Fields, isFields } from '../fields';
import type { Usage } from '../findings';
import { lastRecords, sumOf } from '../logs';
import { unmarkedCopies } from './forks';
import { parentIdOf } from './subagents';

/** Every block of a reply is a record that repeats the reply's usage so far. */
export function usageIn(record: Fields, position: number): Usage | undefined {
  const { id, usage } = asFields(record.message);
  if (record.type !== 'assistant' || !isFields(usage)) return undefined;
  return {
    id: asText(id) ?? `@${position}`,
    input:
      asCount(usage.input_tokens) +
      asCount(usage.cache_creation_input_tokens) +
      asCount(usage.cache_read_input_tokens),
    output: asCount(usage.output_tokens),
    isInherited: isInherited(record),
  };
}

/** A fork's copy of a reply names where it came from: by the first after `/branch`, by the second in 2.1.358. */
export function isInherited({ forkedFrom, requestSessionId, sessionId }: Fields): boolean {
  return isFields(forkedFrom) || (asText(requestSessionId) ?? sessionId) !== sessionId;
}

interface Replies {
  /** By the id of the reply. */
  readonly own: Map<string, Tokens>;
  readonly hasInherited: boolean;
}

type RepliesIn = (transcript: Transcript) => Promise<Replies>;

export async function countTokens(
  transcript: Transcript,
  subagents: readonly Transcript[],
  usageOf: UsageOf,
): Promise<Tokens> {
  const repliesIn: RepliesIn = async (each) => {
    const all = await usageOf(each);
    const own = all.filter((usage) => !usage.isInherited);
    // A reply without an id goes by its place, which means nothing in another file.
    const keyOf = ({ id }: Usage): string => (id.startsWith('@') ? each.file + id : id);
    return { own: new Map(own.map((usage) => [keyOf(usage), usage])), hasInherited: own.length < all.length };
  };
  const { file } = transcript;
  const { own, hasInherited } = await repliesIn(transcript);
  if (parentIdOf(file) !== undefined) return sumOf(own.values());
  const inherited = hasInherited
    ? []
    : await unmarkedCopies(file, own, async (each) => (await repliesIn(each)).own);
  for (const subagent of subagents) {
    // A subagent can begin with a copy of its parent's replies.
    for (const [id, usage] of (await repliesIn(subagent)).own) if (!own.has(id)) own.set(id, usage);
  }
  for (const id of inherited) own.delete(id);
  return sumOf(own.values());
}

const AnyRecord = z.unknown().transform(asFields);

export async function lastUsage(file: string, isSubagent: boolean): Promise<Progress> {
  for await (const record of lastRecords([{ file, start: 0 }], AnyRecord, '"usage"')) {
    const usage = usageIn(record, 0);
    if (!usage?.input || (record.isSidechain === true && !isSubagent)) continue;
    return { model: asText(asFields(record.message).model), context: { used: usage.input + usage.output } };
  }
  return {};
}
