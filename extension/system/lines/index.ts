import type * as z from 'zod';
import { recognise } from '../json';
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

/** Undefined for a line that is torn, or of a kind that `schema` does not know. */
export function recordIn<Value>(schema: z.ZodType<Value>, line: Block): Value | undefined {
  return recognise(schema, decoder.decode(line.bytes));
}
