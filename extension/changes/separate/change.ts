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

/** Undefined if neither stands out. */
export function find(change: Change, file: Lines): Found | undefined {
  const [best, other] = (['after', 'before'] as const)
    .flatMap((side): Found[] => {
      const place = locate(change[side], file);
      return place
        ? [{ side, place, isCertain: hasBothNeighbours(place) || change[side].lines.length > 0 }]
        : [];
    })
    .sort((a, b) => scoreOf(change, b, file) - scoreOf(change, a, file));
  if (!best || mayBeLookAlike(change, best, file)) return undefined;
  return other && hasBothNeighbours(other.place) ? eitherOf(change, best, other) : best;
}

/** Having both neighbours counts most. The spelling decides only where nothing but line ends was changed. */
function scoreOf(change: Change, { side, place, isCertain }: Found, file: Lines): number {
  const { lines } = change[side];
  const standing = hasBothNeighbours(place) ? 2 : isCertain ? 1 : 0;
  const isSpelled = lines.every(({ text }, index) => text === file[place.at + index]?.text);
  return standing * file.length + place.above + place.below + lines.length + (isSpelled ? 0.5 : 0);
}

/** Each side has a place, so one is a look-alike. A gap is sooner that than lines with words are. */
function eitherOf(change: Change, best: Found, other: Found): Found | undefined {
  const isNear =
    Math.abs(best.place.at - other.place.at) <= change.before.lines.length + change.after.lines.length;
  if (isNear && isComplete(change[best.side], best.place)) return best;
  const [filled, second] = [best, other].filter(({ side }) => change[side].lines.length > 0);
  if (filled && !second && change[filled.side].lines.some(isTelling)) return filled;
  return isNear ? best : undefined;
}

/** With only a few lines on record, old text or a gap proves little while most of the other side is in the file. */
function mayBeLookAlike(change: Change, { side }: Found, file: Lines): boolean {
  if (change[side].whole || (side === 'after' && change.after.lines.length > 0)) return false;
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
  const isSafe = isCertain || !hasTraceOf(change[opposite(side)].lines, file, place);
  return isSafe && swapAt(change, side, place.at, file);
}

/** The same, for a side that is known to be there. */
export function swapAt(change: Change, side: keyof Change, at: number, file: Line[]): boolean {
  const old = change[side];
  const lines = spelledAsIn(file, at, old, change[opposite(side)].lines);
  // Only the last line of a file can do without its break.
  const texts = [file[at - 1], ...lines, file[at + old.lines.length]].flatMap((line) =>
    line?.text ? line.text : [],
  );
  if (texts.slice(0, -1).some((text) => !text.endsWith('\n'))) return false;
  replaceLines(file, at, old.lines.length, lines);
  return true;
}

/** Like `swapAt` from before to after, and returns the change as this whole file shows it. */
export function swapAndSight(change: Change, at: number, file: Line[]): Change | undefined {
  const before = sightingInFile(file, at, change.before.lines.length);
  if (!swapAt(change, 'before', at, file)) return undefined;
  return { before, after: sightingInFile(file, at, change.after.lines.length) };
}

/** On the open side of a gap, part of what would go there. */
function hasTraceOf(lines: Lines, file: Lines, { at, above }: Place): boolean {
  const keys = new Set(lines.filter(isTelling).map(({ key }) => key));
  const near = above > 0 ? file.slice(at, at + lines.length) : file.slice(Math.max(0, at - lines.length), at);
  return near.some(({ key }) => keys.has(key));
}
