import { stat } from 'node:fs/promises';
import { unlessMissing } from './errors';
import { endsLine, linesIn, readBlocks, textOf } from './lines';
import { coalesce } from './scheduling';

/** About the most that one read folds of a transcript, whatever its size. A longer line is passed over. */
export const WINDOW_BYTES = 1024 * 1024;
/** What a long line counts for at most, so that a screenshot hides nothing that came before it. */
const MOST_FOR_A_LINE = WINDOW_BYTES / 16;
const FURTHEST_BACK_BYTES = 64 * WINDOW_BYTES;

/** Folds the newest lines of a growing file into a state, each line at most once. */
export class LogTail<State> {
  #inode: bigint | undefined;
  #offset = 0;
  #state: State;

  constructor(
    readonly file: string,
    private readonly initial: State,
    private readonly fold: (state: State, line: string) => State,
  ) {
    this.#state = initial;
  }

  /** Undefined while there is no file. A torn last line waits for its end. */
  readonly read = coalesce(async (): Promise<State | undefined> => {
    const stats = await unlessMissing(stat(this.file, { bigint: true }));
    const size = Number(stats?.size ?? 0);
    if (stats?.ino !== this.#inode || size < this.#offset) {
      [this.#inode, this.#offset, this.#state] = [stats?.ino, 0, this.initial];
    }
    if (!stats) return undefined;
    if (size === this.#offset) return this.#state;

    return unlessMissing(this.#catchUp(size));
  });

  async #catchUp(size: number): Promise<State> {
    // A window that opens mid-line starts with a fragment, which is not JSON and so folds to nothing.
    if (size - this.#offset > WINDOW_BYTES) this.#offset = await this.#windowStart(size);
    for await (const block of readBlocks(this.file, { start: this.#offset, end: size })) {
      for (const line of linesIn(block)) {
        if (!endsLine(line)) break;
        if (line.bytes.length <= WINDOW_BYTES) this.#state = this.fold(this.#state, textOf(line));
        this.#offset = line.offset + line.bytes.length;
      }
    }
    return this.#state;
  }

  async #windowStart(size: number): Promise<number> {
    const start = Math.max(this.#offset, size - FURTHEST_BACK_BYTES);
    let room = WINDOW_BYTES;
    for await (const { offset, bytes } of readBlocks(this.file, { start, end: size, backwards: true })) {
      if ((room -= Math.min(bytes.length, MOST_FOR_A_LINE)) <= 0) return offset;
    }
    return start;
  }
}
