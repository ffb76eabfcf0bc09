import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { Decompress } from 'fzstd';
import { paced } from '../pace';

/** A file's content, at any offset. */
export interface Bytes {
  size(): Promise<number>;
  /** The part of `into` that was filled: all of it, except at the end of the file. */
  read(into: Buffer, offset: number): Promise<Buffer>;
  close(): void;
}

export function isCompressed(file: string): boolean {
  return file.endsWith('.zst');
}

/** Reads synchronously: over thousands of files, the thread pool costs more than the reading. */
export function openBytes(file: string): Bytes {
  const descriptor = openSync(file, 'r');
  const stored: Bytes = {
    size: () => Promise.resolve(fstatSync(descriptor).size),
    read: (into, offset) =>
      Promise.resolve(into.subarray(0, readSync(descriptor, into, 0, into.length, offset))),
    close: () => closeSync(descriptor),
  };
  return isCompressed(file) ? new DecompressedBytes(stored) : stored;
}

const STEP_BYTES = 16 * 1024;
const KEPT_BYTES = 8 * 1024 * 1024;

/** Zstandard can only be read from its start, so the stretch just passed is kept for going backwards. */
class DecompressedBytes implements Bytes {
  #kept: { readonly offset: number; readonly bytes: Uint8Array }[] = [];
  #decoder = this.#newDecoder();
  #consumed = 0;
  #produced = 0;
  #ended = false;
  readonly #pace = paced();

  constructor(private readonly stored: Bytes) {}

  async size(): Promise<number> {
    while (!this.#ended) await this.#advance();
    return this.#produced;
  }

  async read(into: Buffer, offset: number): Promise<Buffer> {
    if (offset < (this.#kept[0]?.offset ?? 0)) this.#rewind();
    const end = offset + into.length;
    for (let filled = offset; ;) {
      for (const { offset: start, bytes } of this.#kept) {
        if (start > filled) break;
        const part = bytes.subarray(filled - start, end - start);
        into.set(part, filled - offset);
        filled += part.length;
      }
      if (filled === end || this.#ended) return into.subarray(0, filled - offset);
      await this.#advance();
    }
  }

  close(): void {
    this.stored.close();
  }

  async #advance(): Promise<void> {
    await this.#pace();
    this.#kept = this.#kept.filter(
      ({ offset, bytes }) => offset + bytes.length > this.#produced - KEPT_BYTES,
    );
    const step = await this.stored.read(Buffer.alloc(STEP_BYTES), this.#consumed);
    this.#consumed += step.length;
    this.#ended = step.length < STEP_BYTES;
    this.#decoder.push(step, this.#ended);
  }

  #rewind(): void {
    this.#kept = [];
    this.#decoder = this.#newDecoder();
    this.#consumed = this.#produced = 0;
    this.#ended = false;
  }

  #newDecoder(): Decompress {
    return new Decompress((bytes) => {
      this.#kept.push({ offset: this.#produced, bytes });
      this.#produced += bytes.length;
    });
  }
}
