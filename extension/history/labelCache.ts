import { readFile, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { writeFile } from 'atomically';
import * as z from 'zod';
import type { Home, Label, Transcript } from '../agents';
import { makePrivateFolder } from '../system/files';
import { tryParseJson } from '../system/json';
import { cachePrefixOf } from './cacheNames';

/** Raise it when the agents' readers would give a transcript another label. */
const FORMAT = 2;

const CachedLabel = z.object({
  id: z.string(),
  file: z.string(),
  stamp: z.string(),
  label: z.object({
    title: z.string().optional(),
    name: z.string().optional(),
    autoTitle: z.string().optional(),
    cwd: z.string().optional(),
    branch: z.string().optional(),
    parentId: z.string().optional(),
    isSubagent: z.boolean().optional(),
    blank: z.boolean().optional(),
    updatedAt: z.number().optional(),
  }),
});
type CachedLabel = z.infer<typeof CachedLabel>;

const CacheFile = z.object({ format: z.literal(FORMAT), labels: z.array(CachedLabel) });

/** The labels of one config folder's transcripts. A cache that is missing or damaged counts as empty. */
export class LabelCache {
  readonly file: string;
  #labels: Promise<ReadonlyMap<string, CachedLabel>> | undefined;

  constructor(cacheFolder: string, home: Home) {
    this.file = join(cacheFolder, 'labels', `${cachePrefixOf(home)}.json`);
  }

  async get(transcript: Transcript): Promise<Label | undefined> {
    const cached = (await this.#load()).get(keyOf(transcript));
    return cached?.stamp === transcript.stamp ? cached.label : undefined;
  }

  async keepOnly(labelled: ReadonlyMap<Transcript, Label>): Promise<void> {
    const before = await this.#load();
    const labels = [...labelled].map(([{ id, file, stamp }, label]) => ({ id, file, stamp, label }));
    const isKnown = (each: CachedLabel): boolean => before.get(keyOf(each))?.stamp === each.stamp;
    // A file of another format reads as empty, and may still hold titles.
    if (labels.length === 0) await rm(this.file, { force: true }).catch(() => undefined);
    if (labels.length === before.size && labels.every(isKnown)) return;

    this.#labels = Promise.resolve(byKey(labels));
    await makePrivateFolder(dirname(this.file));
    await writeFile(this.file, JSON.stringify({ format: FORMAT, labels }), { mode: 0o600, fsync: false });
  }

  #load(): Promise<ReadonlyMap<string, CachedLabel>> {
    return (this.#labels ??= readFile(this.file, 'utf8').then(
      (text) => byKey(tryParseJson(CacheFile, text)?.labels ?? []),
      () => new Map(),
    ));
  }
}

function byKey(labels: readonly CachedLabel[]): Map<string, CachedLabel> {
  return new Map(labels.map((each) => [keyOf(each), each]));
}

function keyOf({ id, file }: Pick<Transcript, 'id' | 'file'>): string {
  return `${id}\0${file}`;
}
