import { crc32 } from 'node:zlib';
import * as z from 'zod';
import type { Tokens } from '../../../shared/usage';
import type { Reply } from '../../agents';

// Replies come by the hundred thousand, so they are kept as rows of numbers in one list, and not as objects.

export type Rows = Float64Array;

/** The numbers of a row, in their order. */
export const [ID, AT, INPUT, OUTPUT, CACHE_READ, CACHE_WRITE, ROW_LENGTH] = [0, 1, 2, 3, 4, 5, 6];

/** As stored: little-endian doubles in base 64, which load much faster than a list in JSON. */
export const StoredRows = z
  .string()
  .transform((text) => new Uint8Array(Buffer.from(text, 'base64')).buffer)
  .refine(({ byteLength }) => byteLength % (ROW_LENGTH * Float64Array.BYTES_PER_ELEMENT) === 0)
  .transform((bytes): Rows => new Float64Array(bytes))
  .refine(areCounts);

export function textOfRows({ buffer, byteOffset, byteLength }: Rows): string {
  return Buffer.from(buffer, byteOffset, byteLength).toString('base64');
}

function areCounts(rows: Rows): boolean {
  for (let at = 0; at < rows.length; at++) {
    const value = rows[at] ?? 0;
    if (!(value >= 0 && value <= (at % ROW_LENGTH === AT ? LATEST_TIME : Number.MAX_SAFE_INTEGER)))
      return false;
  }
  return true;
}

const LATEST_TIME = Date.UTC(9999, 0);

/** `fallbackAt` is for one whose time is missing or impossible. */
export function rowsOf(replies: readonly Reply[], fallbackAt: number): Rows {
  const rows = new Float64Array(replies.length * ROW_LENGTH);
  const count = (tokens: number): number => Math.min(Math.max(0, tokens), Number.MAX_SAFE_INTEGER);
  replies.forEach(({ id, at = -1, input, output, cacheRead, cacheWrite }, index) => {
    const row = index * ROW_LENGTH;
    rows[row + ID] = numberOf(id);
    rows[row + AT] = at >= 0 && at <= LATEST_TIME ? at : Math.min(count(fallbackAt), LATEST_TIME);
    rows[row + INPUT] = count(input);
    rows[row + OUTPUT] = count(output);
    rows[row + CACHE_READ] = count(cacheRead);
    rows[row + CACHE_WRITE] = count(cacheWrite);
  });
  return rows;
}

/** 52 bits from two checksums, since a digest costs more than the reading. Stored replies go by it, so its result must never change. */
function numberOf(id: string): number {
  return crc32(id) * 2 ** 20 + (crc32(id.slice(id.length >> 1)) >>> 12);
}

export function tokensAt(rows: Rows, row: number): Tokens {
  return {
    input: rows[row + INPUT] ?? 0,
    output: rows[row + OUTPUT] ?? 0,
    cacheRead: rows[row + CACHE_READ] ?? 0,
    cacheWrite: rows[row + CACHE_WRITE] ?? 0,
  };
}

export function sumAt(rows: Rows, row: number): number {
  let sum = 0;
  for (let column = INPUT; column < ROW_LENGTH; column++) sum += rows[row + column] ?? 0;
  return sum;
}

/**
 * The same lists, with each reply left only where it comes first. A reply is recorded several times as it streams,
 * so it gets the figures of the record that has the most.
 */
export function withoutRepeats(lists: readonly Rows[]): Rows[] {
  const repeated = repeatedIn(lists);
  const firsts = new Map<number, Rows>();
  return lists.map((rows) => {
    if (!holdsAny(rows, repeated)) return rows;
    const kept = new Float64Array(rows.length);
    let end = 0;
    for (let row = 0; row < rows.length; row += ROW_LENGTH) {
      const id = rows[row + ID] ?? 0;
      const first = firsts.get(id);
      if (first) {
        if (sumAt(rows, row) > sumAt(first, 0))
          first.set(rows.subarray(row + INPUT, row + ROW_LENGTH), INPUT);
        continue;
      }
      kept.set(rows.subarray(row, row + ROW_LENGTH), end);
      if (repeated.has(id)) firsts.set(id, kept.subarray(end, end + ROW_LENGTH));
      end += ROW_LENGTH;
    }
    return kept.subarray(0, end);
  });
}

export function joined(a: Rows, b: Rows): Rows {
  const rows = new Float64Array(a.length + b.length);
  rows.set(a);
  rows.set(b, a.length);
  return rows;
}

/** Sorting the ids is several times as fast as making a set of them all. */
function repeatedIn(lists: readonly Rows[]): Set<number> {
  const ids = new Float64Array(lists.reduce((sum, { length }) => sum + length / ROW_LENGTH, 0));
  let count = 0;
  for (const rows of lists)
    for (let row = 0; row < rows.length; row += ROW_LENGTH) ids[count++] = rows[row + ID] ?? 0;
  ids.sort();
  const repeated = new Set<number>();
  for (let at = 1; at < count; at++) if (ids[at] === ids[at - 1]) repeated.add(ids[at] ?? 0);
  return repeated;
}

function holdsAny(rows: Rows, ids: ReadonlySet<number>): boolean {
  for (let row = 0; row < rows.length && ids.size > 0; row += ROW_LENGTH)
    if (ids.has(rows[row + ID] ?? 0)) return true;
  return false;
}
