import type * as z from 'zod';
import type { Block } from './blocks';
import { LONG_BYTES, outlineOf, withLongStrings } from './longStrings';

export { type Block, endOfBlock, MAX_LINE_MB, type Range, readBlocks } from './blocks';
export { isCompressed } from './bytes';

const NEWLINE = 0x0a;
/** Holds the keys that tell a record's kind, as the agents order them. */
const HEAD_BYTES = 320;
const decoder = new TextDecoder();

/** The same block if it is that one line, so that its long strings stay with it. */
function lineOf(block: Block, start: number, end: number): Block {
  const { offset, bytes } = block;
  return end - start === bytes.length ? block : { offset: offset + start, bytes: bytes.subarray(start, end) };
}

/** The lines that hold any of `markers`, in file order. One that starts with a rare character is found faster. */
export function linesWith(block: Block, markers: readonly (string | Buffer)[]): Block[] {
  const { bytes } = block;
  const lines = new Map<number, Block>();
  for (const marker of markers) {
    for (let found = bytes.indexOf(marker); found >= 0;) {
      const start = bytes.lastIndexOf(NEWLINE, found) + 1;
      const end = bytes.indexOf(NEWLINE, found) + 1 || bytes.length;
      lines.set(start, lineOf(block, start, end));
      found = bytes.indexOf(marker, end);
    }
  }
  return [...lines.values()].sort((a, b) => a.offset - b.offset);
}

/** One at a time, for a reader that will stop early. */
export function* linesIn(block: Block): Generator<Block> {
  const { bytes } = block;
  for (let start = 0; start < bytes.length;) {
    const end = bytes.indexOf(NEWLINE, start) + 1 || bytes.length;
    yield lineOf(block, start, end);
    start = end;
  }
}

/** The same, from the last. */
export function* linesFromEnd(block: Block): Generator<Block> {
  const { bytes } = block;
  for (let end = bytes.length; end > 0;) {
    const start = end < 2 ? 0 : bytes.lastIndexOf(NEWLINE, end - 2) + 1;
    yield lineOf(block, start, end);
    end = start;
  }
}

/** The start of a line, for a pattern of ASCII to tell whether it is worth parsing. */
export function headOf({ bytes }: Block): string {
  return bytes.toString('latin1', 0, HEAD_BYTES);
}

/** Undefined for a line that is torn or damaged. */
export function jsonIn(line: Block): unknown {
  const { bytes, longStrings } =
    line.longStrings || line.bytes.length < LONG_BYTES ? line : outlineOf(line.bytes, false);
  try {
    const json: unknown = JSON.parse(decoder.decode(bytes));
    return longStrings ? withLongStrings(json, { longStrings }) : json;
  } catch {
    return undefined;
  }
}

/** Undefined also for a record of a kind that `schema` does not know. */
export function recordIn<Value>(schema: z.ZodType<Value>, line: Block): Value | undefined {
  const json = jsonIn(line);
  return json === undefined ? undefined : schema.safeParse(json).data;
}

/** The last record that `schema` knows among the lines that hold `marker`. */
export function lastRecordIn<Value>(
  schema: z.ZodType<Value>,
  block: Block,
  marker: string,
): Value | undefined {
  for (const line of linesWith(block, [marker]).reverse()) {
    const record = recordIn(schema, line);
    if (record !== undefined) return record;
  }
  return undefined;
}

export function textOf({ bytes }: Block): string {
  return decoder.decode(bytes);
}

/** False for a line that is still being written. */
export function endsLine({ bytes }: Block): boolean {
  return bytes[bytes.length - 1] === NEWLINE;
}
