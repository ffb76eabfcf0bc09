import { fold, nextBoundary, oneLine } from '../../../shared/fold';
import { matchesIn, type Span } from '../../../shared/matches';
import type { Snippet } from '../../../shared/sessions';
import { endOf, shortened } from '../../system/text';

/** Little comes before the match, so that it shows in a narrow view. */
const BEFORE = 32;
const AFTER = 100;

/** The first place where `text` holds the first of the folded `needles` that it has, in its own spelling. */
export function snippetOf(text: string, ...needles: readonly string[]): Snippet | undefined {
  const line = oneLine(text);
  const folded = oneLine(fold(line));
  // Folding seldom changes a length by much, so the match is looked for near its folded place first.
  const drift = Math.abs(folded.length - line.length) + 2;
  for (const needle of needles.filter((each) => folded.includes(each))) {
    const near = folded.indexOf(needle);
    const window = [
      nextBoundary(line, near - drift),
      nextBoundary(line, near + needle.length + drift),
    ] as const;
    for (const [from, to] of [window, [0, line.length] as const])
      for (const [span] of matchesIn(line.slice(from, to), needle))
        if (span) return snippetAround(line, { start: from + span.start, end: from + span.end });
  }
  return undefined;
}

/** With the file's name as the match. */
export function snippetOfPath(path: string): Snippet {
  return snippetAround(path, { start: path.search(/[^\\/]*$/), end: path.length });
}

export function snippetAround(text: string, { start, end }: Span): Snippet {
  return {
    before: endOf(text.slice(0, start).trimStart(), BEFORE),
    match: text.slice(start, end),
    after: shortened(text.slice(end).trimEnd(), AFTER),
  };
}
