import { closeSync, existsSync, fstatSync, mkdirSync, openSync, readSync, rmSync, writevSync } from 'node:fs';
import { dirname } from 'node:path';
import { crc32 } from 'node:zlib';
import { hasCode } from '../../system/errors';

// A cache file is a row of chunks, and only ever grows. A chunk is a header, a note in JSON, and sections of bytes.
// The header has checksums, and that of the chunk before. So damage is noticed, and of two processes that add to
// a file at once the second is passed over. There is no need for a lock, a temporary file or a sync to disk.
// All is synchronous: for thousands of small files, the thread pool costs more than the work.

/** Raise it when what any cache holds changes, as when the agents' readers do. It stands for the chunk before the first. */
const FORMAT = 4;
const MOST_SECTIONS = 2;
/** Its own checksum, the previous chunk's, the note's length, and each section's length and checksum. */
const HEADER_BYTES = 4 * (3 + 2 * MOST_SECTIONS);
const USUAL_NOTE_BYTES = 512;

export interface Chunk {
  readonly note: string;
  /** The bytes are good until that section of any chunk is asked for. Throws `Damaged`. */
  section(index: number): Buffer;
}

export class Damaged extends Error {}

/** Another process has begun the same file meanwhile. */
export class Overtaken extends Error {}

const scratch: Buffer[] = [];

export class ChunkFile {
  #reading: number | undefined;
  #writing: number | undefined;
  #link = FORMAT;
  #isThere = false;

  constructor(private readonly file: string) {}

  /** None if there is no file. Throws `Damaged`. */
  read(): Chunk[] {
    if (!existsSync(this.file)) return [];
    try {
      this.#reading = openSync(this.file, 'r');
    } catch {
      throw new Damaged();
    }
    this.#isThere = true;
    const descriptor = this.#reading;
    const chunks: Chunk[] = [];
    for (let offset = 0, { size } = fstatSync(descriptor); offset < size;) {
      let head = readAt(
        descriptor,
        offset,
        Math.min(HEADER_BYTES + USUAL_NOTE_BYTES, size - offset),
        MOST_SECTIONS,
      );
      if (head.length < HEADER_BYTES) throw new Damaged();
      const headEnd = HEADER_BYTES + head.readUInt32LE(8);
      if (offset + headEnd > size) throw new Damaged();
      if (headEnd > head.length) head = readAt(descriptor, offset, headEnd, MOST_SECTIONS);
      const checksum = head.readUInt32LE(0);
      if (checksum !== crc32(head.subarray(4, headEnd))) throw new Damaged();

      offset += headEnd;
      const places: { start: number; length: number; checksum: number }[] = [];
      for (let at = 12; at < HEADER_BYTES; at += 8) {
        const length = head.readUInt32LE(at);
        places.push({ start: offset, length, checksum: head.readUInt32LE(at + 4) });
        offset += length;
      }
      const isNext = head.readUInt32LE(4) === this.#link;
      if (offset > size || (chunks.length === 0 && !isNext)) throw new Damaged();
      if (!isNext) continue;
      this.#link = checksum;
      chunks.push({
        note: head.toString('utf8', HEADER_BYTES, headEnd),
        section(index) {
          const { start = 0, length = 0, checksum: expected } = places[index] ?? {};
          const bytes = readAt(descriptor, start, length, index);
          if (checksumOf(bytes) !== expected) throw new Damaged();
          return bytes;
        },
      });
    }
    return chunks;
  }

  /** The next chunk begins a new file. Whoever still has the old one open keeps it whole. */
  remove(): void {
    this.close();
    [this.#link, this.#isThere] = [FORMAT, false];
    rmSync(this.file, { force: true, recursive: true });
  }

  /** Throws `Overtaken`. */
  append(note: string, sections: readonly Buffer[]): void {
    const head = Buffer.alloc(HEADER_BYTES + Buffer.byteLength(note));
    head.writeUInt32LE(this.#link, 4);
    head.writeUInt32LE(head.write(note, HEADER_BYTES), 8);
    sections.forEach((bytes, index) =>
      head.writeUInt32LE(checksumOf(bytes), head.writeUInt32LE(bytes.length, 12 + 8 * index)),
    );
    head.writeUInt32LE((this.#link = crc32(head.subarray(4))), 0);
    writevSync((this.#writing ??= this.#openToWrite()), [head, ...sections]);
  }

  #openToWrite(): number {
    try {
      return openSync(this.file, this.#isThere ? 'a' : 'ax', 0o600);
    } catch (error) {
      if (!hasCode(error, 'ENOENT')) throw hasCode(error, 'EEXIST') ? new Overtaken() : error;
      mkdirSync(dirname(this.file), { recursive: true, mode: 0o700 });
      return openSync(this.file, 'a', 0o600);
    }
  }

  close(): void {
    for (const descriptor of [this.#reading, this.#writing])
      if (descriptor !== undefined) closeSync(descriptor);
    this.#reading = this.#writing = undefined;
  }
}

/** For a cache of one chunk. Undefined if it is missing or damaged. */
export function readWhole(file: string): { readonly json: unknown; readonly bytes: Uint8Array } | undefined {
  const stored = new ChunkFile(file);
  try {
    const [chunk] = stored.read();
    return chunk && { json: JSON.parse(chunk.note), bytes: new Uint8Array(chunk.section(0)) };
  } catch {
    return undefined;
  } finally {
    stored.close();
  }
}

export function writeWhole(file: string, json: unknown, bytes: Buffer = Buffer.alloc(0)): void {
  const stored = new ChunkFile(file);
  try {
    stored.remove();
    stored.append(JSON.stringify(json), [bytes]);
  } catch (error) {
    if (!(error instanceof Overtaken)) throw error;
  } finally {
    stored.close();
  }
}

function checksumOf(bytes: Buffer): number {
  return bytes.length === 0 ? 0 : crc32(bytes);
}

function readAt(descriptor: number, offset: number, length: number, slot: number): Buffer {
  let buffer = scratch[slot];
  if (!buffer || buffer.length < length) buffer = scratch[slot] = Buffer.allocUnsafeSlow(2 * length);
  try {
    return buffer.subarray(0, readSync(descriptor, buffer, 0, length, offset));
  } catch {
    throw new Damaged();
  }
}
