import type { Edit } from '../../agents';
import type { Pace } from '../../system/pace';
import { type Change, find, swap, swapAt } from './change';
import { countsOf, isSame, isTelling, type Line, type Lines } from './lines';
import { isComplete, type Place } from './locate';
import { indexOf, resultFitsOf } from './outline';
import type { Step, Update } from './steps';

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
  readonly fate: Fate;
  /** Of an update. */
  readonly change?: Change;
  /** The index at which a change came out. */
  readonly at?: number;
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
  /** Is shown the file after each step, and must not keep it. */
  readonly onStep?: (file: Lines | undefined) => void;
}

type Result = Omit<Outcome<Edit>, 'step'>;

/** Takes all that it can out of a file, the newest first. */
export async function takeOut<Each extends Edit>(
  steps: readonly Step<Each>[],
  given: Lines | undefined,
  pace: Pace,
  { isCautious = false, onStep }: Manner = {},
): Promise<TakenOut<Each>> {
  let file: Line[] | undefined = given && [...given];
  const outcomes: Outcome<Each>[] = [];
  for (const step of steps.toReversed()) {
    await pace();
    if (step.kind === 'update') {
      const [only, other] = file && step.outline ? resultFitsOf(step.outline, file) : [];
      const places =
        only && !other ? step.outline?.changes.map((change) => indexOf(change, only)) : undefined;
      for (const result of takeOutChanges(step, places, file, isCautious)) outcomes.push({ step, ...result });
    } else {
      const fate = step.kind === 'rough' ? 'unrecorded' : fateOfFile(step.kind, step.lines, file);
      outcomes.push({ step, fate });
      if (fate === 'out') file = step.kind === 'add' ? undefined : [...step.lines];
    }
    onStep?.(file);
  }
  return { file, outcomes: doubtingMoves(outcomes.reverse()) };
}

/** At their `places` if the edit is there as a whole, and else each wherever it is found. */
function takeOutChanges(
  { changes }: Update,
  places: readonly number[] | undefined,
  file: Line[] | undefined,
  isCautious: boolean,
): Result[] {
  return [...changes.entries()].reverse().map(([index, change]): Result => {
    if (!file) return { change, fate: 'missing' };
    const at = places?.[index];
    if (at !== undefined)
      return swapAt(change, 'after', at, file) ? { change, fate: 'out', at } : { change, fate: 'changed' };
    const found = find(change, file);
    if (found?.side === 'before')
      return {
        change,
        fate: found.isCertain && !isElsewhere(change, found.place, file) ? 'absent' : 'changed',
      };
    const isOut = found && (found.isCertain || !isCautious) && swap(change, found, file);
    return isOut ? { change, fate: 'out', at: found.place.at } : { change, fate: 'changed' };
  });
}

/** What it wrote is somewhere in the file, and need not be a look-alike. */
function isElsewhere({ before, after }: Change, place: Place, file: Lines): boolean {
  if (after.whole?.lookAlikes.length && isComplete(before, place)) return false;
  const [present, words] = [countsOf(file), after.lines.filter(isTelling)];
  return words.length > 0 && words.every(({ key }) => present.has(key));
}

/** Lines that were moved can pass for lines that were never removed, and would then be lost at both places. */
function doubtingMoves<Each extends Edit>(outcomes: readonly Outcome<Each>[]): Outcome<Each>[] {
  const writers = new Map<number, Step<Each>>();
  for (const { step, change, fate } of outcomes)
    for (const { key } of fate === 'out' ? (change?.after.lines ?? []) : []) writers.set(key, step);
  return outcomes.map((outcome) => {
    const { step, change, fate } = outcome;
    const isMoved = (line: Line): boolean =>
      isTelling(line) &&
      writers.has(line.key) &&
      (writers.get(line.key) === step || change?.after.lines.length === 0);
    return fate === 'absent' && change?.before.lines.some(isMoved)
      ? { ...outcome, fate: 'changed' }
      : outcome;
  });
}

function fateOfFile(kind: 'add' | 'delete', lines: Lines, file: Lines | undefined): Fate {
  if (!file) return kind === 'add' ? 'absent' : 'out';
  const isEqual = file.length === lines.length && lines.every((line, index) => isSame(line, file[index]));
  if (kind === 'add') return isEqual ? 'out' : 'changed';
  return isEqual ? 'absent' : 'inTheWay';
}

export function isObstacle(fate: Fate): fate is Obstacle {
  return fate !== 'out' && fate !== 'absent';
}
