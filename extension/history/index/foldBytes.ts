import { fold, oneLine } from '../../../shared/fold';

// `oneLine(fold(text))` from UTF-8 to UTF-8, several times as fast, by folding each letter only once.

/** No letter folds to more than this many times its bytes. */
export const MOST_GROWTH = 3;
const SPACE = 0x20;
/** It can join the letter before it, so a text that has one is folded whole. */
const JOINS = /(?!\p{Variation_Selector})[\p{M}\u1160-\u11ff]/u;

const ASCII = Uint8Array.from({ length: 128 }, (_, code) =>
  oneLine(fold(String.fromCharCode(code))).charCodeAt(0),
);
const letters = new Map<number, Uint8Array | null>();

/** `bytes` are those of `text`. Returns where the folded text ends in `target`. */
export function foldBytes(text: string, bytes: Buffer, target: Buffer, start: number): number {
  let end = start;
  let last = 0;
  for (let at = 0; at < bytes.length;) {
    const lead = bytes[at] ?? 0;
    if (lead < 0x80) {
      const byte = ASCII[lead] ?? 0;
      if (byte !== SPACE || last !== SPACE) target[end++] = last = byte;
      at++;
      continue;
    }
    const length = lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
    let code = lead & (0x7f >> length);
    for (const next = at++ + length; at < next; at++) code = (code << 6) | ((bytes[at] ?? 0) & 0x3f);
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
  return bytes;
}
