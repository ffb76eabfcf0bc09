import { dirname, join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import * as l10n from '@vscode/l10n';
import * as z from 'zod';
import { messageOf, type ReportError } from './errors';
import { type Disposable, Emitter } from './events';
import { moveFile, readText, writePrivate } from './files';
import { formatJson, parseJson, tryParseJson } from './json';
import { withLock } from './lock';
import { coalesce, Queue } from './scheduling';
import { PathWatcher } from './watch';

export interface DocumentKind<Value> {
  readonly schema: z.ZodType<Value>;
  /** What a missing file stands for. It has the format version that this release writes. */
  readonly empty: Value;
  fileOf(id: string): string;
  lockOf(id: string): string;
}

/** The places of a kind that is kept as `<id>.json` in the data folder, or in a folder of that. */
export function jsonFilesIn(
  dataFolder: string,
  folder = '',
): Pick<DocumentKind<unknown>, 'fileOf' | 'lockOf'> {
  return {
    fileOf: (id) => join(dataFolder, folder, `${id}.json`),
    lockOf: (id) => join(dataFolder, 'locks', id),
  };
}

class Damaged extends Error {}

const Versioned = z.object({ version: z.number() });

/** Small JSON files of one kind, which any window may change under a lock, and all of them follow. */
export class Documents<Value extends { readonly version: number }> implements Disposable {
  readonly #changed = new Emitter();
  readonly onDidChange = this.#changed.event;
  readonly #known = new Map<string, { readonly value: Value; readonly problem?: string }>();
  /** Reads and writes take turns, so that an older reading never replaces a newer one. */
  readonly #turns = new Queue();
  readonly #watcher: PathWatcher;
  #followed: readonly string[] = [];

  constructor(
    private readonly kind: DocumentKind<Value>,
    private readonly reportError: ReportError,
  ) {
    this.#watcher = new PathWatcher(() => void this.reload(), reportError);
  }

  /** As last read. */
  get(id: string): Value {
    return this.#known.get(id)?.value ?? this.kind.empty;
  }

  problemOf(id: string): string | undefined {
    return this.#known.get(id)?.problem;
  }

  get followed(): readonly string[] {
    return this.#followed;
  }

  /** A program that ends at once needs no watch. */
  follow(ids: readonly string[], { watches = true } = {}): void {
    if (isDeepStrictEqual(ids, this.#followed)) return;
    this.#followed = ids;
    if (watches) this.#watcher.watchOnly(ids.map((id) => dirname(this.kind.fileOf(id))));
    void this.reload();
  }

  /** Never rejects: a file that cannot be read keeps its last value, and has a problem. */
  readonly reload = coalesce(() =>
    this.#turns.run(async () => {
      for (const id of this.#followed) {
        await this.#read(id).then(
          (value) => this.#learn(id, { value }),
          (error: unknown) => this.#learn(id, { value: this.get(id), problem: messageOf(error) }),
        );
      }
    }),
  );

  /** As it is on disk now, for a program that follows nothing. */
  read(id: string): Promise<Value> {
    return this.#read(id).catch(async (error: unknown) => {
      if (!(error instanceof Damaged)) throw error;
      await this.update(id, (value) => value);
      return this.get(id);
    });
  }

  /** Applies a pure edit to what is on disk. Returns whether it changed anything. */
  update(id: string, edit: (value: Value) => Value): Promise<boolean> {
    return this.#turns.run(() =>
      withLock(this.kind.lockOf(id), async (assertHeld) => {
        const before = await this.#read(id).catch((error: unknown) => this.#setAside(id, error));
        this.#learn(id, { value: before });
        const value = edit(before);
        if (isDeepStrictEqual(value, before)) return false;
        assertHeld();
        await writePrivate(this.kind.fileOf(id), formatJson(value));
        this.#learn(id, { value });
        return true;
      }),
    );
  }

  dispose(): void {
    this.#watcher.dispose();
  }

  async #read(id: string): Promise<Value> {
    const { schema, empty } = this.kind;
    const file = this.kind.fileOf(id);
    const text = await readText(file);
    if (text === undefined) return empty;
    if ((tryParseJson(Versioned, text)?.version ?? 0) > empty.version) {
      throw new Error(l10n.t('{0} was saved by a newer AI Workspace and is read-only here.', file));
    }
    const parsed = parseJson(schema, text);
    if (!parsed.ok) throw new Damaged(l10n.t('{0} cannot be read: {1}', file, parsed.reason));
    return parsed.value;
  }

  /** Work goes on from the last good reading. */
  async #setAside(id: string, error: unknown): Promise<Value> {
    if (!(error instanceof Damaged)) throw error;
    const file = this.kind.fileOf(id);
    const aside = `${file}.${Date.now()}.damaged`;
    await moveFile(file, aside);
    await writePrivate(file, formatJson(this.get(id)));
    this.reportError(new Error(l10n.t('{0} It was moved to {1}.', error.message, aside)));
    return this.get(id);
  }

  #learn(id: string, reading: { readonly value: Value; readonly problem?: string }): void {
    if (isDeepStrictEqual(reading, this.#known.get(id))) return;
    this.#known.set(id, reading);
    this.#changed.fire();
  }
}
