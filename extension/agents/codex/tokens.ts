import * as z from 'zod';
import type { Tokens } from '../../../shared/usage';
import { first } from '../../system/iterables';
import { asCount, asFields, type Fields, isFields } from '../fields';
import { lastRecords, type Segment } from '../logs';

interface TokenCount {
  /** Of the whole thread. A fork takes it over from its parent. */
  readonly total: Tokens;
  readonly last?: Tokens;
  readonly window?: number;
}

export function countIn({ type, info }: Fields): TokenCount | undefined {
  const { total_token_usage: total, last_token_usage: last, model_context_window: window } = asFields(info);
  if (type !== 'token_count' || !isFields(total)) return undefined;
  return {
    total: tokensIn(total),
    last: isFields(last) ? tokensIn(last) : undefined,
    window: typeof window === 'number' ? window : undefined,
  };
}

/** Codex's `input_tokens` includes what the cache had a part in. */
export function tokensIn(usage: Fields): Tokens {
  const cacheRead = asCount(usage.cached_input_tokens);
  const cacheWrite = asCount(usage.cache_write_input_tokens);
  const input = Math.max(0, asCount(usage.input_tokens) - cacheRead - cacheWrite);
  return { input, output: asCount(usage.output_tokens), cacheRead, cacheWrite };
}

const CountRecord = z.unknown().transform((json) => countIn(asFields(asFields(json).payload)));

export function lastTokenCount(segments: readonly Segment[]): Promise<TokenCount | undefined> {
  return first(lastRecords(segments, CountRecord, '"token_count"'));
}
