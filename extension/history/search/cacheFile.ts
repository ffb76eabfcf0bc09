import { closeSync, openSync, readSync } from 'node:fs';
import { type FileHandle, open } from 'node:fs/promises';
import { crc32 } from 'node:zlib';

// A cache file is lines followed by their CRC-32. One that is damaged, or still being written by another
// process, fails that check, so there is no need for a lock, a temporary file or a sync to disk.

/** The CRC-32 of any bytes that are followed by their own CRC-32. */
const INTACT = 0x2144df1c;
const NEWLINE = 0x0a;

/** Several times the longest line. */
export const READ_BYTES = 1024 * 1024;

/**
 * Yields whole lines, a `buffer` at a time, and throws at the end if the file is not intact. It reads
 * synchronously: for thousands of small files, the thread pool costs more than the search itself.
 */
export function* readCacheFile(file: string, buffer: Buffer): Generator<Buffer> {
  const descriptor = openSync(file, 'r');
  try {
    let checksum = 0;
    for (let position = 0, last = false; !last;) {
      const read = buffer.subarray(0, readSync(descriptor, buffer, 0, buffer.length, position));
      last = read.length < buffer.length;
      const lines = last ? read : read.subarray(0, read.lastIndexOf(NEWLINE) + 1);
      if (lines.length === 0) break;
      checksum = crc32(lines, checksum);
      position += lines.length;
      yield lines;
    }
    if (checksum !== INTACT) throw new Error(`${file} fails its checksum.`);
  } finally {
    closeSync(descriptor);
  }
}

/** Never rejects: a search goes on without its cache. */
export class CacheFileWriter {
  #handle: FileHandle | undefined;
  #checksum = 0;
  #failed = false;

  constructor(
    private readonly file: string,
    private readonly onFailure: (error: unknown) => void,
  ) {}

  async write(lines: Buffer, last: boolean): Promise<void> {
    if (this.#failed) return;
    if (lines.length > 0) this.#checksum = crc32(lines, this.#checksum);
    const trailer = Buffer.alloc(4);
    trailer.writeUInt32LE(this.#checksum);
    try {
      this.#handle ??= await open(this.file, 'wx', 0o600);
      await this.#handle.writeFile(last ? Buffer.concat([lines, trailer]) : lines);
    } catch (error) {
      this.#failed = true;
      this.onFailure(error);
    }
  }

  async close(): Promise<void> {
    await this.#handle?.close().catch(this.onFailure);
  }
}
