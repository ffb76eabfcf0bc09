import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { buffer } from 'node:stream/consumers';
import { unlessMissing } from './errors';
import { coalesce } from './scheduling';

/** The most that one read takes from a transcript, whatever its size. Agents write lines of 60 KB. */
export const WINDOW_BYTES = 1024 * 1024;
const NEWLINE = 0x0a;

function readRange(file: string, start: number, length: number): Promise<Buffer> {
  return buffer(createReadStream(file, { start, end: start + length - 1 }));
}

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

    // A window that opens mid-line starts with a fragment, which is not JSON and so folds to nothing.
    const start = Math.max(this.#offset, size - WINDOW_BYTES);
    const bytes = await unlessMissing(readRange(this.file, start, size - start));
    if (!bytes) return undefined;
    const complete = bytes.subarray(0, bytes.lastIndexOf(NEWLINE) + 1);
    this.#offset = start + complete.length;
    const lines = new TextDecoder().decode(complete).split('\n').slice(0, -1);
    this.#state = lines.reduce((state, line) => this.fold(state, line), this.#state);
    return this.#state;
  });
}
