import { crc32 } from 'node:zlib';

// A line of JSON can hold an image or a log of many megabytes. Decoded and parsed whole, it takes six times its
// size. So its long strings are set aside as bytes, and each becomes text only if something reads it.

export const LONG_BYTES = 256 * 1024;
const [QUOTE, BACKSLASH, LETTER_U] = [0x22, 0x5c, 0x75];
const ESCAPED: Readonly<Record<number, number>> = { 0x62: 8, 0x66: 12, 0x6e: 10, 0x72: 13, 0x74: 9 };
/** No transcript can guess it, so none can pass for a stand-in. */
const TAG = `#${Math.random().toString(36).slice(2)}#`;

export interface Outline {
  /** The line, with a stand-in for each long string that begins as the string does. */
  readonly bytes: Buffer;
  readonly longStrings: readonly (() => string)[];
}

/** With `mayOverwrite`, reading a string spoils `line`, which spares a copy. */
export function outlineOf(line: Buffer, mayOverwrite: boolean): Outline {
  const kept: Buffer[] = [];
  const longStrings: (() => string)[] = [];
  let keptUpTo = 0;
  for (let start = line.indexOf(QUOTE) + 1; start > 0;) {
    const end = closingQuote(line, start);
    if (end < 0) break;
    if (end - start >= LONG_BYTES) {
      const spelt = line.subarray(start, end);
      const lead = /^[ !#-[\]-~]*/.exec(spelt.toString('latin1', 0, 40))?.[0] ?? '';
      kept.push(line.subarray(keptUpTo, start), Buffer.from(`${lead}${TAG}${longStrings.length}`));
      let text: string | undefined;
      longStrings.push(() => (text ??= decode(spelt, mayOverwrite)));
      keptUpTo = end;
    }
    start = line.indexOf(QUOTE, end + 1) + 1;
  }
  return { bytes: keptUpTo === 0 ? line : Buffer.concat([...kept, line.subarray(keptUpTo)]), longStrings };
}

/** Makes each stand-in in `json` a getter of its string. */
export function withLongStrings(json: unknown, { longStrings }: Pick<Outline, 'longStrings'>): unknown {
  for (const waiting = [json]; longStrings.length > 0 && waiting.length > 0;) {
    const holder = waiting.pop();
    if (typeof holder !== 'object' || holder === null) continue;
    for (const [key, value] of Object.entries(holder)) {
      const get = typeof value === 'string' ? longStrings[Number(value.split(TAG)[1])] : undefined;
      if (get) Object.defineProperty(holder, key, { get });
      else waiting.push(value);
    }
  }
  return json;
}

function closingQuote(line: Buffer, start: number): number {
  for (let end = line.indexOf(QUOTE, start); ; end = line.indexOf(QUOTE, end + 1)) {
    let before = end - 1;
    while (line[before] === BACKSLASH) before--;
    if (end < 0 || (end - before) % 2 === 1) return end;
  }
}

/** One record is read for its title, its tokens and its text. Each copy would wait for the garbage collector. */
let lastDecoded: WeakRef<{ readonly key: string; readonly text: string }> | undefined;

function decode(spelt: Buffer, mayOverwrite: boolean): string {
  const key = `${spelt.length} ${crc32(spelt)}`;
  const last = lastDecoded?.deref();
  if (last?.key === key) return last.text;
  const text = unescaped(mayOverwrite ? spelt : Buffer.from(spelt)).toString();
  lastDecoded = new WeakRef({ key, text });
  return text;
}

/** In place: no escape is shorter than what it stands for. */
function unescaped(bytes: Buffer): Buffer {
  let written = bytes.indexOf(BACKSLASH);
  if (written < 0) return bytes;
  for (let read = written; read < bytes.length;) {
    const byte = bytes[read] ?? 0;
    const next = bytes[read + 1] ?? 0;
    if (byte !== BACKSLASH || next !== LETTER_U) {
      bytes[written++] = byte === BACKSLASH ? (ESCAPED[next] ?? next) : byte;
      read += byte === BACKSLASH ? 2 : 1;
      continue;
    }
    const unitAt = (at: number): string =>
      String.fromCharCode(Number.parseInt(bytes.toString('latin1', at + 2, at + 6), 16));
    const isPair =
      /[\ud800-\udbff]/.test(unitAt(read)) && bytes[read + 6] === BACKSLASH && bytes[read + 7] === LETTER_U;
    const pair = isPair ? unitAt(read) + unitAt(read + 6) : '';
    const text = pair && !/\p{Cs}/u.test(pair) ? pair : unitAt(read);
    read += 6 * text.length;
    written += bytes.write(text, written);
  }
  return bytes.subarray(0, written);
}
