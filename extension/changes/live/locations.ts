import { dirname } from 'node:path';
import { type Checkout, findCheckout } from '../../system/git';
import { realFile } from '../../system/paths';

/** Where a path that an agent has recorded leads. */
export interface Location {
  /** Without links. */
  readonly path: string;
  readonly checkout?: Checkout;
}

/** Makes a finder for one batch of paths, which asks once of each folder. It takes no process and never rejects. */
export function locator(): (recorded: string) => Promise<Location> {
  const checkouts = new Map<string, Checkout | undefined>();
  return async (recorded) => {
    const path = await realFile(recorded);
    const folder = dirname(path);
    if (!checkouts.has(folder)) checkouts.set(folder, await findCheckout(folder).catch(() => undefined));
    return { path, checkout: checkouts.get(folder) };
  };
}
