// An edit's hunks, taken together. One hunk may be a bracket between two blank lines, and fit in many places. All of
// them at their recorded distances seldom fit in more than one.
import type { Hunk } from '../../agents';
import { loosely } from '../../agents/hunks';
import { differences } from '../../system/differences';
import type { Change } from './change';
import { type Alphabet, EDGE, isSame, isTelling, type Line, type Lines, replaceLines } from './lines';
import { sightingIn } from './locate';

/** One side of a hunk, with its context, and its index in the file as recorded. */
interface Part {
  readonly at: number;
  readonly lines: Lines;
}

export interface RecordedChange extends Change {
  /** Its index in a file that has the changes before it. */
  readonly at: number;
  readonly hunk: number;
}

export interface Outline {
  readonly before: readonly Part[];
  readonly after: readonly Part[];
  readonly changes: readonly RecordedChange[];
}

/** For each hunk, how far it lies from where it was recorded. */
export type Fit = readonly number[];

export function outlineOf(hunks: readonly Hunk[], alphabet: Alphabet): Outline {
  const all = hunks.map((hunk, index) => outlineOfHunk(hunk, index, alphabet));
  return {
    before: all.flatMap(({ before }) => before),
    after: all.flatMap(({ after }) => after),
    changes: all.flatMap(({ changes }) => changes),
  };
}

/** Compared afresh, since an agent's diff may scatter one insertion among lines that are alike. */
function outlineOfHunk(
  { lines, guessed, oldAt, newAt, isLast }: Hunk,
  hunk: number,
  alphabet: Alphabet,
): Outline {
  const unsure = new Set(guessed);
  const head = newAt === 0 ? [EDGE] : [];
  const without = (sign: string): Line[] => [
    ...head,
    ...lines.flatMap((text, index) => {
      const line = alphabet.line(text.slice(1));
      return text.startsWith(sign) ? [] : unsure.has(index) ? { ...line, isGuessed: true } : line;
    }),
    ...(isLast ? [EDGE] : []),
  ];
  const [old, now] = [without('+'), without('-')];
  const isChanged = (text: string): boolean => !text.startsWith(' ');
  const lead = head.length + lines.findIndex(isChanged);
  const trail = lines.length - 1 - lines.findLastIndex(isChanged) + (isLast ? 1 : 0);
  const middleOf = (side: Lines): string[] =>
    side.slice(lead, side.length - trail).map(({ text }) => (guessed ? loosely(text) : text));
  const [part, start] = [[...old], 1 - head.length];
  const changes = (lines.some(isChanged) ? differences(middleOf(old), middleOf(now)) : []).map(
    (difference) => {
      const at = lead + difference.newAt;
      const before = sightingIn(part, at, difference.removed);
      replaceLines(part, at, difference.removed, now.slice(at, at + difference.added));
      return { before, after: sightingIn(part, at, difference.added), at: start + newAt + at, hunk };
    },
  );
  return { before: [{ at: start + oldAt, lines: old }], after: [{ at: start + newAt, lines: now }], changes };
}

/** All moved alike, or else each in the only place that it has, since someone has edited between them. */
export function fitsOf(parts: readonly Part[], file: Lines): Fit[] {
  const [first] = parts;
  if (!first) return [];
  const together = shiftsOf(first, file).filter((shift) => parts.every((part) => liesAt(part, file, shift)));
  if (together.length > 0 || parts.length === 1) return together.map((shift) => parts.map(() => shift));
  const fit: number[] = [];
  let end = 0;
  for (const part of parts) {
    const [shift, other] = shiftsOf(part, file);
    if (shift === undefined || other !== undefined || part.at + shift < end) return [];
    fit.push(shift);
    end = part.at + shift + part.lines.length;
  }
  return [fit];
}

/** Of an edit's result. What it wrote at the very end is still there if others have gone on below it. */
export function resultFitsOf({ after, changes }: Outline, file: Lines): Fit[] {
  const fits = fitsOf(after, file);
  const unended = after.map((part) =>
    part.lines.at(-1) === EDGE ? { ...part, lines: part.lines.slice(0, -1) } : part,
  );
  const hasWritten = changes.at(-1)?.after.lines.some(isTelling) === true;
  return fits.length === 0 && hasWritten && liesAsRecorded(unended, file) ? [after.map(() => 0)] : fits;
}

/** Where it was recorded, else in the only place that fits. */
export function likeliestFit(parts: readonly Part[], file: Lines): Fit | undefined {
  if (liesAsRecorded(parts, file)) return parts.map(() => 0);
  const [only, other] = fitsOf(parts, file);
  return other ? undefined : only;
}

export function liesAsRecorded(parts: readonly Part[], file: Lines): boolean {
  return parts.every((part) => liesAt(part, file, 0));
}

export function indexOf({ at, hunk }: RecordedChange, fit: Fit): number {
  return at + (fit[hunk] ?? 0);
}

function shiftsOf(part: Part, file: Lines): number[] {
  const { key } = part.lines[0] ?? EDGE;
  const shifts: number[] = [];
  for (let at = 0; at < file.length; at++)
    if ((file[at] ?? EDGE).key === key && liesAt(part, file, at - part.at)) shifts.push(at - part.at);
  return shifts;
}

function liesAt({ at, lines }: Part, file: Lines, shift: number): boolean {
  return lines.every((line, index) => isSame(line, file[at + shift + index]));
}
