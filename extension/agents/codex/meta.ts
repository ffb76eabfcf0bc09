import * as z from 'zod';
import { Id } from '../../../shared/model';
import { jsonIn, linesIn, readBlocks } from '../../system/lines';
import type { ToolCallOrigin } from '../extras';
import { asFields, asText, type Fields } from '../fields';

export interface Meta {
  readonly cwd?: string;
  readonly branch?: string;
  readonly parentId?: string;
  /** Set for what a terminal never shows. */
  readonly role?: 'subagent' | 'script';
  readonly base?: { readonly rolloutId: string; readonly length: number };
  readonly forkedFrom?: string;
  readonly createdAt?: number;
  /** With any, its messages are known to be recorded as events too. */
  readonly historyMode?: string;
}

/** Undefined until the first line is complete. */
export async function readMeta(file: string): Promise<Meta | undefined> {
  for await (const block of readBlocks(file, { outlined: true })) {
    const [line] = linesIn(block);
    const record = asFields(line && jsonIn(line));
    // The oldest rollouts have no envelope around their records.
    if (record.type === 'session_meta') return metaOf(asFields(record.payload));
    return typeof record.id === 'string' ? metaOf(record) : undefined;
  }
  return undefined;
}

function metaOf(fields: Fields): Meta {
  const source = asFields(fields.source);
  const spawn = asFields(asFields(source.subagent).thread_spawn);
  // What the thread was forked from or reverted to. `thread_id` is really a rollout's id.
  const { thread_id: rolloutId, end_byte_offset: length } = asFields(fields.history_base);
  const hasBase = typeof rolloutId === 'string' && typeof length === 'number' && Number.isSafeInteger(length);
  return {
    cwd: asText(fields.cwd),
    branch: asText(asFields(fields.git).branch),
    parentId: asText(spawn.parent_thread_id) ?? asText(fields.parent_thread_id),
    role: 'subagent' in source ? 'subagent' : fields.source === 'exec' ? 'script' : undefined,
    base: hasBase && length >= 0 ? { rolloutId, length } : undefined,
    forkedFrom: asText(fields.forked_from_id),
    createdAt: Date.parse(asText(fields.timestamp) ?? '') || undefined,
    historyMode: asText(fields.history_mode),
  };
}

const CallMeta = z.object({ threadId: Id });

export function callerOf({ meta }: ToolCallOrigin): string | undefined {
  return CallMeta.safeParse(meta).data?.threadId;
}
