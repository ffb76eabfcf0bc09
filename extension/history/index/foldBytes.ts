import { fold, oneLine } from '../../../shared/fold';

// `oneLine(fold(text))` from UTF-8 to UTF-8, several times as fast, by folding each letter only once.

/** No letter folds to more than this many times its bytes. */
export const MOST_GROWTH = 3;
const SPACE = 0x20;
/** It can join the letter before it, so a text that has one is folded whole. */
const JOINS = /(?!\p{Variation_Selector})[\p{M}\u1160-\u11ff]/u;

/**
 * For each letter of up to three bytes that has been met: the one to three bytes that it folds to, the first
 * lowest. Zero for the others, and for those that are not as simple.
 */
const table = new Int32Array(0x10000);
/** The others. Null for one that joins. */
const letters = new Map<number, Uint8Array | null>();

/** `bytes` are those of `text`. Returns where the folded text ends in `target`. */
export function foldBytes(text: string, bytes: Buffer, target: Buffer, start: number): number {
  let end = start;
  let last = 0;
  for (let at = 0; at < bytes.length;) {
    let code = bytes[at++] ?? 0;
    if (code >= 0x80) {
      const more = code < 0xe0 ? 1 : code < 0xf0 ? 2 : 3;
      code &= 0x3f >> more;
      for (const next = at + more; at < next; at++) code = (code << 6) | ((bytes[at] ?? 0) & 0x3f);
    }
    let packed = code < table.length ? (table[code] ?? 0) : 0;
    if (packed > 0) {
      // Without a branch, since spaces come at random.
      const isRepeated = Number(packed === SPACE) & Number(last === SPACE);
      target[end] = last = packed;
      end += 1 - isRepeated;
      while ((packed >>= 8) > 0) target[end++] = packed;
      continue;
    }
    const folded = letters.get(code) ?? foldLetter(code);
    if (folded === null) return start + target.write(oneLine(fold(text)), start);
    if (folded[0] === SPACE && last === SPACE) continue;
    for (const byte of folded) target[end++] = last = byte;
  }
  return end;
}

function foldLetter(code: number): Uint8Array | null {
  const folded = oneLine(fold(String.fromCodePoint(code)));
  const bytes = JOINS.test(folded) ? null : new TextEncoder().encode(folded);
  letters.set(code, bytes);
  if (bytes && bytes.length <= 3 && code < table.length)
    table[code] = bytes.reduceRight((packed, byte) => (packed << 8) | byte, 0);
  return bytes;
}
