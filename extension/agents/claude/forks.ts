import { stat } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import * as z from 'zod';
import { listFolder } from '../../system/files';
import type { Transcript } from '../archive';
import { firstRecord, statTranscript } from '../logs';
import { UUID_KEY } from './recordTree';

const Identified = z.object({ uuid: z.string() });

type Ids = ReadonlySet<string> | ReadonlyMap<string, unknown>;

/** Older versions mark no copy. Of two that share ids, the parent is the one with no others, else the older. */
export async function unmarkedCopies(
  file: string,
  own: Ids,
  idsIn: (relative: Transcript) => Promise<Ids>,
): Promise<string[]> {
  let copies: string[] = [];
  for (const relative of await relativesOf(file)) {
    const transcript = statTranscript(basename(relative, '.jsonl'), relative);
    if (!transcript) continue;
    const theirs = await idsIn(transcript);
    const shared = [...theirs.keys()].filter((id) => own.has(id));
    const [weWentOn, theyWentOn] = [own.size > shared.length, theirs.size > shared.length];
    if (weWentOn === theyWentOn ? await isOlder(relative, file) : weWentOn) copies = copies.concat(shared);
  }
  return copies;
}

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

async function isOlder(file: string, other: string): Promise<boolean> {
  const [mine, theirs] = await Promise.all([stat(file), stat(other)]);
  return mine.birthtimeMs === theirs.birthtimeMs ? file < other : mine.birthtimeMs < theirs.birthtimeMs;
}

async function firstUuid(file: string): Promise<string | undefined> {
  return (await firstRecord(file, Identified, UUID_KEY))?.uuid;
}
