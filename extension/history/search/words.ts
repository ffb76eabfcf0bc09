import * as l10n from '@vscode/l10n';
import { MAX_SEARCH_LENGTH } from '../../../shared/inputLimits';
import { needleOf } from '../../../shared/matches';

const QUOTES = /["“”„«»「」]/;
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/u;

/** What is looked for, folded. */
export interface Words {
  /** Each word or quoted phrase, the longest first. All must be found. */
  readonly needles: readonly string[];
  /** All of it as it was typed. Where that is found, it is what a hit shows. */
  readonly whole: string;
}

/** Every needle is a part of what was typed, so a text that holds all of that is always found. */
export function wordsIn(typed: string): Words {
  const whole = needleOf(typed);
  const parts = whole
    .split(QUOTES)
    .flatMap((part, index) => (index % 2 ? part.trim() : part.split(' ').flatMap(unglued)));
  const needles = [...new Set(parts.filter(Boolean))].sort((a, b) => b.length - a.length);
  const [only = whole, second] = needles;
  // Quotes with nothing in them are themselves what is looked for.
  return second ? { needles, whole } : { needles: only ? [only] : [], whole: only };
}

/** The words of a script without spaces. A single sign is found nearly everywhere, so it stays with its neighbour. */
function unglued(run: string): string[] {
  if (!/\P{ASCII}/u.test(run) || !UNSPACED.test(run)) return [run];
  const words: string[] = [];
  for (const { segment } of new Intl.Segmenter('en', { granularity: 'word' }).segment(run)) {
    const last = words.at(-1);
    const standsAlone = last === undefined || (Array.from(last).length > 1 && Array.from(segment).length > 1);
    words.push(standsAlone ? segment : `${words.pop() ?? ''}${segment}`);
  }
  return words;
}

/** Why this cannot be searched for, if it cannot. A file alone is enough. */
export function refusalOf({
  text,
  file,
}: {
  readonly text: string;
  readonly file?: string;
}): string | undefined {
  if (text.length > MAX_SEARCH_LENGTH) {
    return l10n.t('The text to search for can have at most {0} characters.', MAX_SEARCH_LENGTH);
  }
  return needleOf(text) === '' && !file ? l10n.t('The text to search for is blank.') : undefined;
}
