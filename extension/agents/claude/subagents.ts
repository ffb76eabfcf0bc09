import { existsSync, readdirSync } from 'node:fs';
import { basename, dirname, join, sep } from 'node:path';
import * as z from 'zod';
import { listFolder } from '../../system/files';
import { tryReadJson } from '../../system/json';
import type { Transcript } from '../archive';
import { lenient } from '../lenient';
import { first } from '../../system/iterables';
import { lastRecords, statTranscript } from '../logs';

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
  return `${parentFile.replace(/\.jsonl$/, '')}${sep}subagents`;
}

/** Undefined for a transcript that is not a subagent's. */
export function parentIdOf(file: string): string | undefined {
  if (!file.includes('subagents')) return undefined;
  const folder = dirname(file).replace(/([\\/]subagents)[\\/]workflows[\\/][^\\/]+$/, '$1');
  return basename(folder) === 'subagents' ? basename(dirname(folder)) : undefined;
}

export function subagentIdOf(fileName: string): string | undefined {
  return /^agent-(.+)\.jsonl$/.exec(fileName)?.[1];
}

export function listSubagents(folder: string, ownerId: string): Transcript[] {
  return subagentFilesIn(folder).flatMap((file) => {
    const found = statTranscript(subagentIdOf(basename(file)) ?? '', file);
    return found ? { ...found, ownerId } : [];
  });
}

/** Synchronous, as a search asks it of every conversation, and most have none. */
export function subagentFilesIn(folder: string): string[] {
  return (existsSync(folder) ? readdirSync(folder) : []).flatMap((name) => {
    const path = folder + sep + name;
    if (name === 'workflows') return foldersIn(path).flatMap((run) => subagentFilesIn(join(path, run)));
    return subagentIdOf(name) === undefined ? [] : path;
  });
}

function foldersIn(folder: string): string[] {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => (entry.isFile() ? [] : entry.name));
}

/** Looks at no other subagent's file. */
export async function findSubagent(folder: string, id: string): Promise<Transcript | undefined> {
  const name = `agent-${id}.jsonl`;
  if (name !== basename(name)) return undefined;
  const own = statTranscript(id, join(folder, name));
  if (own) return own;
  const workflows = join(folder, 'workflows');
  for (const run of await listFolder(workflows)) {
    const found = await findSubagent(join(workflows, run), id);
    if (found) return found;
  }
  return undefined;
}

export async function readMeta(file: string): Promise<z.infer<typeof Meta>> {
  return (await tryReadJson(Meta, file.replace(/\.jsonl$/, '.meta.json'))) ?? {};
}

/** Older versions leave `finished` out, and one that was cut short may never get it. */
export async function hasFinished(file: string): Promise<boolean> {
  const { finished } = await readMeta(file);
  if (finished) return true;
  const last = await first(lastRecords([{ file, start: 0 }], LastWord, '"message"'));
  if (!last) return false;
  if (last.type === 'user') return INTERRUPTION.test(JSON.stringify(last.message.content));
  return (
    last.isApiErrorMessage === true || (finished === undefined && last.message.stop_reason === 'end_turn')
  );
}
