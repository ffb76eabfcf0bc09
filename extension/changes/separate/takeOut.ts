import type { Edit } from '../../agents';
import type { Pace } from '../../system/pace';
import { type Change, find, swap, swapAndSight } from './change';
import { isSame, type Line, type Lines } from './lines';
import type { Step } from './steps';

/** Why an edit cannot be separated from the rest of a file. */
export type Obstacle =
  /** Its lines have been changed since, or cannot be told from others like them. */
  | 'changed'
  /** The record does not say exactly what it changed. */
  | 'unrecorded'
  | 'missing'
  | 'inTheWay'
  /** It builds on lines, or on a file, that someone else has not committed. */
  | 'uncommitted';

/** `out` was there and has been taken out. `absent` was not there: the file had what it replaced. */
export type Fate = 'out' | 'absent' | Obstacle;

export interface Outcome<Each extends Edit> {
  readonly step: Step<Each>;
  /** Of an update. */
  readonly change?: Change;
  readonly fate: Fate;
  /** With `sights`, once it is out: the change as this file had it. */
  readonly seen?: Change;
}

export interface TakenOut<Each extends Edit> {
  /** Undefined if there is no file without them. */
  readonly file: Lines | undefined;
  /** Oldest first: one for each change of an update, and one for any other step. */
  readonly outcomes: readonly Outcome<Each>[];
}

interface Manner {
  /** A removal counts as being there only if the lines on both sides of it have met. */
  readonly isCautious?: boolean;
  /** Gives `Outcome.seen`, which costs two more passes over the file for each change. */
  readonly sights?: boolean;
}

/** Takes all that it can out of a file, the newest first. */
export async function takeOut<Each extends Edit>(
  steps: readonly Step<Each>[],
  given: Lines | undefined,
  pace: Pace,
  { isCautious, sights }: Manner = {},
): Promise<TakenOut<Each>> {
  let file: Line[] | undefined = given && [...given];
  const outcomes: Outcome<Each>[] = [];
  for (const step of steps.toReversed()) {
    if (step.kind === 'rough') outcomes.push({ step, fate: 'unrecorded' });
    else if (step.kind === 'update') {
      for (const change of step.changes.toReversed()) {
        await pace();
        const found = file && find(change, file);
        const isThere = found?.side === 'after' && (found.isCertain || !isCautious);
        const seen = file && isThere && sights ? swapAndSight(change, found, file) : undefined;
        const isOut = sights ? seen !== undefined : file && isThere && swap(change, found, file);
        const isAbsent = found?.side === 'before' && found.isCertain;
        outcomes.push({
          step,
          change,
          seen,
          fate: isOut ? 'out' : isAbsent ? 'absent' : file ? 'changed' : 'missing',
        });
      }
    } else {
      const isEqual =
        file?.length === step.file.length && step.file.every((line, index) => isSame(line, file?.[index]));
      const fates: readonly Fate[] =
        step.kind === 'add' ? ['absent', 'out', 'changed'] : ['out', 'absent', 'inTheWay'];
      const fate = fates[file ? (isEqual ? 1 : 2) : 0] ?? 'changed';
      outcomes.push({ step, fate });
      if (fate === 'out') file = step.kind === 'add' ? undefined : [...step.file];
    }
  }
  return { file, outcomes: outcomes.reverse() };
}

export function isObstacle(fate: Fate): fate is Obstacle {
  return fate !== 'out' && fate !== 'absent';
}
