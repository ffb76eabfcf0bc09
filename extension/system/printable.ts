/** Control characters could drive a terminal, and these marks could reorder what stands beside them. */
const UNPRINTABLE = /[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu;

/** For a terminal or a log: one line, with nothing in it but text. */
export function printable(text: string): string {
  return text.replace(UNPRINTABLE, (character) => (/\s/.test(character) ? ' ' : '\ufffd'));
}
