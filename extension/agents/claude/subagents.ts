import { basename, dirname, join } from 'node:path';
import * as z from 'zod';
import { listFolder } from '../../system/files';
import { tryReadJson } from '../../system/json';
import type { LiveSession } from '../agent';
import type { Transcript } from '../archive';
import { lenient } from '../lenient';
import { first } from '../../system/iterables';
import { lastRecords, QUIET_MS, statTranscript } from '../logs';

// A subagent's files are <parent's id>/subagents/agent-<id>.jsonl and .meta.json, beside its parent's.
// Those of a workflow lie further down, in subagents/workflows/<run>/.

const Meta = z.object({ description: lenient(z.string()), finished: lenient(z.boolean()) });

const LastWord = z.object({
  type: z.enum(['user', 'assistant']),
  isApiErrorMessage: lenient(z.boolean()),
  message: z.object({ stop_reason: lenient(z.string()), content: z.unknown() }),
});

const INTERRUPTION = /^(\[\{.{0,30})?"\[Request interrupted by user/;

export function subagentFolder(parentFile: string): string {
  return join(parentFile.replace(/\.jsonl$/, ''), 'subagents');
}

/** Undefined for a transcript that is not a subagent's. */
export function parentIdOf(file: string): string | undefined {
  const folder = dirname(file).replace(/([\\/]subagents)[\\/]workflows[\\/][^\\/]+$/, '$1');
  return basename(folder) === 'subagents' ? basename(dirname(folder)) : undefined;
}

export async function listSubagents(folder: string): Promise<Transcript[]> {
  const names = await listFolder(folder);
  const found = names.flatMap((name) => {
    const id = /^agent-(.+)\.jsonl$/.exec(name)?.[1];
    return (id === undefined ? undefined : statTranscript(id, join(folder, name))) ?? [];
  });
  const workflows = join(folder, 'workflows');
  for (const run of names.includes('workflows') ? await listFolder(workflows) : []) {
    found.push(...(await listSubagents(join(workflows, run))));
  }
  return found;
}

export async function readMeta(file: string): Promise<z.infer<typeof Meta>> {
  return (await tryReadJson(Meta, file.replace(/\.jsonl$/, '.meta.json'))) ?? {};
}

/**
 * A subagent runs inside its parent's process, which is busy meanwhile. `finished` remembers the
 * transcripts that need no second look.
 */
export async function liveSubagents(
  parent: LiveSession,
  folder: string,
  finished: Set<string>,
): Promise<LiveSession[]> {
  const isBusy = parent.activity?.state === 'working' || parent.activity?.state === 'waiting';
  const since = Math.max(parent.loadedAt, isBusy ? 0 : Date.now() - QUIET_MS);
  const live: LiveSession[] = [];
  for (const { id, file, stamp, modifiedAt } of await listSubagents(folder)) {
    if (modifiedAt < since || finished.has(id + stamp)) continue;
    if (await hasFinished(file)) {
      finished.add(id + stamp);
      continue;
    }
    const owner = { kind: 'headless', role: 'subagent' } as const;
    live.push({
      ...parent,
      id,
      owner,
      activity: { state: 'working' },
      activeAt: modifiedAt,
      lastReply: undefined,
      conversation: {},
    });
  }
  return live;
}

/** Older versions leave `finished` out, and one that was cut short may never get it. */
async function hasFinished(file: string): Promise<boolean> {
  const { finished } = await readMeta(file);
  if (finished) return true;
  const last = await first(lastRecords([{ file, start: 0 }], LastWord, '"message"'));
  if (!last) return false;
  if (last.type === 'user') return INTERRUPTION.test(JSON.stringify(last.message.content));
  return (
    last.isApiErrorMessage === true || (finished === undefined && last.message.stop_reason === 'end_turn')
  );
}
