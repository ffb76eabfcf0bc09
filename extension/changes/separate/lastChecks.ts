// Moved lines and look-alikes can be read in more than one way, so what a commit would hold is checked once more.
import type { Edit } from '../../agents';
import { differences } from '../../system/differences';
import type { Change } from './change';
import { countsOf, isTelling, type Lines, textsOf } from './lines';
import type { Outcome } from './takeOut';

type Outcomes = readonly Outcome<Edit>[];

/** A line that the commit had once is doubled or lost while the working file has it, or stays though it was removed. */
export function isGarbled(result: Lines, base: Lines, working: Lines, outcomes: Outcomes): boolean {
  const [now, had, actual] = [countsOf(result), countsOf(base), countsOf(working)];
  const removed = keysOf(outcomes, 'before');
  return base.some((line) => {
    const [is = 0, should = 0] = [now.get(line.key), actual.get(line.key)];
    const isKnown = should === 1 || (should === 0 && removed.has(line.key));
    return had.get(line.key) === 1 && isKnown && is !== should && isTelling(line);
  });
}

/** Past an edit that would not come out, earlier ones can be misjudged. What stays uncommitted must be another's. */
export function leavesOwnWork(result: Lines, working: Lines, outcomes: Outcomes): boolean {
  const [added, removed] = [keysOf(outcomes, 'after'), keysOf(outcomes, 'before')];
  const areAll = (keys: ReadonlySet<number>, lines: Lines): boolean =>
    lines.some(isTelling) && lines.every((line) => keys.has(line.key) || !isTelling(line));
  return differences(textsOf(result), textsOf(working)).some(
    (left) =>
      areAll(added, working.slice(left.newAt, left.newAt + left.added)) ||
      areAll(removed, result.slice(left.oldAt, left.oldAt + left.removed)),
  );
}

function keysOf(outcomes: Outcomes, side: keyof Change): Set<number> {
  return new Set(outcomes.flatMap(({ change }) => change?.[side].lines.map(({ key }) => key) ?? []));
}
