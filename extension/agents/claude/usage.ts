import * as z from 'zod';
import { linesWith, readBlocks, recordIn } from '../../system/lines';
import type { Progress, Tokens } from '../archive';
import { lenient } from '../lenient';
import { lastRecords } from '../logs';

const MARKER = '"usage"';
const Count = z.number().catch(0);

const Reply = z.object({
  type: z.literal('assistant'),
  isSidechain: lenient(z.boolean()),
  message: z.object({
    id: lenient(z.string()),
    model: lenient(z.string()),
    usage: z
      .object({
        input_tokens: Count,
        cache_creation_input_tokens: Count,
        cache_read_input_tokens: Count,
        output_tokens: Count,
      })
      .transform((usage) => ({
        input: usage.input_tokens + usage.cache_creation_input_tokens + usage.cache_read_input_tokens,
        output: usage.output_tokens,
      })),
  }),
});

/** Every block of a reply is a record that repeats the reply's usage so far, so the last one counts. */
export async function countTokens(file: string): Promise<Tokens> {
  const replies = new Map<string | number, Tokens>();
  for await (const block of readBlocks(file)) {
    for (const line of linesWith(block, [MARKER])) {
      const message = recordIn(Reply, line)?.message;
      if (message) replies.set(message.id ?? line.offset, message.usage);
    }
  }
  return [...replies.values()].reduce(
    (sum, { input, output }) => ({ input: sum.input + input, output: sum.output + output }),
    { input: 0, output: 0 },
  );
}

export async function lastUsage(file: string, isSubagent: boolean): Promise<Progress> {
  for await (const { message, isSidechain } of lastRecords([{ file, start: 0 }], Reply, MARKER)) {
    const { model, usage } = message;
    if (usage.input === 0 || (isSidechain && !isSubagent)) continue;
    return { model, context: { used: usage.input + usage.output } };
  }
  return {};
}
