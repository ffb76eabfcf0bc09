import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { crc32 } from 'node:zlib';
import { type Block, endOfBlock, endsLine, isCompressed, jsonIn, linesIn, readBlocks } from '../system/lines';
import { asCount, asFields, type Fields } from './fields';
import type { Bookmark, Findings, FoundText, TextKind, Usage } from './findings';
import type { Segment } from './logs';

// The one pass over a log of JSON lines, and how it tells a log that has grown from one that was rewritten.

/** How much is found, or else read, before it is handed on and can be stored. */
const MOST_CHARACTERS = 200_000;
const MOST_BYTES = 16 * 1024 * 1024;
const SAMPLE_BYTES = 2048;
const MOST_REMEMBERED = 1000;

/** An agent's part of the pass. It takes every line in turn. */
export interface Sifter {
  take(line: Block, position: number, found: Found): void;
  /** What it must know of the lines so far to go on after them. */
  readonly memory: Fields;
}

export class Found {
  texts: FoundText[] = [];
  usage: Usage[] = [];
  #characters = 0;
  readonly #known = new Set<string>();

  get isEnough(): boolean {
    return this.#characters > MOST_CHARACTERS;
  }

  add(kind: TextKind, position: number, text: string | undefined): void {
    if (!text) return;
    this.texts.push({ kind, position, text });
    this.#characters += text.length + 20;
  }

  /** For what repeats often, and is worth finding once. */
  addNew(kind: TextKind, position: number, text: string | undefined): void {
    if (!text || this.#known.has(kind + text)) return;
    if (this.#known.size === MOST_REMEMBERED) this.#known.clear();
    if (text.length < 1000) this.#known.add(kind + text);
    this.add(kind, position, text);
  }

  addUsage(usage: Usage): void {
    if (this.usage.at(-1)?.id === usage.id) this.usage.pop();
    this.usage.push(usage);
  }

  takeAll(): Pick<Findings, 'texts' | 'usage'> {
    const { texts, usage } = this;
    [this.texts, this.usage, this.#characters] = [[], [], 0];
    return { texts, usage };
  }
}

/** `basis` is whatever else the reading depends on. A pass starts over when that differs. */
export async function* siftLog(
  segments: readonly Segment[],
  basis: string,
  given: Bookmark | undefined,
  makeSifter: (memory: Fields) => Sifter,
): AsyncGenerator<Findings> {
  const own = segments.at(-1);
  if (!own) return;
  const descriptor = openSync(own.file, 'r');
  try {
    const { ino, size, mtimeMs } = fstatSync(descriptor);
    const identity = `${ino} ${basis}`;
    const sampleAt = (position: number): number => sampleOf(descriptor, position - own.start);
    // Compressed bytes tell nothing of a position. A file that has changed without growing was edited.
    const hasGrown = size > asCount(given?.size) && !isCompressed(own.file);
    const goesOn =
      given?.identity === identity &&
      (hasGrown || (given.size === size && given.mtimeMs === mtimeMs)) &&
      given.sample === sampleAt(asCount(given.position));

    let position = goesOn ? asCount(given.position) : 0;
    const sifter = makeSifter(goesOn ? asFields(given.memory) : {});
    const found = new Found();
    let handedOn = position;
    const findings = (): Findings => {
      handedOn = position;
      const bookmark = {
        identity,
        size,
        mtimeMs,
        position,
        sample: sampleAt(position),
        memory: sifter.memory,
      };
      return { ...found.takeAll(), bookmark };
    };
    yield { ...findings(), startsOver: !goesOn };

    for (const { file, start, length } of segments) {
      const range = { start: Math.max(0, position - start), end: length, outlined: true };
      for await (const block of readBlocks(file, range)) {
        for (const line of block.tooLong ? [block] : linesIn(block)) {
          // A torn line waits for its end. A last line that lacks only its line break does not.
          if (!line.tooLong && !endsLine(line) && jsonIn(line) === undefined) break;
          if (!line.tooLong) sifter.take(line, start + line.offset, found);
          position = start + endOfBlock(line);
        }
        if (found.isEnough || position - handedOn > MOST_BYTES) yield findings();
      }
    }
    yield { ...findings(), isLast: true };
  } finally {
    closeSync(descriptor);
  }
}

const sampleBuffer = Buffer.alloc(SAMPLE_BYTES);

/** Of the two ends of what has been read. An edit between them that changes its length moves the second. */
function sampleOf(descriptor: number, end: number): number {
  if (end <= 0) return 0;
  const length = Math.min(end, SAMPLE_BYTES);
  const at = (start: number): Buffer =>
    sampleBuffer.subarray(0, readSync(descriptor, sampleBuffer, 0, length, start));
  const first = crc32(at(0));
  return crc32(at(end - length), first);
}
