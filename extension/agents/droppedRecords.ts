import { stat } from 'node:fs/promises';
import { type Block, endOfBlock, endsLine, linesWith, readBlocks } from '../system/lines';
import { Queue } from '../system/scheduling';
import type { Dropped, FindDropped } from './logs';

/** How far before a record the scan begins, unless something there points further back. It spares a preview the rest. */
const LOOK_BACK_BYTES = 2 * 1024 * 1024;
const MOST_KEPT = 4;
const SAMPLE_BYTES = 512;

/** How the records of a log descend from each other. */
export interface Tree {
  /** Something in it points to before its first record, which matters if that is not the file's first. */
  readonly reachesBack: boolean;
  /** In file order. */
  add(line: Block): void;
  droppedAt(offset: number): Dropped | undefined;
}

interface Scanned {
  readonly tree: Tree;
  readonly start: number;
  /** The last line that the tree has, and how it ended. */
  last?: { readonly end: number; readonly sample: Buffer };
}

/** Keeps the trees of the transcripts last read, so that paging and following scan only what is new. */
export class DroppedRecords {
  readonly #kept = new Map<string, Scanned>();
  readonly #queue = new Queue();

  /** Only the lines that hold `marker` are part of a tree. */
  constructor(
    private readonly makeTree: () => Tree,
    private readonly marker: string,
  ) {}

  /** For one reading. */
  finderFor(file: string): FindDropped {
    let scanned: Scanned | undefined;
    return async (offset) => {
      if (!scanned || offset < scanned.start) scanned = await this.#queue.run(() => this.#scan(file, offset));
      return scanned.tree.droppedAt(offset);
    };
  }

  async #scan(file: string, needed: number): Promise<Scanned> {
    let scanned = this.#kept.get(file);
    this.#kept.delete(file);
    if (!scanned || needed < scanned.start || !(await hasOnlyGrown(file, scanned))) {
      // Doubling keeps the rescans of a long backward reading linear.
      const back = Math.max(LOOK_BACK_BYTES, (await stat(file)).size - needed);
      scanned = { tree: this.makeTree(), start: Math.max(0, needed - back) };
    }
    await extend(file, scanned, this.marker);
    if (scanned.start > 0 && scanned.tree.reachesBack) {
      scanned = { tree: this.makeTree(), start: 0 };
      await extend(file, scanned, this.marker);
    }
    if (scanned.last) this.#kept.set(file, scanned);
    for (const each of [...this.#kept.keys()].slice(0, -MOST_KEPT)) this.#kept.delete(each);
    return scanned;
  }
}

async function extend(file: string, scanned: Scanned, marker: string): Promise<void> {
  for await (const block of readBlocks(file, { from: scanned.last?.end ?? scanned.start, outlined: true })) {
    const lines = linesWith(block, [marker]).filter(endsLine);
    for (const line of lines) scanned.tree.add(line);
    const last = lines.at(-1);
    if (!last) continue;
    const sample = Buffer.from(last.bytes.subarray(-SAMPLE_BYTES));
    scanned.last = { end: endOfBlock(last), sample };
  }
}

async function hasOnlyGrown(file: string, { last }: Scanned): Promise<boolean> {
  if (!last) return false;
  for await (const { bytes } of readBlocks(file, { start: last.end - last.sample.length, end: last.end })) {
    return bytes.equals(last.sample);
  }
  return false;
}
