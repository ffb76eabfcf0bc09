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
  const folded = fold(line);
  for (const needle of needles) {
    const start = folded.indexOf(needle);
    const end = nextBoundary(line, start + needle.length);
    // Folding seldom changes a length, and then the place is known at once.
    if (start >= 0 && fold(line.slice(start, end)) === needle) return snippetAround(line, { start, end });
    for (const [span] of matchesIn(line, needle)) if (span) return snippetAround(line, span);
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
