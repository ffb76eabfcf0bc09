import { isTelling, type Line, type Lines, replaceLines } from './lines';
import { hasBothNeighbours, isComplete, locate, type Place, type Sighting, sightingInFile } from './locate';
import { spelledAsIn } from './spelling';

/** One run of lines that gave way to another. */
export interface Change {
  readonly before: Sighting;
  readonly after: Sighting;
}

/** Which side of a change a file has, and where. */
export interface Found {
  readonly side: keyof Change;
  readonly place: Place;
  /** It has lines, or neighbours on both sides. A gap with one neighbour may as well hold a changed copy. */
  readonly isCertain: boolean;
}

export function find(change: Change, file: Lines): Found | undefined {
  const [best, other] = (['after', 'before'] as const)
    .flatMap((side) => {
      const { lines } = change[side];
      const place = locate(change[side], file);
      if (!place) return [];
      const isEnclosed = hasBothNeighbours(place);
      const isSpelled = lines.every(({ text }, index) => text === file[place.at + index]?.text);
      // Where only line ends were changed, both sides are found and their spelling decides.
      const isCertain = isEnclosed || lines.length > 0;
      const rank = [isEnclosed, isCertain, place.above + place.below + lines.length, isSpelled];
      return { side, place, isCertain, rank: rank.map(Number) };
    })
    .sort((a, b) => b.rank.map((value, index) => value - (a.rank[index] ?? 0)).find(Boolean) ?? 0);
  if (best && mayBeLookAlike(change, best, file)) return undefined;
  if (!best || !other || !hasBothNeighbours(other.place)) return best;
  // Each side has a place, so one is a look-alike. A gap is sooner that than lines with words are.
  const extent = change.before.lines.length + change.after.lines.length;
  const isNear = Math.abs(best.place.at - other.place.at) <= extent;
  if (isNear && isComplete(change[best.side], best.place)) return best;
  const [filled, second] = [best, other].filter(({ side }) => change[side].lines.length > 0);
  if (filled && !second && change[filled.side].lines.some(isTelling)) return filled;
  return isNear ? best : undefined;
}

/** With only a few lines on record, old text or a gap proves little while most of the other side is in the file. */
function mayBeLookAlike(change: Change, { side }: Found, file: Lines): boolean {
  if (change[side].seen || (side === 'after' && change.after.lines.length > 0)) return false;
  const own = new Set(change[side].lines.map(({ key }) => key));
  const others = change[opposite(side)].lines.filter((line) => isTelling(line) && !own.has(line.key));
  const present = new Set(file.map(({ key }) => key));
  return 2 * others.filter(({ key }) => present.has(key)).length > others.length;
}

function opposite(side: keyof Change): keyof Change {
  return side === 'after' ? 'before' : 'after';
}

/** Puts the change's other side in place of the one that was found. False, with nothing done, if that is not safe. */
export function swap(change: Change, { side, place, isCertain }: Found, file: Line[]): boolean {
  const [old, wanted] = [change[side], change[opposite(side)].lines];
  if (!isCertain && hasTraceOf(wanted, file, place)) return false;
  const lines = spelledAsIn(file, place.at, old, wanted);
  if (!lines) return false;
  // Only the last line of a file can do without its break.
  const neighbours = [file[place.at - 1], ...lines, file[place.at + old.lines.length]];
  const said = neighbours.flatMap((line) => (line?.text ? line.text : []));
  if (said.slice(0, -1).some((text) => !text.endsWith('\n'))) return false;
  replaceLines(file, place.at, old.lines.length, lines);
  return true;
}

/** Like `swap`, and returns the change as this file shows it. */
export function swapAndSight(change: Change, found: Found, file: Line[]): Change | undefined {
  const { side, place } = found;
  const was = sightingInFile(file, place.at, change[side].lines.length);
  if (!swap(change, found, file)) return undefined;
  const now = sightingInFile(file, place.at, change[opposite(side)].lines.length);
  return side === 'after' ? { after: was, before: now } : { before: was, after: now };
}

/** On the open side of a gap, part of what would go there. */
function hasTraceOf(lines: Lines, file: Lines, { at, above }: Place): boolean {
  const keys = new Set(lines.filter(isTelling).map(({ key }) => key));
  const near = above > 0 ? file.slice(at, at + lines.length) : file.slice(Math.max(0, at - lines.length), at);
  return near.some(({ key }) => keys.has(key));
}
