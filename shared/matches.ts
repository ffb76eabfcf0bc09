// The host counts matches and a page paints them, so both find them here.
import { fold, nextBoundary, oneLine } from './fold';
import { MAX_SEARCH_LENGTH } from './inputLimits';

/** Offsets in a text as it is spelt. */
export interface Span {
  readonly start: number;
  readonly end: number;
}

/** Keeps the work of one step to a few milliseconds. */
const STEP_LENGTH = 16_000;
/** Holds any match: one character that is searched for may be spelt with as many as four. */
export const OVERLAP = 4 * MAX_SEARCH_LENGTH + 100;
/** A page does not show these signs of emphasis and code, so they must not keep words apart. */
const MARKUP = /[*`]/g;
const SPACE = /[\s\x85]/;

/** What is looked for when `words` are typed. Empty if there is nothing to look for. */
export function needleOf(words: string): string {
  return oneLine(fold(words)).trim();
}

/** The matches of a needle that do not overlap, a step's worth at a time, so that a caller can pause between. */
export function* matchesIn(text: string, needle: string, isMarkdown = false): Generator<Span[]> {
  const bare = isMarkdown ? oneLine(needle.replace(MARKUP, '')).trim() : '';
  const wanted = bare || needle;
  if (wanted === '') return;
  for (let from = 0; from < text.length;) {
    const to = nextBoundary(text, from + STEP_LENGTH);
    const piece = text.slice(from, nextBoundary(text, to + OVERLAP));
    const holds = oneLine(fold(bare ? piece.replace(MARKUP, '') : piece)).includes(wanted);
    const spans = (holds ? spansIn(piece, wanted, bare !== '') : [])
      .map(({ start, end }) => ({ start: from + start, end: from + end }))
      .filter(({ start }) => start < to);
    yield spans;
    from = Math.max(to, spans.at(-1)?.end ?? 0);
  }
}

/** Folding changes lengths, so each letter is folded alone, and remembers where it stood. */
function spansIn(text: string, needle: string, skipsMarkup: boolean): Span[] {
  const letters: Span[] = [];
  const pieces: string[] = [];
  const known = new Map<string, string>();
  for (let start = 0, end; start < text.length; start = end) {
    end = nextBoundary(text, start + 1);
    const letter = text.slice(start, end);
    let piece = known.get(letter);
    if (piece === undefined) {
      piece = fold((skipsMarkup ? letter.replace(MARKUP, '') : letter).replace(SPACE, ' '));
      known.set(letter, piece);
    }
    if (piece.startsWith(' ') && pieces.at(-1) === ' ') piece = piece.slice(1);
    if (piece !== '') pieces.push(piece);
    for (let count = piece.length; count > 0; count--) letters.push({ start, end });
  }

  const folded = pieces.join('');
  const spans: Span[] = [];
  for (let at = folded.indexOf(needle); at >= 0; at = folded.indexOf(needle, at + needle.length)) {
    const [start = 0, end = 0] = [letters[at]?.start, letters[at + needle.length - 1]?.end];
    // One letter can fold to two, as ß does.
    if (start >= (spans.at(-1)?.end ?? 0)) spans.push({ start, end });
  }
  return spans;
}
