import { isDeepStrictEqual } from 'node:util';
import * as z from 'zod';
import { first } from '../../system/iterables';
import { linesWith, readBlocks, recordIn } from '../../system/lines';
import type { Tokens } from '../archive';
import { lenient } from '../lenient';
import { firstRecord, lastRecords, type Segment } from '../logs';

// Codex keeps a running total, which a fork takes over from its parent.

const MARKER = '"token_count"';
const Count = z.number().catch(0);
const Usage = z
  .object({ input_tokens: Count, output_tokens: Count })
  .transform((usage): Tokens => ({ input: usage.input_tokens, output: usage.output_tokens }));

const TokenCount = z
  .object({
    payload: z.object({
      type: z.literal('token_count'),
      info: z.object({
        total_token_usage: Usage,
        last_token_usage: lenient(Usage),
        model_context_window: lenient(z.number()),
      }),
    }),
  })
  .transform(({ payload: { info } }) => ({
    total: info.total_token_usage,
    last: info.last_token_usage,
    window: info.model_context_window,
  }));

export function lastTokenCount(
  segments: readonly Segment[],
): Promise<z.infer<typeof TokenCount> | undefined> {
  return first(lastRecords(segments, TokenCount, MARKER));
}

/** The total before this rollout's first request. Its first count can repeat `base`, the total where it branched off. */
export async function openingTotal(file: string, base: Tokens | undefined): Promise<Tokens | undefined> {
  const count = await firstRecord(file, TokenCount, MARKER);
  return count?.last && !isDeepStrictEqual(count.total, base) ? less(count.total, count.last) : base;
}

/** An old fork begins with a copy of its parent's records. Returns the total at which the two part. */
export async function copiedTotal(file: string, parentFile: string): Promise<Tokens | undefined> {
  const keyOf = ({ input, output }: Tokens): string => `${input} ${output}`;
  const parents = new Set<string>();
  for await (const total of totalsIn(parentFile)) parents.add(keyOf(total));
  let copied: Tokens | undefined;
  for await (const total of totalsIn(file)) {
    if (!parents.has(keyOf(total))) break;
    copied = total;
  }
  return copied;
}

export function less(total: Tokens, part: Tokens): Tokens {
  return { input: Math.max(0, total.input - part.input), output: Math.max(0, total.output - part.output) };
}

async function* totalsIn(file: string): AsyncGenerator<Tokens> {
  for await (const block of readBlocks(file)) {
    yield* linesWith(block, [MARKER]).flatMap((line) => recordIn(TokenCount, line)?.total ?? []);
  }
}
