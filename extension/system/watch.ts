import { dirname, resolve } from 'node:path';
import { type FSWatcher, watch } from 'chokidar';
import type { Disposable } from './events';
import type { ReportError } from './errors';

/** Watches a changing set of files and folders, one level deep. They need not exist yet. */
export class PathWatcher implements Disposable {
  readonly #watchers = new Map<string, FSWatcher>();
  #disposed = false;

  constructor(
    private readonly onChange: () => void,
    private readonly onError: ReportError,
  ) {}

  watchOnly(paths: Iterable<string>): void {
    const wanted = new Set(this.#disposed ? [] : paths);
    for (const [path, watcher] of this.#watchers) {
      if (wanted.has(path)) continue;
      this.#watchers.delete(path);
      watcher.close().catch(this.onError);
    }
    for (const path of wanted) {
      if (this.#watchers.has(path)) continue;
      const watcher = watchOneLevel(resolve(path))
        .on('all', this.onChange)
        // What changed while the watch was being set up raised no event.
        .on('ready', this.onChange)
        .on('error', this.onError);
      this.#watchers.set(path, watcher);
    }
  }

  dispose(): void {
    this.#disposed = true;
    this.watchOnly([]);
  }
}

/**
 * Not `depth: 0`: while a path is missing, chokidar 6.0 counts depth from the nearest folder that
 * exists, and so never enters the path once it appears. It ignores no folder on the way there.
 */
function watchOneLevel(root: string): FSWatcher {
  return watch(root, {
    ignored: (path) => resolve(path) !== root && dirname(resolve(path)) !== root,
    // With no depth given, macOS and Windows would otherwise watch the whole tree.
    backend: 'native',
    ignoreInitial: true,
    atomic: false,
  });
}
