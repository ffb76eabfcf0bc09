// Which of a file's edits a commit lacks. No edit tells that by itself, as later ones may have covered or moved it.
import type { Edit } from '../../agents';
import type { Pace } from '../../system/pace';
import type { Change } from './change';
import { countsOf, isTelling, type Line, type Lines } from './lines';
import { hasBothNeighbours, locate } from './locate';
import type { Step } from './steps';
import { takeOut } from './takeOut';

export interface Sides<Each extends Edit> {
  readonly base: Lines | undefined;
  readonly working: Lines | undefined;
  readonly isWanted: (edit: Each) => boolean;
  /** The file has been committed since this edit, which may thus be history. */
  readonly isOld: (edit: Each) => Promise<boolean>;
  /** Some commit of the file has had this text. */
  readonly wasCommitted?: (text: string) => Promise<boolean>;
}

/** Goes back from the working file, edit by edit, to where it is most like the committed one. */
export async function uncommittedAmong<Each extends Edit>(
  steps: readonly Step<Each>[],
  { base, working, isOld, wasCommitted }: Sides<Each>,
  pace: Pace,
): Promise<Step<Each>[]> {
  const pairs = pairsOf(base);
  let nearest = { committed: steps.length, distance: distanceOf(working, pairs), file: working };
  let committed = steps.length;
  const onStep = (file: Lines | undefined): void => {
    const distance = distanceOf(file, pairs);
    committed--;
    if (distance < nearest.distance) nearest = { committed, distance, file: file && [...file] };
  };
  await takeOut(steps, working, pace, { onStep });

  // An earlier edit is missing too if a later turn was committed alone, or if it rewrote someone's uncommitted lines.
  const [there, inBase] = [countsOf(nearest.file ?? []), countsOf(base ?? [])];
  const earlier = steps.slice(0, nearest.committed);
  const [added, removed] = [
    countsOf(earlier.flatMap((step) => linesIn(step, 'after'))),
    countsOf(earlier.flatMap((step) => linesIn(step, 'before'))),
  ];
  const gainOf = ({ key }: Line): number => (added.get(key) ?? 0) - (removed.get(key) ?? 0);
  const isMissing = (step: Step<Each>): boolean =>
    step.kind === 'rough' ||
    (step.kind === 'update' &&
      step.changes.some((change) => has(base, change, 'before') && has(nearest.file, change, 'after'))) ||
    linesIn(step, 'after').some((line) => gainOf(line) > 0 && there.has(line.key) && !inBase.has(line.key)) ||
    linesIn(step, 'before').some((line) => gainOf(line) < 0 && inBase.has(line.key) && !there.has(line.key));
  // Someone has rewritten an insertion. Only the history tells that from one that was committed and reverted.
  const isCovered = async (step: Step<Each>): Promise<boolean> => {
    for (const change of step.kind === 'update' ? step.changes : []) {
      const line = change.after.lines.find((each) => isTelling(each) && !inBase.has(each.key));
      if (!line || !has(base, change, 'before') || has(nearest.file, change, 'before')) continue;
      if ((await wasCommitted?.(line.text.trim())) === false) return true;
    }
    return false;
  };
  const uncommitted: Step<Each>[] = [];
  for (const [index, step] of steps.entries())
    if (index >= nearest.committed || isMissing(step) || !(await isOld(step.edit)) || (await isCovered(step)))
      uncommitted.push(step);
  return uncommitted;
}

/** That side alone, between both of its neighbours. */
function has(file: Lines | undefined, change: Change, side: keyof Change): boolean {
  const isThere = (each: keyof Change): boolean => {
    const place = file && locate(change[each], file);
    return place !== undefined && hasBothNeighbours(place);
  };
  return isThere(side) && !isThere(side === 'after' ? 'before' : 'after');
}

/** Those with words. */
function linesIn(step: Step, side: keyof Change): Lines {
  if (step.kind === 'update') return step.changes.flatMap((change) => change[side].lines.filter(isTelling));
  return (step.kind === 'delete') === (side === 'before') ? step.lines.filter(isTelling) : [];
}

/** Each line with the last line of words above it, so that a move makes a difference. */
function pairsOf(file: Lines = []): Map<number, number> {
  const pairs = new Map<number, number>();
  let above = 0;
  for (const line of file) {
    // The length tells tabs from spaces. A clash of two pairs only blurs a distance.
    const pair = (Math.imul(above, 40_503) + Math.imul(line.text.length, 1_000_003) + line.key) >> 0;
    pairs.set(pair, (pairs.get(pair) ?? 0) + 1);
    if (isTelling(line)) above = line.key;
  }
  return pairs;
}

function distanceOf(file: Lines | undefined, other: ReadonlyMap<number, number>): number {
  const own = pairsOf(file);
  let distance = 0;
  for (const [pair, count] of own) distance += Math.max(0, count - (other.get(pair) ?? 0));
  for (const [pair, count] of other) distance += Math.max(0, count - (own.get(pair) ?? 0));
  return distance;
}
