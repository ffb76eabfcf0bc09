import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import * as l10n from '@vscode/l10n';
import { type Home, keyOfHome } from '../../agents';
import { digestOf } from '../../system/digest';
import { hasCode, messageOf } from '../../system/errors';
import { listFolder, makePrivateFolder } from '../../system/files';
import { paced } from '../../system/pace';
import { cachePrefixOf } from '../cacheNames';
import type { StoredSession } from '../port';
import { CacheFileWriter, READ_BYTES, readCacheFile } from './cacheFile';

/** Raise it when the lines of a cache file change, or what the agents' readers count as a message. */
const FORMAT = 2;

/** The cache as one search or listing uses it: a file for each conversation, named after its transcript's state. */
export class CacheFolder {
  readonly #buffer = Buffer.allocUnsafe(READ_BYTES);
  readonly #names = new Map<StoredSession, string>();
  readonly #prefixes: ReadonlyMap<string, string>;
  #present = new Set<string>();
  #reported = false;
  readonly #folder: string;

  constructor(
    cacheFolder: string,
    homes: readonly Home[],
    private readonly onProblem: (problem: string) => void,
  ) {
    this.#folder = join(cacheFolder, 'search');
    this.#prefixes = new Map(homes.map((home) => [keyOfHome(home), cachePrefixOf(home)]));
  }

  /** Before `read` and `replace`. */
  async open(): Promise<void> {
    await makePrivateFolder(this.#folder).catch(this.#report);
    await this.#list();
  }

  /** Removes the text of every conversation that has changed or is gone. Other config folders keep theirs. */
  async keepOnly(sessions: readonly StoredSession[]): Promise<void> {
    await this.#list();
    const prefixes = [...this.#prefixes.values()];
    const unwanted = new Set(
      [...this.#present].filter((name) => prefixes.some((prefix) => name.startsWith(prefix))),
    );
    const pace = paced();
    for (const session of unwanted.size > 0 ? sessions : []) {
      unwanted.delete(this.#nameOf(session));
      await pace();
    }
    for (const name of unwanted) await this.#remove(name);
  }

  /** Undefined if the conversation is not cached. A damaged file throws as it is read. */
  read(session: StoredSession): Iterable<Buffer> | undefined {
    const name = this.#nameOf(session);
    return this.#present.has(name) ? readCacheFile(join(this.#folder, name), this.#buffer) : undefined;
  }

  async replace(session: StoredSession): Promise<CacheFileWriter> {
    const name = this.#nameOf(session);
    if (this.#present.has(name)) await this.#remove(name);
    return new CacheFileWriter(join(this.#folder, name), (error) => {
      // Another search has got there first.
      if (!hasCode(error, 'EEXIST')) this.#report(error);
    });
  }

  async #list(): Promise<void> {
    this.#present = new Set((await listFolder(this.#folder).catch(this.#report)) ?? []);
  }

  #nameOf(session: StoredSession): string {
    const { id, file, stamp } = session.transcript;
    const prefix = this.#prefixes.get(keyOfHome(session.home)) ?? cachePrefixOf(session.home);
    const name =
      this.#names.get(session) ?? `${prefix}-${digestOf(`${FORMAT}\0${id}\0${file}\0${stamp}`, 32)}`;
    this.#names.set(session, name);
    return name;
  }

  #remove(name: string): Promise<void> {
    return rm(join(this.#folder, name), { recursive: true, force: true }).catch(this.#report);
  }

  readonly #report = (error: unknown): undefined => {
    if (this.#reported) return;
    this.#reported = true;
    this.onProblem(l10n.t('The search cache in {0} cannot be updated: {1}', this.#folder, messageOf(error)));
  };
}
