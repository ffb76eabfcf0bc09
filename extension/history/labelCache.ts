import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { Home, Label, Transcript } from '../agents';
import { cachePrefixOf } from './cacheNames';
import { readWhole, writeWhole } from './index/chunkFile';

type Row = readonly [id: string, file: string, stamp: string, label: Label];

/** The labels of one config folder's transcripts. A cache that is missing or damaged counts as empty. */
export class LabelCache {
  readonly file: string;
  /** By id: a conversation is seldom in two files. */
  #rows: Map<string, Row[]> | undefined;
  #count = -1;

  constructor(cacheFolder: string, home: Home) {
    // Earlier releases wrote plain JSON under this name, and their titles must not be left behind.
    this.file = join(cacheFolder, 'labels', `${cachePrefixOf(home)}.json`);
  }

  get({ id, file, stamp }: Transcript): Label | undefined {
    this.#rows ??= this.#byId((readWhole(this.file)?.json ?? []) as readonly Row[]);
    return this.#rows.get(id)?.find((row) => row[1] === file && row[2] === stamp)?.[3];
  }

  async keepOnly(labelled: ReadonlyMap<Transcript, Label>): Promise<void> {
    if (
      labelled.size === this.#count &&
      [...labelled].every(([transcript, label]) => this.get(transcript) === label)
    )
      return;
    const rows = [...labelled].map(([{ id, file, stamp }, label]): Row => [id, file, stamp, label]);
    this.#rows = this.#byId(rows);
    // A file of another format reads as empty, and may still hold titles.
    if (rows.length === 0) return rm(this.file, { force: true }).catch(() => undefined);
    writeWhole(this.file, rows);
  }

  #byId(rows: readonly Row[]): Map<string, Row[]> {
    const byId = new Map<string, Row[]>();
    for (const row of rows) byId.set(row[0], [...(byId.get(row[0]) ?? []), row]);
    this.#count = rows.length;
    return byId;
  }
}
