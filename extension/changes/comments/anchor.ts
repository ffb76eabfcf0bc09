import * as z from 'zod';
import { startOf } from '../../system/text';
import type { Lines } from './port';

const CONTEXT_LINES = 3;
const HEAD_LINES = 12;
const TAIL_LINES = 4;
const LINE_LENGTH = 300;

/** What finds some lines again after their text has been edited, or made anew. */
export const Anchor = z.looseObject({
  first: z.int().positive(),
  last: z.int().positive(),
  /** The lines themselves. Of a long range, its start, and `tail` is its end. */
  head: z.array(z.string()).min(1),
  tail: z.array(z.string()),
  above: z.array(z.string()),
  below: z.array(z.string()),
  /** `head` stood nowhere else in the text, so it needs no neighbours to be recognised. */
  isUnique: z.boolean(),
});
export type Anchor = z.infer<typeof Anchor>;

export interface Found extends Lines {
  /** The lines are no longer there as they were, and this is about where they stood. */
  readonly isChanged: boolean;
}

export function linesOf(text: string): string[] {
  return text.split(/\r\n?|\n/).map((line) => startOf(line, LINE_LENGTH).trimEnd());
}

export function anchorAt(lines: readonly string[], { first, last }: Lines): Anchor {
  const chosen = lines.slice(first - 1, last);
  const isLong = chosen.length > HEAD_LINES + TAIL_LINES;
  const head = isLong ? chosen.slice(0, HEAD_LINES) : chosen;
  return {
    first,
    last,
    head,
    tail: isLong ? chosen.slice(-TAIL_LINES) : [],
    above: lines.slice(Math.max(0, first - 1 - CONTEXT_LINES), first - 1),
    below: lines.slice(last, last + CONTEXT_LINES),
    isUnique: startsOf(head, lines).length === 1,
  };
}

/** Where the lines are now. Among places that fit equally well, the nearest to `near` wins. */
export function findAnchor(anchor: Anchor, lines: readonly string[], near = anchor.first): Found {
  const { head, tail, above, below, isUnique } = anchor;
  const span = anchor.last - anchor.first;
  const tails = tail.length > 0 ? startsOf(tail, lines).map((start) => start + tail.length - 1) : undefined;
  const heads = startsOf(head, lines);

  const places = heads.flatMap((first) => {
    const ends = tails?.filter((end) => end >= first + head.length) ?? [first + span];
    const last = nearestTo(first + span, ends);
    if (last === undefined) return [];
    const fits = [standsAt(above, lines, first - above.length), standsAt(below, lines, last + 1)];
    // Without a neighbour, any closing brace would pass for one that was deleted.
    const hasNeighbour = [above, below].some((context, index) => fits[index] && context.some(Boolean));
    const fit = fits.filter(Boolean).length;
    return hasNeighbour || fit === 2 || (isUnique && heads.length === 1) ? { first, last, fit } : [];
  });
  const [best] = places.sort((a, b) => b.fit - a.fit || Math.abs(a.first - near) - Math.abs(b.first - near));
  if (best) return { first: best.first, last: best.last, isChanged: false };

  const hints = [
    ...(above.some(Boolean) ? startsOf(above, lines).map((start) => start + above.length) : []),
    ...(below.some(Boolean) ? startsOf(below, lines).map((start) => start - 1 - span) : []),
  ];
  const within = (line: number): number => Math.max(1, Math.min(line, lines.length));
  const first = nearestTo(near, hints) ?? near;
  return { first: within(first), last: within(first + span), isChanged: true };
}

/** Indentation does not count, so that code is still found once it has been wrapped in a block. */
function standsAt(wanted: readonly string[], lines: readonly string[], start: number): boolean {
  return wanted.every((line, index) => lines[start - 1 + index]?.trimStart() === line.trimStart());
}

function startsOf(wanted: readonly string[], lines: readonly string[]): number[] {
  return lines.flatMap((_, index) => (standsAt(wanted, lines, index + 1) ? index + 1 : []));
}

function nearestTo(line: number, others: readonly number[]): number | undefined {
  return others.toSorted((a, b) => Math.abs(a - line) - Math.abs(b - line))[0];
}
