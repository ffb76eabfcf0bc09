import type { Snippet } from '../../../shared/sessions';
import { fold, nextBoundary } from './fold';

/** Little comes before the match, so that it shows in a narrow view. */
const BEFORE = 30;
const AFTER = 100;

/** The first place where `text` holds the folded `needle`, in its own spelling. */
export function snippetOf(text: string, needle: string): Snippet | undefined {
  const foldedStart = fold(text).indexOf(needle);
  if (foldedStart < 0) return undefined;

  // Folding changes lengths, so a place in the original is found by folding what comes before it.
  const foldedLength = (index: number): number => fold(text.slice(0, nextBoundary(text, index))).length;
  const start = firstIndex(text.length, (index) => foldedLength(index) > foldedStart) - 1;
  const last = firstIndex(text.length, (index) => foldedLength(index) >= foldedStart + needle.length);
  const end = nextBoundary(text, last);

  const from = Math.min(start, nextBoundary(text, start - BEFORE));
  const to = nextBoundary(text, end + AFTER);
  return {
    before: (from > 0 ? '…' : '') + text.slice(from, start).trimStart(),
    match: text.slice(start, end),
    after: text.slice(end, to).trimEnd() + (to < text.length ? '…' : ''),
  };
}

/** Bisects for the first index at which `holds`, which holds from there up to `limit`. */
function firstIndex(limit: number, holds: (index: number) => boolean): number {
  let [low, high] = [0, limit];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (holds(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}
