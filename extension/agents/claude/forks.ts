import { stat } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import * as z from 'zod';
import { listFolder } from '../../system/files';
import { firstRecord } from '../logs';
import { UUID_KEY } from './recordTree';

const Identified = z.object({ uuid: z.string() });

/** The transcripts beside this one that begin with the same record: its forks, and what it was forked from. */
export async function relativesOf(file: string): Promise<string[]> {
  const root = await firstUuid(file);
  const relatives: string[] = [];
  for (const name of root === undefined ? [] : await listFolder(dirname(file))) {
    if (name === basename(file) || !name.endsWith('.jsonl')) continue;
    const other = join(dirname(file), name);
    if ((await firstUuid(other).catch(() => undefined)) === root) relatives.push(other);
  }
  return relatives;
}

export async function isOlder(file: string, other: string): Promise<boolean> {
  const [mine, theirs] = await Promise.all([stat(file), stat(other)]);
  return mine.birthtimeMs === theirs.birthtimeMs ? file < other : mine.birthtimeMs < theirs.birthtimeMs;
}

async function firstUuid(file: string): Promise<string | undefined> {
  return (await firstRecord(file, Identified, UUID_KEY))?.uuid;
}
