import { paced } from '../pace';
import { type Bytes, openBytes } from './bytes';
import { LONG_BYTES, type Outline, outlineOf } from './longStrings';

export const MAX_LINE_MB = 32;
export const BLOCK_BYTES = 64 * 1024;
const NEWLINE = 0x0a;

/** One or more whole lines. The bytes are overwritten by the next block. */
export interface Block {
  readonly offset: number;
  readonly bytes: Buffer;
  /** It stands for one line that is over the limit, and has no bytes. */
  readonly tooLong?: boolean;
  /** With `outlined`: it is one line, whose bytes lack these. */
  readonly longStrings?: Outline['longStrings'];
  /** Where it ends in the file, if its bytes do not tell. */
  readonly end?: number;
}

export function endOfBlock({ offset, bytes, end }: Block): number {
  return end ?? offset + bytes.length;
}

export interface Range {
  /** Reading starts with the line that holds this byte. */
  readonly from?: number;
  readonly backwards?: boolean;
  /** The file counts as beginning there, even in mid-line. */
  readonly start?: number;
  /** The file counts as ending there. */
  readonly end?: number;
  /** For a reader that only parses: a long line comes without its long strings, which `jsonIn` puts back. */
  readonly outlined?: boolean;
}

/** Buffers are reused, or a listing would leave hundreds of megabytes to the garbage collector. */
const spareBuffers: Buffer[] = [];
let spareLongBuffer: WeakRef<Buffer> | undefined;

/** One pace for all readings, since many short ones hold up the thread as a long one does. */
const pace = paced();
const BLOCKS_PER_PACE = 4;
let blocksRead = 0;

/** Reads a file of any size in either direction. Its last line may lack its end. */
export function readBlocks(file: string, range: Range = {}): AsyncGenerator<Block> {
  const reader = new BlockReader(file, range);
  return range.backwards ? reader.backwards(range.from) : reader.forwards(range.from);
}

class BlockReader {
  readonly #floor: number;
  readonly #limit: number;
  #source: Bytes | undefined;
  #buffer: Buffer | undefined;
  #longBuffer: Buffer | undefined;

  constructor(
    private readonly file: string,
    private readonly range: Range,
  ) {
    this.#floor = range.start ?? 0;
    this.#limit = range.end ?? Infinity;
  }

  async *forwards(from = this.#floor): AsyncGenerator<Block> {
    try {
      for (let offset = from > this.#floor ? await this.#lineStart(from) : this.#floor; ;) {
        const bytes = await this.#read(offset, offset + BLOCK_BYTES);
        if (bytes.length === 0) return;
        const whole = bytes.length < BLOCK_BYTES ? bytes.length : bytes.lastIndexOf(NEWLINE) + 1;
        const next = whole > 0 ? offset + whole : await this.#lineEnd(offset + BLOCK_BYTES);
        yield whole > 0 ? { offset, bytes: bytes.subarray(0, whole) } : await this.#longLine(offset, next);
        // What an agent appends now would be the rest of a torn line.
        if (bytes.length < BLOCK_BYTES) return;
        offset = next;
      }
    } finally {
      this.#close();
    }
  }

  async *backwards(from = Infinity): AsyncGenerator<Block> {
    try {
      let end = from < this.#limit ? await this.#lineEnd(from) : this.#limit;
      if (end === Infinity) end = await this.#open().size();
      while (end > this.#floor) {
        const start = Math.max(this.#floor, end - BLOCK_BYTES);
        const bytes = await this.#read(start, end);
        const cut = start === this.#floor ? 0 : bytes.subarray(0, -1).indexOf(NEWLINE) + 1;
        const isLong = start > this.#floor && cut === 0;
        const offset = isLong ? await this.#lineStart(start) : start + cut;
        yield isLong ? await this.#longLine(offset, end) : { offset, bytes: bytes.subarray(cut) };
        end = offset;
      }
    } finally {
      this.#close();
    }
  }

  #open(): Bytes {
    return (this.#source ??= openBytes(this.file));
  }

  #close(): void {
    if (this.#buffer) spareBuffers.push(this.#buffer);
    if (this.#longBuffer) spareLongBuffer = new WeakRef(this.#longBuffer);
    this.#source?.close();
  }

  async #longLine(offset: number, end: number): Promise<Block> {
    const length = end - offset;
    if (length > MAX_LINE_MB * 1024 * 1024) return { offset, bytes: Buffer.alloc(0), tooLong: true, end };
    if (!this.#longBuffer) [this.#longBuffer, spareLongBuffer] = [spareLongBuffer?.deref(), undefined];
    // With room to spare, so that the next such line fits too. Pages that stay untouched cost nothing.
    if (!this.#longBuffer || this.#longBuffer.length < length)
      this.#longBuffer = Buffer.allocUnsafe(2 * length);
    const bytes = await this.#open().read(this.#longBuffer.subarray(0, length), offset);
    if (!this.range.outlined || length < LONG_BYTES) return { offset, bytes };
    return { offset, ...outlineOf(bytes, true), end: offset + bytes.length };
  }

  async #lineStart(inside: number): Promise<number> {
    for (let end = inside; end > this.#floor; end -= BLOCK_BYTES) {
      const start = Math.max(this.#floor, end - BLOCK_BYTES);
      const found = (await this.#read(start, end)).lastIndexOf(NEWLINE);
      if (found >= 0) return start + found + 1;
    }
    return this.#floor;
  }

  async #lineEnd(inside: number): Promise<number> {
    for (let start = inside; ; start += BLOCK_BYTES) {
      const bytes = await this.#read(start, start + BLOCK_BYTES);
      const found = bytes.indexOf(NEWLINE);
      if (found >= 0) return start + found + 1;
      if (bytes.length < BLOCK_BYTES) return start + bytes.length;
    }
  }

  #read(start: number, end: number): Promise<Buffer> {
    const length = Math.max(0, Math.min(end, this.#limit) - start);
    const into = (this.#buffer ??= spareBuffers.pop() ?? Buffer.allocUnsafeSlow(BLOCK_BYTES)).subarray(
      0,
      length,
    );
    if (++blocksRead % BLOCKS_PER_PACE > 0) return this.#open().read(into, start);
    return pace().then(() => this.#open().read(into, start));
  }
}
