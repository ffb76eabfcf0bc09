import { randomUUID } from 'node:crypto';
import { rm, stat } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import * as l10n from '@vscode/l10n';
import type { StoredFlag } from '../../shared/model';
import type { Invocation } from '../agents';
import { unlessMissing } from '../system/errors';
import { isFile, listFolder, readText, writePrivate } from '../system/files';
import { withLock } from '../system/lock';
import { Queue } from '../system/scheduling';

/** The file among the values that holds the key which signs snapshots. */
const SIGNING_KEY = 'key';
/** A value is written before the document that refers to it. */
const SPARE_NEW_MS = 120_000;

/** Random, or a digest of the value. */
const PRIVATE_ID = /^[0-9a-f-]{32,36}$/;

/** The values that a JSON text refers to: by a `privateId` field at any depth, or by the path of their file. */
export function privateIdsIn(text: string): string[] {
  const references = text.matchAll(/(?:"privateId"\s*:\s*"|private(?:\/|\\\\))([\w-]{1,64})"/g);
  return Array.from(references, ([, id = '']) => id);
}

/** Keeps flag values that may hold keys in files of their own, which workspaces only refer to. */
export class PrivateValues {
  readonly #turns = new Queue();

  constructor(
    private readonly dataFolder: string,
    private readonly idFor: (value: string) => string = () => randomUUID(),
  ) {}

  conceal(flags: Invocation['flags']): Promise<StoredFlag[]> {
    return Promise.all(
      flags.map(async (each) => {
        if (typeof each === 'string') return (await this.#ownFlagIn(each)) ?? each;
        const privateId = this.idFor(each.value);
        await this.#write(privateId, each.value);
        return { flag: each.flag, privateId, pass: each.pass };
      }),
    );
  }

  reveal(flags: readonly StoredFlag[]): Promise<string[]> {
    return Promise.all(
      flags.map(async (each) => {
        if (typeof each === 'string') return each;
        const file = this.#pathOf(each.privateId);
        const value = await readText(file);
        if (value === undefined)
          throw new Error(l10n.t('The saved value of {0} is gone: {1}', each.flag, file));
        return `${each.flag}=${each.pass === 'path' ? file : value}`;
      }),
    );
  }

  /** For a document that waits in memory, as for an Undo. Returns what saves its values again, swept or not. */
  async remember(document: unknown): Promise<() => Promise<void>> {
    const ids = privateIdsIn(JSON.stringify(document));
    const values = await Promise.all(ids.map(async (id) => [id, await readText(this.#pathOf(id))] as const));
    return async () => {
      for (const [id, value] of values) if (value !== undefined) await this.#write(id, value);
    };
  }

  /** Deletes each value whose id is in none of the texts. They are not parsed, so a damaged one counts too. */
  async sweep(texts: () => AsyncIterable<string>): Promise<void> {
    let unused: string[] = [];
    for (const id of await listFolder(join(this.dataFolder, 'private')))
      if (id !== SIGNING_KEY && (await this.#isOld(id))) unused.push(id);
    // Twice, since one pass can miss a terminal that is moving from one file to another.
    for (let pass = 0; pass < 2 && unused.length > 0; pass++) {
      for await (const text of texts()) {
        unused = unused.filter((id) => !text.includes(id));
        if (unused.length === 0) return;
      }
    }
    for (const id of unused) {
      await this.#locked(async () => {
        if (await this.#isOld(id)) await rm(this.#pathOf(id), { force: true });
      });
    }
  }

  #write(privateId: string, value: string): Promise<void> {
    return this.#locked(() => writePrivate(this.#pathOf(privateId), value));
  }

  async #isOld(privateId: string): Promise<boolean> {
    const stats = await unlessMissing(stat(this.#pathOf(privateId)));
    return stats?.isFile() === true && Date.now() - stats.mtimeMs > SPARE_NEW_MS;
  }

  /** A value that is named after its content can be written again just as it is swept. */
  #locked(work: () => Promise<void>): Promise<void> {
    return this.#turns.run(() => withLock(join(this.dataFolder, 'private-lock'), work));
  }

  /** A line that we typed names one of our own files, perhaps where an earlier release kept it. */
  async #ownFlagIn(word: string): Promise<StoredFlag | undefined> {
    const [, flag, path = ''] = /^(--[^=]+)=(.+)$/s.exec(word) ?? [];
    const privateId = basename(path);
    const hasMoved = async (): Promise<boolean> =>
      basename(dirname(path)) === 'private' && PRIVATE_ID.test(privateId) && isFile(this.#pathOf(privateId));
    return flag && (path === this.#pathOf(privateId) || (await hasMoved()))
      ? { flag, privateId, pass: 'path' }
      : undefined;
  }

  #pathOf(privateId: string): string {
    return join(this.dataFolder, 'private', privateId);
  }
}
