import type { Choices, Flags } from '../agent';

/** For a model that only Pi can work out from its file, as it does when no flag names one. */
export const ITS_OWN = '';

/**
 * A flag outranks what the conversation last ran with, so it is replaced. And without one, Pi would go on with
 * another provider's model if its own could not be used.
 */
export function withChoices({ flags }: Flags, { provider, model, thinking }: Choices): Flags {
  // It takes a key only beside a model.
  const hasKey = flags.some((word) => word.startsWith('--api-key'));
  const chosen = Object.entries({
    ...(model !== undefined &&
      !(model === ITS_OWN && hasKey) && { '--provider': provider, '--model': model }),
    ...(thinking && { '--thinking': thinking }),
  });
  // A key must never go to another provider than the one that it was given for.
  const keepsKey = provider === undefined || flags.some((word) => namesProvider(word, provider, model));
  const isKept = (word: string): boolean =>
    !chosen.some(([name]) => word.startsWith(`${name}=`)) && (keepsKey || !word.startsWith('--api-key'));
  return {
    flags: [...flags.filter(isKept), ...chosen.flatMap(([name, value]) => (value ? `${name}=${value}` : []))],
    fullAccess: false,
  };
}

/** `--model` takes a part of a model's name, with a provider before it and a thinking level after it. */
function namesProvider(word: string, provider: string, model = ''): boolean {
  const pattern = /^--model=([^:]+)/.exec(word)?.[1];
  if (pattern === undefined) return word === `--provider=${provider}`;
  return pattern.startsWith(`${provider}/`) || model.includes(pattern);
}
