/** What belongs to the character before it: a mark, or the vowel or end of a decomposed Hangul syllable. */
const CONTINUATION = /[\p{M}\u1160-\u11ff]{0,32}/uy;

/** Every run of white space becomes one space. A lone space is left alone, which is much quicker. */
export function oneLine(text: string): string {
  return text.replace(/[\s\x85]{2,}|[^\S ]|\x85/g, ' ');
}

/** Marks that writers leave out: those of the Latin, Greek and Cyrillic alphabets, Hebrew points and Arabic vowels. */
const ACCENT =
  /[\u0300-\u0337\u0339-\u034e\u0350-\u036f]|[\u1ab0-\u1aff]|[\u1dc0-\u1dff]|[\u0591-\u05bd]|[\u05c1-\u05c2]|[\u064b-\u065f]|\u0670/g;
/** Letters whose accent is no mark of its own. */
const PLAIN: Readonly<Record<string, string>> = { Đ: 'D', Ð: 'D', Ħ: 'H', Ł: 'L', Ø: 'O', Æ: 'AE', Œ: 'OE' };

/**
 * One spelling for texts that differ only in case or accents. Lower case first turns ẞ into ß, which upper
 * case turns into SS; upper case also has only one sigma. Marks that make another letter, as in Thai, stay.
 */
export function fold(text: string): string {
  if (!/\P{ASCII}/u.test(text)) return text.toUpperCase();
  return text
    .normalize('NFD')
    .toLowerCase()
    .toUpperCase()
    .replace(ACCENT, '')
    .replace(/[ĐÐĦŁØÆŒ]/g, (letter) => PLAIN[letter] ?? letter)
    .normalize('NFC');
}

/** The first place from `index` on where a cut splits neither a surrogate pair nor a letter and its marks. */
export function nextBoundary(text: string, index: number): number {
  if (index <= 0) return 0;
  if (index >= text.length) return text.length;
  const insidePair = (text.codePointAt(index - 1) ?? 0) > 0xffff;
  CONTINUATION.lastIndex = insidePair ? index + 1 : index;
  CONTINUATION.test(text);
  return CONTINUATION.lastIndex;
}
