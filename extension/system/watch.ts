import { resolve } from 'node:path';
import type { Disposable } from './events';
import type { ReportError } from './errors';
import { faultOf } from './faults';
import { Throttle } from './scheduling';
import { watchPath } from './watchPath';

const RETRY_MS = 3000;

/** Watches a changing set of files and folders, one level deep unless told. They need not exist yet. */
export class PathWatcher implements Disposable {
  readonly #watchers = new Map<string, Disposable>();
  /** Those that the system had no watch for. Each new try counts as a change, which makes it a poll. */
  readonly #refused = new Set<string>();
  readonly #retry = new Throttle(RETRY_MS, () => this.#watchAgain());
  #isPolling = false;
  #disposed = false;

  constructor(
    private readonly onChange: () => void,
    private readonly onError: ReportError,
    private readonly levels = 1,
  ) {}

  watchOnly(paths: Iterable<string>): void {
    const wanted = new Set(this.#disposed ? [] : paths);
    for (const path of this.#watchers.keys()) if (!wanted.has(path)) this.#close(path);
    for (const path of wanted) {
      if (this.#watchers.has(path)) continue;
      const { levels, onChange } = this;
      const watcher = watchPath({
        root: resolve(path),
        levels,
        onChange,
        onError: (error) => this.#fail(path, error),
      });
      this.#watchers.set(path, watcher);
    }
  }

  dispose(): void {
    this.#disposed = true;
    this.#retry.cancel();
    this.watchOnly([]);
  }

  #close(path: string): void {
    this.#watchers.get(path)?.dispose();
    this.#watchers.delete(path);
    this.#refused.delete(path);
  }

  #fail(path: string, error: unknown): void {
    const isRefusal = faultOf(error) === 'no-watches';
    if (!isRefusal || !this.#isPolling) this.onError(error);
    if (!isRefusal) return;
    this.#isPolling = true;
    this.#refused.add(path);
    this.#retry.request();
  }

  #watchAgain(): void {
    this.#isPolling = this.#refused.size > 0;
    if (!this.#isPolling) return;
    const wanted = [...this.#watchers.keys()];
    for (const path of this.#refused) this.#close(path);
    this.watchOnly(wanted);
    this.#retry.request();
  }
}
