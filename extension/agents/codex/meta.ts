import * as z from 'zod';
import { Id } from '../../../shared/model';
import { linesIn, readBlocks, recordIn } from '../../system/lines';
import type { ToolCallOrigin } from '../extras';
import { lenient } from '../lenient';

const Spawn = z.object({
  subagent: lenient(z.object({ thread_spawn: z.object({ parent_thread_id: z.string() }) })),
});

const Fields = z.object({
  id: lenient(z.string()),
  cwd: lenient(z.string()),
  git: lenient(z.object({ branch: lenient(z.string()) })),
  source: lenient(z.union([z.string(), z.looseObject({})])),
  parent_thread_id: lenient(z.string()),
  forked_from_id: lenient(z.string()),
  history_mode: lenient(z.string()),
  /** What the thread was forked from or reverted to. `thread_id` is really a rollout's id. */
  history_base: lenient(z.object({ thread_id: z.string(), end_byte_offset: z.int().nonnegative() })),
});

/** The oldest rollouts have no envelope around their records. */
const FirstLine = z.union([
  z.object({ type: z.literal('session_meta'), payload: Fields }).transform(({ payload }) => payload),
  Fields.extend({ id: z.string() }),
]);

export interface Meta {
  readonly cwd?: string;
  readonly branch?: string;
  readonly parentId?: string;
  /** Set for what a terminal never shows. */
  readonly role?: 'subagent' | 'script';
  readonly base?: { readonly rolloutId: string; readonly length: number };
  readonly forkedFrom?: string;
  /** With any, its messages are known to be recorded as events too. */
  readonly historyMode?: string;
}

/** Undefined until the first line is complete. */
export async function readMeta(file: string): Promise<Meta | undefined> {
  for await (const block of readBlocks(file)) {
    const [line] = linesIn(block);
    const fields = line && recordIn(FirstLine, line);
    return fields && metaOf(fields);
  }
  return undefined;
}

function metaOf({ cwd, git, source, history_base: base, ...fields }: z.infer<typeof Fields>): Meta {
  const isSubagent = typeof source === 'object' && 'subagent' in source;
  const spawn = isSubagent ? Spawn.parse(source).subagent?.thread_spawn : undefined;
  return {
    cwd,
    branch: git?.branch,
    parentId: (spawn ?? fields).parent_thread_id,
    role: isSubagent ? 'subagent' : source === 'exec' ? 'script' : undefined,
    base: base && { rolloutId: base.thread_id, length: base.end_byte_offset },
    forkedFrom: fields.forked_from_id,
    historyMode: fields.history_mode,
  };
}

const CallMeta = z.object({ threadId: Id });

export function callerOf({ meta }: ToolCallOrigin): string | undefined {
  return CallMeta.safeParse(meta).data?.threadId;
}
