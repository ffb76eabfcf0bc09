import type { Choices, Flags } from '../agent';

/**
 * A flag outranks what the conversation last ran with, so it is replaced. And without one, Pi would go on with
 * another provider's model if its own could not be used.
 */
export function withChoices({ flags }: Flags, { provider, model, thinking }: Choices): Flags {
  const chosen = {
    ...(provider && model && { '--provider': provider, '--model': model }),
    ...(thinking && { '--thinking': thinking }),
  };
  const kept = flags.filter((word) => !Object.keys(chosen).some((name) => word.startsWith(`${name}=`)));
  return {
    flags: [...kept, ...Object.entries(chosen).map(([name, value]) => `${name}=${value}`)],
    fullAccess: false,
  };
}
