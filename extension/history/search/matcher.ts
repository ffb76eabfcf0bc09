import type { FoundText } from '../../agents';
import { byteOfKind, NEWLINE, passageReader, type Section } from '../index/sections';
import { isPathOf } from './editedFile';

/** How many places of each word in a chunk are weighed for the passage that a hit shows. */
const MOST_WEIGHED = 8;
const MESSAGES = [byteOfKind('user'), byteOfKind('assistant')];
const FILE = byteOfKind('file');

export interface Wanted {
  readonly needles: readonly Buffer[];
  readonly whole: Buffer;
  /** If there are any, one must have been edited. `names` are their last parts, folded. */
  readonly paths: readonly string[];
  readonly names: readonly Buffer[];
}

export interface Passage extends FoundText {
  readonly isSubagents: boolean;
}

/** Looks through one conversation for the needles, each anywhere, and for the passage that has most of them. */
export class Matcher {
  best: Passage | undefined;
  edit: Passage | undefined;
  readonly #missing: Set<Buffer>;
  #bestScore = 0;

  constructor(private readonly wanted: Wanted) {
    this.#missing = new Set(wanted.needles);
  }

  get isHit(): boolean {
    return this.#missing.size === 0 && (this.wanted.paths.length === 0 || this.edit !== undefined);
  }

  /** Nothing further on could change the result. */
  get isDone(): boolean {
    const { needles } = this.wanted;
    return this.isHit && (needles.length === 0 || this.#bestScore === scoreOf(needles.length, true, true));
  }

  take(folded: Buffer, section: (name: Section) => Buffer, isSubagents: boolean): void {
    let reader: ((line: number) => FoundText) | undefined;
    const read = (line: number): Passage => ({
      ...(reader ??= passageReader(folded, section('texts')))(line),
      isSubagents,
    });
    this.edit ??= this.#findEdit(folded, read);

    const { needles, whole } = this.wanted;
    const lines = new Set<number>();
    let present = 0;
    for (const needle of needles) {
      const holding = linesHolding(folded, needle);
      if (holding.length === 0) continue;
      present++;
      this.#missing.delete(needle);
      for (const line of holding) lines.add(line);
    }
    if (present > 0 && present === needles.length && !needles[0]?.equals(whole))
      for (const line of linesHolding(folded, whole)) lines.add(line);

    for (const start of [...lines].sort((a, b) => a - b)) {
      const line = folded.subarray(start, folded.indexOf(NEWLINE, start));
      const count = needles.filter((needle) => line.includes(needle)).length;
      const score = scoreOf(count, line.includes(whole), MESSAGES.includes(line[0] ?? 0));
      if (score > this.#bestScore) [this.best, this.#bestScore] = [read(start), score];
    }
  }

  #findEdit(folded: Buffer, read: (line: number) => Passage): Passage | undefined {
    const { paths, names } = this.wanted;
    for (
      let start = paths.length > 0 ? folded.indexOf(FILE) : -1;
      start >= 0;
      start = folded.indexOf(FILE, start + 1)
    ) {
      const line = folded.subarray(start, folded.indexOf(NEWLINE, start));
      const passage = names.some((name) => line.includes(name)) && read(start);
      if (passage && paths.some((path) => isPathOf(passage.text, path))) return passage;
    }
    return undefined;
  }
}

/** Where the first few begin. */
function linesHolding(folded: Buffer, needle: Buffer): number[] {
  const starts: number[] = [];
  for (let at = folded.indexOf(needle); at >= 0; at = folded.indexOf(needle, folded.indexOf(NEWLINE, at)))
    if (starts.push(folded.lastIndexOf(NEWLINE, at) + 1) === MOST_WEIGHED) break;
  return starts;
}

function scoreOf(needles: number, isAsTyped: boolean, isMessage: boolean): number {
  return 4 * needles + (isAsTyped ? 2 : 0) + (isMessage ? 1 : 0);
}
