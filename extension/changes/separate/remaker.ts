import type { Edit } from '../../agents';
import { type Change, find, swap } from './change';
import { countsOf, isTelling, type Line, type Lines, textOf } from './lines';
import { hasBothNeighbours, placesOf } from './locate';
import { isObstacle, type Obstacle, type Outcome } from './takeOut';
import type { Sides } from './uncommitted';

/** Makes again, in the committed file, the edits that cannot be taken out of the working one. */
export class Remaker<Each extends Edit> {
  file: Line[] | undefined;
  /** The lines that the working file has more often than the committed one, apart from standing edits. */
  readonly #pending: Lines;
  readonly #keys: ReadonlySet<number>;
  /** Later edits of lines that were discarded went with them. */
  #wasDiscarded = false;

  constructor(
    private readonly sides: Sides<Each>,
    without: Lines = [],
  ) {
    this.file = sides.base && [...sides.base];
    const [now, committed] = [countsOf(without), countsOf(sides.base ?? [])];
    this.#pending = without.filter(
      (line) => (now.get(line.key) ?? 0) > (committed.get(line.key) ?? 0) && isTelling(line),
    );
    this.#keys = new Set(this.#pending.map(({ key }) => key));
  }

  /** Returns what stands in its way. */
  async take({ step, change, fate }: Outcome<Each>): Promise<Obstacle | undefined> {
    this.#wasDiscarded ||= fate === 'absent';
    if (!isObstacle(fate) || step.kind === 'delete') return undefined;
    if (step.kind === 'add') return this.#add(step.lines);
    const isOld = await this.sides.isOld(step.edit);
    if (step.kind !== 'update') {
      // Its lines may be parts of lines.
      const pending = textOf(this.#pending);
      const isThere = step.lines.some((line) => isTelling(line) && pending.includes(line.text.trim()));
      return isOld && !isThere ? undefined : fate;
    }
    const { working } = this.sides;
    if (!change || !working) return this.#wasDiscarded ? undefined : 'missing';
    const isPending = change.after.lines.some(({ key }) => this.#keys.has(key));
    const found = this.file && find(change, this.file);
    if (found?.side === 'after' && found.isCertain) return undefined;
    const isHistory = (isOld || this.#wasDiscarded) && !isPending;
    // A gap that the commit still has, and the working file has filled, holds a rewritten insertion.
    const isFilled =
      change.after.lines.some(isTelling) &&
      found?.side === 'before' &&
      hasBothNeighbours(found.place) &&
      !placesOf(change.before, working).some(hasBothNeighbours);
    if (isHistory && !isFilled && !change.before.lines.some(isTelling)) return undefined;
    const mayRemake = found?.isCertain && isRewritten(change, working, step.edit.before !== undefined);
    return (this.file && mayRemake && swap(change, found, this.file)) || isHistory ? undefined : 'changed';
  }

  #add(lines: Lines): Obstacle | undefined {
    const isPending = lines.some(({ key }) => this.#keys.has(key));
    // With nothing of it left, it has been committed, or another file has its name.
    if (!isPending) this.#wasDiscarded ||= !this.file;
    else if (this.file) return 'changed';
    else this.file = [...lines];
    return undefined;
  }
}

/** If either side is still there, it was discarded or is not told from a look-alike, which may be what is committed. */
function isRewritten(change: Change, working: Lines, isFileKnown: boolean): boolean {
  const { before, after } = change;
  if (isFileKnown) {
    const found = find(change, working);
    return found?.side !== 'before' || !found.isCertain;
  }
  const isThere = after.lines.some(isTelling) && placesOf(after, working).length > 0;
  return !isThere && !placesOf(before, working).some(hasBothNeighbours);
}
