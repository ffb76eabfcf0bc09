import * as z from 'zod';
import { allTokensIn, type Tokens } from '../../../shared/usage';
import type { Progress } from '../archive';
import { asCount, asFields, asText, type Fields, isFields } from '../fields';
import { lastRecords } from '../logs';

/** Every block of a reply is a record that repeats the reply's usage so far. */
export function tokensIn({ type, message }: Fields): Tokens | undefined {
  const { usage } = asFields(message);
  if (type !== 'assistant' || !isFields(usage)) return undefined;
  return {
    input: asCount(usage.input_tokens),
    output: asCount(usage.output_tokens),
    cacheRead: asCount(usage.cache_read_input_tokens),
    cacheWrite: asCount(usage.cache_creation_input_tokens),
  };
}

/** A fork's copy of a reply names where it came from: by the first after `/branch`, by the second in 2.1.358. */
export function originOf({ forkedFrom, requestSessionId, sessionId }: Fields): string | undefined {
  const asker = requestSessionId === sessionId ? undefined : asText(requestSessionId);
  return asker ?? asText(asFields(forkedFrom).sessionId);
}

const AnyRecord = z.unknown().transform(asFields);

export async function lastUsage(file: string, isSubagent: boolean): Promise<Progress> {
  for await (const record of lastRecords([{ file, start: 0 }], AnyRecord, '"usage"')) {
    const tokens = tokensIn(record);
    const used = tokens ? allTokensIn(tokens) : 0;
    if (used === (tokens?.output ?? 0) || (record.isSidechain === true && !isSubagent)) continue;
    return { model: asText(asFields(record.message).model), context: { used } };
  }
  return {};
}
