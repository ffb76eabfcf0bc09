import { isDeepStrictEqual } from 'node:util';
import type { ReportError } from '../system/errors';
import { type Disposable, Emitter } from '../system/events';
import { findHeadFile, readBranch } from '../system/git';
import { coalesce } from '../system/scheduling';
import { PathWatcher } from '../system/watch';

/** The git branch of each folder on the dashboard. */
export class Checkouts implements Disposable {
  readonly #changed = new Emitter();
  readonly onDidChange = this.#changed.event;
  readonly #watcher: PathWatcher;
  #folders: ReadonlySet<string> = new Set();
  #byFolder: ReadonlyMap<string, string> = new Map();

  constructor(reportError: ReportError) {
    this.#watcher = new PathWatcher(() => void this.refresh(), reportError);
  }

  get byFolder(): ReadonlyMap<string, string> {
    return this.#byFolder;
  }

  follow(folders: ReadonlySet<string>): void {
    if (isDeepStrictEqual(folders, this.#folders)) return;
    this.#folders = folders;
    void this.refresh();
  }

  readonly refresh = coalesce(async () => {
    const heads: string[] = [];
    const byFolder = new Map<string, string>();
    // A folder that cannot be read just shows no branch.
    await Promise.allSettled(
      [...this.#folders].map(async (folder) => {
        const head = await findHeadFile(folder);
        if (!head) return;
        heads.push(head);
        const branch = await readBranch(head);
        if (branch) byFolder.set(folder, branch);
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
