// What a committed file comes to with one session's edits, and nothing else of the working file.
import type { Edit } from '../../agents';
import type { Pace } from '../../system/pace';
import { type Change, find, swap } from './change';
import { isTelling, type Line, type Lines, textOf } from './lines';
import { hasBothNeighbours, placesOf } from './locate';
import type { Step } from './steps';
import { type Obstacle, type Outcome, takeOut } from './takeOut';

export interface PutIn<Each extends Edit> {
  readonly file: Lines | undefined;
  /** The first that stood in the way. */
  readonly refused?: { readonly edit: Each; readonly obstacle: Obstacle };
}

export interface Sides<Each extends Edit> {
  readonly base: Lines | undefined;
  readonly working: Lines | undefined;
  readonly isWanted: (edit: Each) => boolean;
  /** The file has been committed since this edit, which may thus be history. */
  readonly isOld: (edit: Each) => boolean;
}

export async function putIn<Each extends Edit>(
  steps: readonly Step<Each>[],
  { base, working, isWanted, isOld }: Sides<Each>,
  pace: Pace,
): Promise<PutIn<Each>> {
  if ((base && textOf(base)) === (working && textOf(working))) return { file: base };
  const inBase = (await takeOut(steps, base, pace, { isCautious: true })).outcomes;
  const inWorking = (await takeOut(steps, working, pace, { sights: true })).outcomes;
  const uncommitted = keysBeyond(working ?? [], base ?? []);
  const isPending = (lines: Lines): boolean =>
    lines.some((line) => uncommitted.has(line.key) && isTelling(line));
  let file: Line[] | undefined = base && [...base];
  let wasReverted = false;

  /** Returns what stands in its way. */
  const take = ({ step, change, fate, seen }: Outcome<Each>): Obstacle | undefined => {
    if (step.kind === 'rough') {
      // Its lines may be parts of lines.
      const pending = textOf(working?.filter(({ key }) => uncommitted.has(key)) ?? []);
      const isThere = step.added.some((line) => isTelling(line) && pending.includes(line.text.trim()));
      return isOld(step.edit) && !isThere ? undefined : 'unrecorded';
    }
    if (step.kind !== 'update') {
      const isAdded = step.kind === 'add';
      if (fate === 'out' || (isAdded && !file)) file = isAdded ? [...step.file] : undefined;
      // Otherwise the file has been committed, or made again, with other changes.
      else if (isAdded && isPending(step.file)) return 'changed';
      return undefined;
    }
    if (!change || !working) return 'missing';
    if (
      file &&
      seen &&
      (apply(seen, file, true) || (step.edit.before !== undefined && apply(change, file, true)))
    )
      return undefined;
    if (seen) return 'uncommitted';
    // Someone has rewritten it in the working file, and the commit gets it as it was written.
    if (
      file &&
      (step.edit.before !== undefined || isRewritten(change, working)) &&
      apply(change, file, false)
    )
      return undefined;
    const isHistory = (wasReverted || isOld(step.edit)) && !isPending(change.after.lines);
    return isHistory ? undefined : 'changed';
  };

  for (const [index, outcome] of inWorking.entries()) {
    await pace();
    const { edit } = outcome.step;
    wasReverted ||= outcome.fate === 'absent';
    if (!isWanted(edit) || outcome.fate === 'absent') continue;
    // With the earlier changes in, the file tells best. It cannot tell of a change that later ones have covered.
    const found = file && outcome.change && find(outcome.seen ?? outcome.change, file);
    const isIn =
      found && hasBothNeighbours(found.place) ? found.side === 'after' : inBase[index]?.fate === 'out';
    if (isIn) continue;
    const obstacle = take(outcome);
    if (obstacle) return { file: base, refused: { edit, obstacle } };
  }
  return { file };
}

/** If either side is still there, the change could not be told from a look-alike, which may be what is committed. */
function isRewritten({ before, after }: Change, working: Lines): boolean {
  const isThere = after.lines.some(isTelling) && placesOf(after, working).length > 0;
  return !isThere && !placesOf(before, working).some(hasBothNeighbours);
}

function apply(change: Change, file: Line[], isStanding: boolean): boolean {
  const found = find(change, file);
  return found?.side === 'before' && (found.isCertain || isStanding) && swap(change, found, file);
}

/** The lines that one file has more often than another. */
function keysBeyond(file: Lines, other: Lines): Set<number> {
  const counts = new Map<number, number>();
  for (const { key } of file) counts.set(key, (counts.get(key) ?? 0) + 1);
  for (const { key } of other) counts.set(key, (counts.get(key) ?? 0) - 1);
  return new Set([...counts].flatMap(([key, count]) => (count > 0 ? key : [])));
}
