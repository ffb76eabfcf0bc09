import type { Transcript } from '../../agents';
import { readWhole, writeWhole } from './chunkFile';

// A signature has a bit set for each run of four bytes in a transcript's folded text. A word whose bits are not
// all set is not there, so a search for a rare word opens few files. It can only ever say "no" or "perhaps".

const MOST_BYTES = 4096;
const LEAST_BYTES = 32;
const RUN = 4;
/** A signature is halved for as long as no more than this share of its bits is set. */
const SPARSE = 0.2;
/** A transcript that has just changed will change again, and its signature would be made in vain. */
const QUIET_MS = 10 * 60_000;

function bitOf(run: number): number {
  return Math.imul(run, 0x9e3779b1) >>> 17;
}

export class SignatureMaker {
  readonly #bits = new Uint8Array(MOST_BYTES);

  add(folded: Buffer): void {
    const bits = this.#bits;
    for (let at = 0, run = 0; at < folded.length; at++) {
      run = (run << 8) | (folded[at] ?? 0);
      const bit = bitOf(run);
      bits[bit >> 3] = (bits[bit >> 3] ?? 0) | (1 << (bit & 7));
    }
  }

  finish(): Buffer {
    let words = new Int32Array(this.#bits.buffer);
    let set = 0;
    for (let at = 0; at < words.length; at++)
      for (let word = words[at] ?? 0; word !== 0; word &= word - 1) set++;
    while (words.byteLength > LEAST_BYTES && set < SPARSE * 8 * words.byteLength) {
      const half = words.length / 2;
      for (let at = 0; at < half; at++) words[at] = (words[at] ?? 0) | (words[at + half] ?? 0);
      words = words.subarray(0, half);
    }
    return Buffer.from(this.#bits.subarray(0, words.byteLength));
  }
}

/** The bits that a signature has if its text holds `needle`. */
export function bitsOf(needle: Buffer): number[] {
  return Array.from({ length: needle.length - RUN + 1 }, (_, at) => bitOf(needle.readInt32BE(at)));
}

export function mayHold(signature: Uint8Array, bits: readonly number[]): boolean {
  return bits.every((bit) => (signature[(bit >> 3) % signature.length] ?? 0) & (1 << (bit & 7)));
}

interface Signed {
  readonly stamp: string;
  readonly signature: Uint8Array;
}

/** What the file's note says of each signature. */
type Row = readonly [id: string, stamp: string, length: number];

/** The signatures of one config folder's transcripts, in one file. One that is missing or damaged counts as empty. */
export class Signatures {
  #byId: Map<string, Signed> | undefined;
  #hasChanged = false;

  constructor(private readonly file: string) {}

  get({ id, stamp }: Transcript): Uint8Array | undefined {
    const known = this.#load().get(id);
    return known?.stamp === stamp ? known.signature : undefined;
  }

  isWorthMaking(transcript: Transcript): boolean {
    return !this.get(transcript) && Date.now() - transcript.modifiedAt > QUIET_MS;
  }

  set({ id, stamp }: Transcript, signature: Buffer): void {
    this.#load().set(id, { stamp, signature });
    this.#hasChanged = true;
  }

  forget(id: string): void {
    if (this.#load().delete(id)) this.#hasChanged = true;
  }

  save(): void {
    if (!this.#hasChanged) return;
    this.#hasChanged = false;
    const all = [...this.#load()];
    const rows = all.map(([id, { stamp, signature }]): Row => [id, stamp, signature.length]);
    try {
      writeWhole(this.file, rows, Buffer.concat(all.map(([, { signature }]) => signature)));
    } catch {
      // It costs only time, and the index beside it reports the same fault.
    }
  }

  #load(): Map<string, Signed> {
    if (this.#byId) return this.#byId;
    this.#byId = new Map();
    const { json = [], bytes = new Uint8Array() } = readWhole(this.file) ?? {};
    let end = 0;
    for (const [id, stamp, length] of json as readonly Row[])
      this.#byId.set(id, { stamp, signature: bytes.subarray(end, (end += length)) });
    return this.#byId;
  }
}
