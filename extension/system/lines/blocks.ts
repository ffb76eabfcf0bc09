import { paced } from '../pace';
import { type Bytes, openBytes } from './bytes';

export const MAX_LINE_MB = 32;
export const BLOCK_BYTES = 64 * 1024;
const NEWLINE = 0x0a;

/** One or more whole lines. The bytes are overwritten by the next block. */
export interface Block {
  readonly offset: number;
  readonly bytes: Buffer;
  /** It stands for one line that is over the limit, and has no bytes. */
  readonly tooLong?: boolean;
}

export interface Range {
  /** Reading starts with the line that holds this byte. */
  readonly from?: number;
  readonly backwards?: boolean;
  /** The file counts as beginning there, even in mid-line. */
  readonly start?: number;
  /** The file counts as ending there. */
  readonly end?: number;
}

/** Buffers are reused, or a listing would leave hundreds of megabytes to the garbage collector. */
const spareBuffers: Buffer[] = [];

/** Reads a file of any size in either direction. Its last line may lack its end. */
export async function* readBlocks(file: string, range: Range = {}): AsyncGenerator<Block> {
  const bytes = openBytes(file);
  const buffer = spareBuffers.pop() ?? Buffer.allocUnsafeSlow(BLOCK_BYTES);
  try {
    const reader = new BlockReader(bytes, buffer, range.start ?? 0, range.end ?? Infinity);
    yield* range.backwards ? reader.backwards(range.from) : reader.forwards(range.from);
  } finally {
    spareBuffers.push(buffer);
    bytes.close();
  }
}

class BlockReader {
  readonly #pace = paced();
  #longBuffer: Buffer | undefined;

  constructor(
    private readonly source: Bytes,
    private readonly buffer: Buffer,
    private readonly floor: number,
    private readonly limit: number,
  ) {}

  async *forwards(from = this.floor): AsyncGenerator<Block> {
    for (let offset = await this.#lineStart(from); ;) {
      const bytes = await this.#read(offset, offset + BLOCK_BYTES);
      if (bytes.length === 0) return;
      const whole = bytes.length < BLOCK_BYTES ? bytes.length : bytes.lastIndexOf(NEWLINE) + 1;
      const next = whole > 0 ? offset + whole : await this.#lineEnd(offset + BLOCK_BYTES);
      yield whole > 0 ? { offset, bytes: bytes.subarray(0, whole) } : await this.#longLine(offset, next);
      // What an agent appends now would be the rest of a torn line.
      if (bytes.length < BLOCK_BYTES) return;
      offset = next;
    }
  }

  async *backwards(from = Infinity): AsyncGenerator<Block> {
    let end = from < this.limit ? await this.#lineEnd(from) : this.limit;
    if (end === Infinity) end = await this.source.size();
    while (end > this.floor) {
      const start = Math.max(this.floor, end - BLOCK_BYTES);
      const bytes = await this.#read(start, end);
      const cut = start === this.floor ? 0 : bytes.subarray(0, -1).indexOf(NEWLINE) + 1;
      const isLong = start > this.floor && cut === 0;
      const offset = isLong ? await this.#lineStart(start) : start + cut;
      yield isLong ? await this.#longLine(offset, end) : { offset, bytes: bytes.subarray(cut) };
      end = offset;
    }
  }

  async #longLine(offset: number, end: number): Promise<Block> {
    if (end - offset > MAX_LINE_MB * 1024 * 1024) return { offset, bytes: Buffer.alloc(0), tooLong: true };
    if (!this.#longBuffer || this.#longBuffer.length < end - offset) {
      // With room to spare, so that the next such line fits too. Pages that stay untouched cost nothing.
      this.#longBuffer = Buffer.allocUnsafe(2 * (end - offset));
    }
    return { offset, bytes: await this.source.read(this.#longBuffer.subarray(0, end - offset), offset) };
  }

  async #lineStart(inside: number): Promise<number> {
    for (let end = inside; end > this.floor; end -= BLOCK_BYTES) {
      const start = Math.max(this.floor, end - BLOCK_BYTES);
      const found = (await this.#read(start, end)).lastIndexOf(NEWLINE);
      if (found >= 0) return start + found + 1;
    }
    return this.floor;
  }

  async #lineEnd(inside: number): Promise<number> {
    for (let start = inside; ; start += BLOCK_BYTES) {
      const bytes = await this.#read(start, start + BLOCK_BYTES);
      const found = bytes.indexOf(NEWLINE);
      if (found >= 0) return start + found + 1;
      if (bytes.length < BLOCK_BYTES) return start + bytes.length;
    }
  }

  async #read(start: number, end: number): Promise<Buffer> {
    await this.#pace();
    const length = Math.max(0, Math.min(end, this.limit) - start);
    return this.source.read(this.buffer.subarray(0, length), start);
  }
}
