import type { Tokens } from '../../../shared/usage';
import { asCount, asFields } from '../fields';
import type { Message } from './messages';

/** All are 0 until its step has ended. */
export function tokensOf({ data }: Message): Tokens {
  const { input, output, reasoning, cache, total } = asFields(data?.tokens);
  const { read, write } = asFields(cache);
  const prompt = { input: asCount(input), cacheRead: asCount(read), cacheWrite: asCount(write) };
  // Older versions left the reasoning in the output as well, which only the total gives away.
  const isIncluded = total === prompt.input + prompt.cacheRead + prompt.cacheWrite + asCount(output);
  return { ...prompt, output: asCount(output) + (isIncluded ? 0 : asCount(reasoning)) };
}
