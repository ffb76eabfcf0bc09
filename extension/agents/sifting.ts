import { type Block, endOfBlock, endsLine, jsonIn, linesIn, readBlocks } from '../system/lines';
import { asCount, asFields, type Fields } from './fields';
import type { Bookmark, Findings, FoundText, FoundTexts, Pass, TextKind } from './findings';
import { GrowingFile, hasOnlyGrown } from './growingFile';
import type { Segment } from './logs';

// A pass over a log of JSON lines.

/** How much is found, or else read, before it is handed on and can be stored. */
const MOST_CHARACTERS = 200_000;
const MOST_BYTES = 16 * 1024 * 1024;
const MOST_REMEMBERED = 1000;

/** An agent's part of the pass. It takes every line in turn. */
export interface Sifter<Into = Found> {
  take(line: Block, position: number, found: Into): void;
  /** What it must know of the lines so far to go on after them. */
  readonly memory: Fields;
}

interface Gathering<Part> {
  readonly isEnough: boolean;
  takeAll(): Part;
}

export class Found {
  texts: FoundText[] = [];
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

  takeAll(): FoundTexts {
    const { texts } = this;
    [this.texts, this.#characters] = [[], 0];
    return { texts };
  }
}

/** `basis` is whatever else the reading depends on. A pass starts over when that differs. */
export function siftLog<Part, Into>(
  segments: readonly Segment[],
  basis: string,
  given: Bookmark | undefined,
  found: Into & Gathering<Part>,
  makeSifter: (memory: Fields) => Sifter<Into>,
): Pass<Part> {
  const goesOn = given?.basis === basis && hasOnlyGrown(segments.at(-1)?.file ?? '', asFields(given.mark));
  const { position, memory } = goesOn ? given : {};
  const sifter = makeSifter(asFields(memory));
  return { goesOn, findings: findingsIn(segments, basis, asCount(position), found, sifter) };
}

async function* findingsIn<Part, Into>(
  segments: readonly Segment[],
  basis: string,
  from: number,
  found: Into & Gathering<Part>,
  sifter: Sifter<Into>,
): AsyncGenerator<Findings<Part>> {
  const own = segments.at(-1);
  if (!own) return;
  const growing = new GrowingFile(own.file);
  let [position, handedOn] = [from, from];
  const findings = (): Findings<Part> => {
    handedOn = position;
    const mark = growing.markAt(position - own.start);
    return { ...found.takeAll(), bookmark: { basis, position, mark, memory: sifter.memory } };
  };
  /** False at a torn line, which waits for its end. A last line that lacks only its line break does not. */
  const take = (block: Block, start: number): boolean => {
    for (const line of linesIn(block)) {
      if (!endsLine(line) && jsonIn(line) === undefined) return false;
      sifter.take(line, start + line.offset, found);
      position = start + endOfBlock(line);
    }
    position = start + endOfBlock(block);
    return true;
  };
  try {
    for (const { file, start, length } of segments) {
      const range = { start: Math.max(0, position - start), end: length, outlined: true };
      for await (const block of readBlocks(file, range)) {
        if (!take(block, start)) break;
        if (found.isEnough || position - handedOn > MOST_BYTES) yield findings();
      }
    }
    yield { ...findings(), isLast: true };
  } finally {
    growing.close();
  }
}
