import type { Tab } from '../windows/tabs';

/** A tab that belongs to no workspace. */
export interface StrayTab {
  readonly name: string;
  readonly arrival: Tab['arrival'];
  /** It has had input, has a child process, or lived in an earlier window, where it may have had either. */
  readonly used: boolean;
}

export interface LostTerminals {
  /** The terminals that the dead window had open and that have not come back. */
  readonly lost: readonly { readonly id: string; readonly name: string }[];
  /** It had terminals of no workspace too, which the editor revives just the same. */
  readonly hadOthers: boolean;
}

/**
 * After a crash the editor revives our tabs as bare shells. Of those that stand for the terminals
 * about to open, this closes the ones that are certainly blank and ours, and only offers the rest.
 */
export function planLeftovers<Stray extends StrayTab>(
  strays: readonly Stray[],
  { lost, hadOthers }: LostTerminals,
  opening: readonly string[],
): { close: Stray[]; offer: Stray[] } {
  const unclaimed = new Set(strays.filter(({ arrival }) => arrival !== 'later'));
  const close: Stray[] = [];
  const offer: Stray[] = [];

  // The desktop editor revives a tab under its name.
  const nameless = lost.filter(({ id, name }) => {
    const namesake = [...unclaimed].find((stray) => stray.name === name);
    if (!namesake) return true;
    unclaimed.delete(namesake);
    if (opening.includes(id)) (namesake.used ? offer : close).push(namesake);
    return false;
  });

  // A server revives them all alike, so only their number can identify them.
  const wanted = nameless.filter(({ id }) => opening.includes(id)).length;
  if (wanted === 0) return { close, offer };
  const alike = [...unclaimed].filter(({ arrival }) => arrival === 'at-startup');
  const accountedFor = !hadOthers && alike.length <= nameless.length;
  const blank = accountedFor ? alike.filter(({ used }) => !used).slice(0, wanted) : [];
  const doubtful = blank.length < wanted ? alike.filter((stray) => !blank.includes(stray)) : [];
  return { close: [...close, ...blank], offer: [...offer, ...doubtful] };
}
