import { nextBoundary, oneLine } from '../../../shared/fold';
import { OVERLAP } from '../../../shared/matches';
import { type FoundText, TEXT_KINDS, type TextKind } from '../../agents';
import { foldBytes, MOST_GROWTH } from './foldBytes';

/**
 * How findings are stored. `folded` is searched as bytes, without being decoded: a line for each passage, led by
 * its kind. `texts` has the same passages as they were spelt.
 */
export const SECTIONS = ['folded', 'texts'] as const;
export type Section = (typeof SECTIONS)[number];
export type Sections = Readonly<Record<Section, Buffer>>;

/** Keeps the work on one passage to a few milliseconds, however long the text. */
const PASSAGE_LENGTH = 16_000;
const CHUNK_BYTES = 384 * 1024;
/** UTF-8 has no byte from here on, so no word matches a kind. */
const FIRST_KIND = 0xf8;
/** Before each of `texts`: its position in eight bytes, and its length in four. */
const HEAD_BYTES = 12;
export const NEWLINE = 0x0a;

export function byteOfKind(kind: TextKind): number {
  return FIRST_KIND + TEXT_KINDS.indexOf(kind);
}

let scratch: { readonly folded: Buffer; readonly texts: Buffer } | undefined;

/** At least one. Each is overwritten by the next. */
export function* sectionsOf(found: readonly FoundText[]): Generator<Sections & { isLast: boolean }> {
  const room = CHUNK_BYTES + 4 * (PASSAGE_LENGTH + OVERLAP);
  const { folded, texts } = (scratch ??= {
    folded: Buffer.allocUnsafe(MOST_GROWTH * room),
    texts: Buffer.allocUnsafe(room),
  });
  let [foldedEnd, textsEnd] = [0, 0];
  const filled = (): Sections => ({
    folded: folded.subarray(0, foldedEnd),
    texts: texts.subarray(0, textsEnd),
  });
  for (const { kind, position, text: whole } of found) {
    for (const text of whole.length > PASSAGE_LENGTH ? passagesOf(whole) : [whole]) {
      if (textsEnd > CHUNK_BYTES) {
        yield { ...filled(), isLast: false };
        foldedEnd = textsEnd = 0;
      }
      const start = textsEnd + HEAD_BYTES;
      const end = start + texts.write(text, start);
      texts.writeUInt32LE(end - start, texts.writeDoubleLE(position, textsEnd));
      folded[foldedEnd] = byteOfKind(kind);
      foldedEnd = foldBytes(text, texts.subarray(start, end), folded, foldedEnd + 1);
      folded[foldedEnd++] = NEWLINE;
      textsEnd = end;
    }
  }
  yield { ...filled(), isLast: true };
}

function* passagesOf(whole: string): Generator<string> {
  let overlap = '';
  for (let start = 0; start < whole.length;) {
    const end = nextBoundary(whole, start + PASSAGE_LENGTH);
    const text = oneLine(overlap + whole.slice(start, end));
    yield text;
    overlap = text.slice(nextBoundary(text, text.length - OVERLAP));
    start = end;
  }
}

/** Gives the passage whose line begins at a place in `folded`. Rising places cost one walk in all. */
export function passageReader(folded: Buffer, texts: Buffer): (lineStart: number) => FoundText {
  let [line, at] = [0, 0];
  return (lineStart) => {
    if (lineStart < line) line = at = 0;
    for (; line < lineStart; line = folded.indexOf(NEWLINE, line) + 1)
      at += HEAD_BYTES + texts.readUInt32LE(at + 8);
    return {
      kind: TEXT_KINDS[(folded[lineStart] ?? 0) - FIRST_KIND] ?? 'user',
      position: texts.readDoubleLE(at),
      text: texts.toString('utf8', at + HEAD_BYTES, at + HEAD_BYTES + texts.readUInt32LE(at + 8)),
    };
  };
}
