import { connect, type Socket } from 'node:net';
import type { ReportError } from '../system/errors';
import type { Disposable } from '../system/events';
import { PathWatcher } from '../system/watch';
import { pathsOf, recordsFolderOf } from './paths';

/** A process closes its sockets just before the system stops listing it. */
const DYING_MS = 200;

/** Watches the records. A killed holder changes no file, so this also keeps a silent connection to each. */
export class HolderChanges implements Disposable {
  readonly #files: PathWatcher;
  readonly #sockets = new Map<string, Socket>();
  readonly #timers = new Set<NodeJS.Timeout>();

  constructor(
    private readonly dataFolder: string,
    private readonly onChange: () => void,
    reportError: ReportError,
  ) {
    this.#files = new PathWatcher(onChange, reportError, 0);
    this.#files.watchOnly([recordsFolderOf(dataFolder)]);
  }

  follow(ids: readonly string[]): void {
    for (const [id, socket] of this.#sockets) {
      if (ids.includes(id)) continue;
      this.#sockets.delete(id);
      socket.destroy();
    }
    for (const id of ids) if (!this.#sockets.has(id)) this.#connect(id);
  }

  dispose(): void {
    this.#files.dispose();
    this.follow([]);
    for (const timer of this.#timers) clearTimeout(timer);
  }

  #connect(id: string): void {
    const socket = connect(pathsOf(this.dataFolder, id).socket).on('error', () => undefined);
    this.#sockets.set(id, socket.unref().resume());
    socket.on('close', () => {
      if (this.#sockets.get(id) !== socket) return;
      const timer = setTimeout(() => {
        this.#timers.delete(timer);
        this.onChange();
      }, DYING_MS);
      this.#timers.add(timer);
    });
  }
}
