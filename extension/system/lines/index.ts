import type * as z from 'zod';
import { tryParseJson } from '../json';
import { withoutBlobs } from './blobs';
import type { Block } from './blocks';

export { type Block, MAX_LINE_MB, type Range, readBlocks } from './blocks';
export { isCompressed } from './bytes';

const NEWLINE = 0x0a;
const decoder = new TextDecoder();

/** The lines that hold any of `markers`, in file order. Most lines are so never decoded or parsed. */
export function linesWith({ offset, bytes }: Block, markers: readonly string[]): Block[] {
  const lines = new Map<number, Buffer>();
  for (const marker of markers) {
    for (let found = bytes.indexOf(marker); found >= 0;) {
      const start = bytes.lastIndexOf(NEWLINE, found) + 1;
      const end = bytes.indexOf(NEWLINE, found) + 1 || bytes.length;
      lines.set(offset + start, bytes.subarray(start, end));
      found = bytes.indexOf(marker, end);
    }
  }
  return Array.from(lines, ([start, line]) => ({ offset: start, bytes: line })).sort(
    (a, b) => a.offset - b.offset,
  );
}

/** One at a time, for a reader that will stop early. */
export function* linesIn({ offset, bytes }: Block): Generator<Block> {
  for (let start = 0; start < bytes.length;) {
    const end = bytes.indexOf(NEWLINE, start) + 1 || bytes.length;
    yield { offset: offset + start, bytes: bytes.subarray(start, end) };
    start = end;
  }
}

/** The same, from the last. */
export function* linesFromEnd({ offset, bytes }: Block): Generator<Block> {
  for (let end = bytes.length; end > 0;) {
    const start = bytes.subarray(0, end - 1).lastIndexOf(NEWLINE) + 1;
    yield { offset: offset + start, bytes: bytes.subarray(start, end) };
    end = start;
  }
}

/** The last record that `schema` knows among the lines that hold `marker`. */
export function lastRecordIn<Value>(
  schema: z.ZodType<Value>,
  { offset, bytes }: Block,
  marker: string,
): Value | undefined {
  for (let found = bytes.lastIndexOf(marker); found >= 0;) {
    const start = bytes.lastIndexOf(NEWLINE, found) + 1;
    const end = bytes.indexOf(NEWLINE, found) + 1 || bytes.length;
    const record = recordIn(schema, { offset: offset + start, bytes: bytes.subarray(start, end) });
    if (record !== undefined) return record;
    found = bytes.subarray(0, start).lastIndexOf(marker);
  }
  return undefined;
}

/** Undefined for a line that is torn, or of a kind that `schema` does not know. */
export function recordIn<Value>(schema: z.ZodType<Value>, line: Block): Value | undefined {
  return tryParseJson(schema, textOf(line));
}

export function textOf({ bytes }: Block): string {
  return decoder.decode(withoutBlobs(bytes));
}

/** False for a line that is still being written. */
export function endsLine({ bytes }: Block): boolean {
  return bytes.at(-1) === NEWLINE;
}
