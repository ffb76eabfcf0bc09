import type { Tokens } from '../../../shared/usage';
import { asCount, asFields, asText, type Fields } from '../fields';

/** Pi's four never overlap, whatever the provider, and `output` includes the reasoning. */
export function tokensIn(usage: unknown): Tokens {
  const { input, output, cacheRead, cacheWrite } = asFields(usage);
  return {
    input: asCount(input),
    output: asCount(output),
    cacheRead: asCount(cacheRead),
    cacheWrite: asCount(cacheWrite),
  };
}

/** Of a reply or a `usage` entry. A router answers with another model than it was asked for. */
export function modelOf({ responseModel, model }: Fields): string | undefined {
  return asText(responseModel) ?? asText(model);
}
