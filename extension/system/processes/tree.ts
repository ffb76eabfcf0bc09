import type { ProcessInfo } from './port';

export type ParentLink = Pick<ProcessInfo, 'pid' | 'parentPid'>;

/** Children first, then their children. The links may come in any order, repeat or form a cycle. */
export function descendantsIn(links: readonly ParentLink[], root: number): number[] {
  const family = new Set([root]);
  // A set's iterator also visits what is added on the way.
  for (const parent of family) {
    for (const link of links) if (link.parentPid === parent) family.add(link.pid);
  }
  return [...family].slice(1);
}
