import type * as vscode from 'vscode';
import type { DiffViewsOnDemand } from '../../changes/comments/port';
import { type Disposable, Emitter } from '../../system/events';
import type { EditorDiffs } from './editorDiffs';

const KEY = 'diffs';

/** All else in this folder loads with the first diff. */
export class EditorDiffsOnDemand implements DiffViewsOnDemand, Disposable {
  readonly #loaded = new Emitter();
  readonly onDidLoad = this.#loaded.event;
  #loading: Promise<EditorDiffs> | undefined;
  #diffs: EditorDiffs | undefined;

  /** `state` is the folder's, which the editor saves and loses together with its tabs. */
  constructor(private readonly state: vscode.Memento) {}

  get current(): EditorDiffs | undefined {
    return this.#diffs;
  }

  load(): Promise<EditorDiffs> {
    return (this.#loading ??= import('./editorDiffs').then(({ EditorDiffs }) => {
      this.#diffs = new EditorDiffs({
        get: () => this.state.get(KEY),
        set: (value) => this.state.update(KEY, value),
      });
      this.#loaded.fire();
      return this.#diffs;
    }));
  }

  /** For the diffs that the editor brings back with its window. */
  async revive(): Promise<void> {
    if (this.state.get(KEY) !== undefined) await this.load();
  }

  dispose(): void {
    this.#diffs?.dispose();
  }
}
