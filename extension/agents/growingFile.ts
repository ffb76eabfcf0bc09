import { closeSync, fstatSync, openSync, readSync, type Stats } from 'node:fs';
import { crc32 } from 'node:zlib';
import { isCompressed } from '../system/lines';
import { asCount, type Fields } from './fields';

const SAMPLE_BYTES = 2048;
const buffer = Buffer.alloc(SAMPLE_BYTES);

/** A log as it is now. It tells one that has only grown since it was read from one that was rewritten. */
export class GrowingFile {
  readonly #descriptor: number;
  readonly #stats: Stats;

  constructor(private readonly file: string) {
    this.#descriptor = openSync(file, 'r');
    this.#stats = fstatSync(this.#descriptor);
  }

  /** For a reading that has got as far as `offset`. */
  markAt(offset = this.#stats.size): Fields {
    const { ino, size, mtimeMs } = this.#stats;
    return { ino, size, mtimeMs, offset, sample: this.#sampleTo(offset) };
  }

  continues(mark: Fields): boolean {
    const { ino, size, mtimeMs } = this.#stats;
    // Compressed bytes tell nothing of an offset. A file that has changed without growing was edited.
    const hasGrown = size > asCount(mark.size) && !isCompressed(this.file);
    const isUnchanged = size === mark.size && mtimeMs === mark.mtimeMs;
    return (
      ino === mark.ino && (hasGrown || isUnchanged) && mark.sample === this.#sampleTo(asCount(mark.offset))
    );
  }

  close(): void {
    closeSync(this.#descriptor);
  }

  /** Of the two ends of what has been read. An edit between them that changes its length moves the second. */
  #sampleTo(end: number): number {
    if (end <= 0) return 0;
    const length = Math.min(end, SAMPLE_BYTES);
    const at = (start: number): Buffer =>
      buffer.subarray(0, readSync(this.#descriptor, buffer, 0, length, start));
    const first = crc32(at(0));
    return crc32(at(end - length), first);
  }
}

export function hasOnlyGrown(file: string, mark: Fields): boolean {
  const growing = new GrowingFile(file);
  try {
    return growing.continues(mark);
  } finally {
    growing.close();
  }
}
