// Where a recorded change lies in a file that others have edited since. Line numbers prove nothing, so a place
// counts only if the lines around it tell it from every look-alike: in the file now, and in the file as it was.
import { EDGE, isSame, isTelling, type Lines } from './lines';

/** How many lines on either side are compared. */
const REACH = 40;
const NO_KEY = -2;

/** How many lines agree above a place, and below it. */
interface Reach {
  readonly above: number;
  readonly below: number;
}

export interface Place extends Reach {
  readonly at: number;
}

/** Some lines, perhaps none, and what was around them. */
export interface Sighting {
  readonly lines: Lines;
  /** Both have the nearest first. */
  readonly above: Lines;
  readonly below: Lines;
  /** Where the whole file was seen. */
  readonly seen?: { readonly at: number; readonly length: number; readonly lookAlikes: readonly Reach[] };
}

/** Of `count` lines in a part of a file. */
export function sightingIn(part: Lines, at: number, count: number): Sighting {
  return {
    lines: part.slice(at, at + count),
    above: part.slice(Math.max(0, at - REACH), at).reverse(),
    below: part.slice(at + count, at + count + REACH),
  };
}

/** The same in a whole file. */
export function sightingInFile(file: Lines, at: number, count: number): Sighting {
  const sighting = sightingIn(file, at, count);
  const lookAlikes = unbeaten(placesOf(sighting, file).filter((place) => place.at !== at));
  return { ...sighting, seen: { at, length: file.length, lookAlikes } };
}

/** Every place that has the lines. Where there are none, every gap that has one of their neighbours. */
export function placesOf(sighting: Sighting, file: Lines): Place[] {
  const { lines, above, below } = sighting;
  const [first, over] = lines[0]
    ? [lines[0].key, NO_KEY]
    : [below[0]?.key ?? NO_KEY, above[0]?.key ?? NO_KEY];
  const places: Place[] = [];
  let previous = EDGE.key;
  for (let at = 1; at + lines.length < file.length; at++) {
    const { key } = file[at] ?? EDGE;
    const place = key === first || previous === over ? placeAt(sighting, file, at) : undefined;
    if (place) places.push(place);
    previous = key;
  }
  return places;
}

export function placeAt({ lines, above, below }: Sighting, file: Lines, at: number): Place | undefined {
  if (!lines.every((line, index) => isSame(line, file[at + index]))) return undefined;
  let [up, down] = [0, 0];
  while (up < above.length && above[up]?.key === file[at - 1 - up]?.key) up++;
  while (down < below.length && below[down]?.key === file[at + lines.length + down]?.key) down++;
  return { at, above: up, below: down };
}

export function isComplete({ above, below }: Sighting, place: Reach): boolean {
  return place.above === above.length && place.below === below.length;
}

export function hasBothNeighbours({ above, below }: Place): boolean {
  return above > 0 && below > 0;
}

/** Undefined unless exactly one place stands out. */
export function locate(sighting: Sighting, file: Lines): Place | undefined {
  const { seen } = sighting;
  // In a file that repeats itself for longer than is compared, nothing tells but that nothing has moved.
  const unmoved = file.length === seen?.length ? placeAt(sighting, file, seen.at) : undefined;
  if (unmoved && isComplete(sighting, unmoved)) return unmoved;
  const places = placesOf(sighting, file);
  const [only, other] = unbeaten(places).filter(
    (place) =>
      places.every((rival) => rival === place || !covers(rival, place)) &&
      !seen?.lookAlikes.some((rival) => covers(rival, place)) &&
      isConvincing(sighting, place),
  );
  return other ? undefined : only;
}

function covers(rival: Reach, place: Reach): boolean {
  return rival.above >= place.above && rival.below >= place.below;
}

/** Those that no other outreaches on both sides, and one of any that are equal. */
function unbeaten(places: readonly Place[]): Place[] {
  let best: Place[] = [];
  for (const place of places) {
    if (!best.some((rival) => covers(rival, place)))
      best = [...best.filter((rival) => !covers(place, rival)), place];
  }
  return best;
}

/** Without the whole file as it was, the lines alone may be a look-alike that was there all along. */
function isConvincing(sighting: Sighting, place: Place): boolean {
  if (isComplete(sighting, place)) return true;
  const around = [...sighting.above.slice(0, place.above), ...sighting.below.slice(0, place.below)];
  const isAnchored = around.some((line) => line === EDGE || isTelling(line));
  return isAnchored || (sighting.seen !== undefined && sighting.lines.some(isTelling));
}
