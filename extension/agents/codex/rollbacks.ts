import * as z from 'zod';
import { first } from '../../system/iterables';
import { type Block, linesWith, readBlocks, recordIn } from '../../system/lines';
import type { FindDropped, LogFormat, Segment } from '../logs';

// Before paginated history, Codex took turns back by appending how many.

const MARKER = '"thread_rolled_back"';
const Rollback = z.object({
  payload: z.object({ type: z.literal('thread_rolled_back'), num_turns: z.int().positive() }),
});

export async function findRollbacks(segments: readonly Segment[], format: LogFormat): Promise<FindDropped> {
  const spans: { readonly start: number; readonly end: number }[] = [];
  const prompts: number[] = [];
  // Few rollouts have one, and the others are spared a second parsing.
  for await (const line of (await hasRollback(segments)) ? linesOf(segments, ['{']) : []) {
    const turns = line.bytes.includes(MARKER) ? recordIn(Rollback, line)?.payload.num_turns : undefined;
    const [start] = turns === undefined ? [] : prompts.splice(-turns);
    if (start !== undefined) spans.push({ start, end: line.offset });
    const isPrompt = format
      .contentsOf(line)
      .some((content) => content.kind === 'message' && content.role === 'user' && !content.via);
    if (isPrompt) prompts.push(line.offset);
  }
  return (position) =>
    Promise.resolve(
      spans.some(({ start, end }) => start <= position && position < end) ? 'rewound' : undefined,
    );
}

async function hasRollback(segments: readonly Segment[]): Promise<boolean> {
  return (await first(linesOf(segments, [MARKER]))) !== undefined;
}

/** Each line's offset is its position in the conversation. */
async function* linesOf(segments: readonly Segment[], markers: readonly string[]): AsyncGenerator<Block> {
  for (const { file, start, length } of segments) {
    for await (const block of readBlocks(file, { end: length, outlined: true })) {
      yield* linesWith({ ...block, offset: start + block.offset }, markers);
    }
  }
}
