import { type Difference, differences } from '../../system/differences';
import { swapAt } from './change';
import { type Lines, textsOf } from './lines';
import { sightingIn } from './locate';

/**
 * Makes in `target` the changes that lead from `from` to `to`. Undefined where it differs in the same lines.
 * Each line of `to` is an object of its own, which `from` shares where the line is unchanged.
 */
export function merged(target: Lines, from: Lines, to: Lines): Lines | undefined {
  const keysOf = (lines: Lines): string[] => lines.map(({ key }) => String(key));
  const others = differences(keysOf(from), keysOf(target));
  const addedBy = (lines: Lines, { newAt, added }: Difference): string =>
    keysOf(lines.slice(newAt, newAt + added)).join();
  const file = [...target];
  for (const own of changesBetween(from, to).reverse()) {
    const clash = others.find((other) => overlap(own, other));
    const twin = others.find(({ oldAt, removed }) => oldAt === own.oldAt && removed === own.removed);
    if (twin && addedBy(target, twin) === addedBy(to, own)) continue;
    if (clash) return undefined;
    const above = others.findLast(({ oldAt, removed }) => oldAt + removed <= own.oldAt);
    const at = own.oldAt + (above ? above.newAt + above.added - above.oldAt - above.removed : 0);
    const change = {
      before: sightingIn(from, own.oldAt, own.removed),
      after: sightingIn(to, own.newAt, own.added),
    };
    if (!swapAt(change, 'before', at, file)) return undefined;
  }
  return file;
}

/** By the very line objects that both have, since comparing texts could take another's line for one that was moved. */
function changesBetween(from: Lines, to: Lines): Difference[] {
  const places = new Map(to.map((line, at) => [line, at]));
  const changes: Difference[] = [];
  let [oldAt, newAt] = [1, 1];
  for (const [oldEnd, line] of from.entries()) {
    const newEnd = oldEnd > 0 ? places.get(line) : undefined;
    if (newEnd === undefined) continue;
    for (const each of differences(textsOf(from.slice(oldAt, oldEnd)), textsOf(to.slice(newAt, newEnd))))
      changes.push({ ...each, oldAt: oldAt + each.oldAt, newAt: newAt + each.newAt });
    [oldAt, newAt] = [oldEnd + 1, newEnd + 1];
  }
  return changes;
}

/** They have a line in common, or one inserts between lines that the other removes. */
export function overlap(first: Difference, second: Difference): boolean {
  return first.oldAt < second.oldAt + second.removed && second.oldAt < first.oldAt + first.removed;
}
