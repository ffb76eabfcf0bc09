import { isDeepStrictEqual } from 'node:util';
import type { ReportError } from '../system/errors';
import { type Disposable, Emitter } from '../system/events';
import { findHeadFile, isLinkedHead, readBranch } from '../system/git';
import { coalesce } from '../system/scheduling';
import { PathWatcher } from '../system/watch';

export interface CheckoutFacts {
  readonly branch?: string;
  /** It is a linked worktree, and not its repository's main checkout. */
  readonly isLinked: boolean;
}

/** The git checkout of each folder that a terminal or a session has. */
export class Checkouts implements Disposable {
  readonly #changed = new Emitter();
  readonly onDidChange = this.#changed.event;
  readonly #watcher: PathWatcher;
  #folders: ReadonlySet<string> = new Set();
  #byFolder: ReadonlyMap<string, CheckoutFacts> = new Map();

  constructor(reportError: ReportError) {
    this.#watcher = new PathWatcher(() => void this.refresh(), reportError);
  }

  get byFolder(): ReadonlyMap<string, CheckoutFacts> {
    return this.#byFolder;
  }

  follow(folders: ReadonlySet<string>): void {
    if (isDeepStrictEqual(folders, this.#folders)) return;
    this.#folders = folders;
    void this.refresh();
  }

  readonly refresh = coalesce(async () => {
    const heads: string[] = [];
    const byFolder = new Map<string, CheckoutFacts>();
    // A folder that cannot be read just shows no branch.
    await Promise.allSettled(
      [...this.#folders].map(async (folder) => {
        const head = await findHeadFile(folder);
        if (!head) return;
        heads.push(head);
        byFolder.set(folder, { branch: await readBranch(head), isLinked: await isLinkedHead(head) });
      }),
    );
    this.#watcher.watchOnly(heads);
    if (isDeepStrictEqual(byFolder, this.#byFolder)) return;
    this.#byFolder = byFolder;
    this.#changed.fire();
  });

  dispose(): void {
    this.#watcher.dispose();
  }
}
