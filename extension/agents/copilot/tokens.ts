import type { Tokens } from '../../../shared/usage';
import { asCount, asFields } from '../fields';

/** With every provider, `inputTokens` includes what was read from the cache and written to it. */
export function tokensIn(usage: unknown): Tokens {
  const { inputTokens, outputTokens, cacheReadTokens, cacheWriteTokens } = asFields(usage);
  const [cacheRead, cacheWrite] = [asCount(cacheReadTokens), asCount(cacheWriteTokens)];
  const input = Math.max(0, asCount(inputTokens) - cacheRead - cacheWrite);
  return { input, output: asCount(outputTokens), cacheRead, cacheWrite };
}
