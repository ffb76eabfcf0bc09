import type { Presence } from '../windows/presence';

/** The window whose terminal this was typed in, and then the others, the one that changed last first. */
export function windowsByNearness(ancestors: readonly number[], living: readonly Presence[]): Presence[] {
  const windows = living.filter(
    ({ socket, background, elsewhere }) => socket !== undefined && !background && elsewhere === undefined,
  );
  const hasUs = ({ terminals, otherShells }: Presence): boolean =>
    [...terminals.flatMap(({ shell, holder }) => [shell ?? [], holder ?? []].flat()), ...otherShells].some(
      ({ pid }) => ancestors.includes(pid),
    );
  return windows.toSorted((a, b) => Number(hasUs(b)) - Number(hasUs(a)));
}
