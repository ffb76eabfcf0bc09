import type { FoundText } from '../../agents';
import { byteOfKind, NEWLINE, passageAt, type Section } from '../index/sections';
import { isPathOf } from './editedFile';

/** How many places in a chunk are weighed for the passage that a hit shows. */
const MOST_WEIGHED = 8;
const MESSAGES = [byteOfKind('user'), byteOfKind('assistant')];
const FILE = byteOfKind('file');

export interface Wanted {
  /** The longest first. */
  readonly needles: readonly Buffer[];
  readonly whole: Buffer;
  /** Each of these is as good as another. `name` is folded, and all hold it. */
  readonly file?: { readonly paths: readonly string[]; readonly name: Buffer };
}

export interface Passage extends FoundText {
  readonly isSubagents: boolean;
}

/** Looks through one conversation for the needles, each anywhere, and for the passage that has most of them. */
export class Matcher {
  best: Passage | undefined;
  edit: Passage | undefined;
  #missing: readonly Buffer[];
  #bestScore = 0;

  constructor(private readonly wanted: Wanted) {
    this.#missing = wanted.needles;
  }

  get isHit(): boolean {
    return this.#missing.length === 0 && (!this.wanted.file || this.edit !== undefined);
  }

  /** Nothing further on could change the result. */
  get isDone(): boolean {
    const { needles } = this.wanted;
    return this.isHit && (needles.length === 0 || this.#bestScore === scoreOf(needles.length, true, true));
  }

  take(folded: Buffer, section: (name: Section) => Buffer, isSubagents: boolean): void {
    let texts: Buffer | undefined;
    const read = (line: number): Passage => ({
      ...passageAt(folded, (texts ??= section('texts')), line),
      isSubagents,
    });
    this.edit ??= this.#findEdit(folded, read);

    const { needles, whole } = this.wanted;
    const [longest] = needles;
    const places: number[] = [];
    for (
      let at = longest ? folded.indexOf(longest) : -1;
      longest && at >= 0 && places.length < MOST_WEIGHED;
    ) {
      places.push(at);
      at = folded.indexOf(longest, folded.indexOf(NEWLINE, at));
    }
    const hasLongest = places.length > 0;
    if (hasLongest && !longest?.equals(whole)) places.push(folded.indexOf(whole));
    this.#missing = this.#missing.filter((needle) =>
      needle === longest ? !hasLongest : !folded.includes(needle),
    );

    for (const at of places.filter((place) => place >= 0)) {
      const start = folded.lastIndexOf(NEWLINE, at) + 1;
      const line = folded.subarray(start, folded.indexOf(NEWLINE, at));
      const count = needles.filter((needle) => line.includes(needle)).length;
      const score = scoreOf(count, line.includes(whole), MESSAGES.includes(line[0] ?? 0));
      if (score > this.#bestScore) [this.best, this.#bestScore] = [read(start), score];
    }
  }

  #findEdit(folded: Buffer, read: (line: number) => Passage): Passage | undefined {
    const { file } = this.wanted;
    for (
      let start = file ? folded.indexOf(FILE) : -1;
      file && start >= 0;
      start = folded.indexOf(FILE, start + 1)
    ) {
      if (!folded.subarray(start, folded.indexOf(NEWLINE, start)).includes(file.name)) continue;
      const passage = read(start);
      if (file.paths.some((path) => isPathOf(passage.text, path))) return passage;
    }
    return undefined;
  }
}

function scoreOf(needles: number, isAsTyped: boolean, isMessage: boolean): number {
  return 4 * needles + (isAsTyped ? 2 : 0) + (isMessage ? 1 : 0);
}
