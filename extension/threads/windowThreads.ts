import { join } from 'node:path';
import type { ThreadsState } from '../../shared/threads';
import { type Disposable, disposeTogether, Emitter } from '../system/events';
import type { Editor } from '../windows/editor';
import { THREADS } from './folder';
import { defaultLocation, type Location, ownLocation } from './locate';
import type { ThreadMemory } from './memory';

/** The threads that one window sees, and which conversation works on which. */
export class WindowThreads implements Disposable {
  readonly #changed = new Emitter();
  readonly onDidChange = this.#changed.event;
  readonly #subscriptions: Disposable;
  #names: ThreadsState['threadNames'] = {};

  constructor(
    readonly memory: ThreadMemory,
    readonly editor: Pick<Editor, 'folders' | 'onDidChangeFolders'>,
  ) {
    const update = (): void => {
      this.#names = Object.fromEntries(memory.currentThreads.map(({ by, thread }) => [by, thread]));
      this.#changed.fire();
    };
    this.#subscriptions = disposeTogether(
      memory,
      memory.onDidChange(update),
      editor.onDidChangeFolders(update),
    );
    memory.follow();
  }

  get names(): ThreadsState['threadNames'] {
    return this.#names;
  }

  /** Where the window's folders have their threads, or would. */
  ownPaths(): string[] {
    return this.editor.folders().map((folder) => join(folder, THREADS));
  }

  /** Those of the window's folders or, if none has any, the default. */
  async locations(): Promise<Location[]> {
    const own = (await Promise.all(this.editor.folders().map(ownLocation))).filter(
      (each) => each !== undefined,
    );
    const distinct = [...new Map(own.map((location) => [location.folder.path, location])).values()];
    const fallback = distinct.length > 0 ? undefined : await defaultLocation(this.memory);
    return fallback ? [fallback] : distinct;
  }

  dispose(): void {
    this.#subscriptions.dispose();
  }
}
