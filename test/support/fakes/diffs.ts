import { existsSync, readFileSync } from 'node:fs';
import type { DiffViews, DiffViewsOnDemand, OpenDiff, Shown } from '../../../extension/changes/comments/port';
import { Emitter } from '../../../extension/system/events';

interface FakeEntry {
  readonly file: string;
  readonly before?: string;
  /** Without it, the working file. */
  readonly after?: string;
  readonly lines?: number[];
}

/** A working file's document is its path. A made text has a new name each time that its diff opens. */
export class FakeDiffs implements DiffViews, DiffViewsOnDemand {
  readonly changed = new Emitter();
  readonly #loaded = new Emitter();
  readonly onDidChange = this.changed.event;
  readonly onDidLoad = this.#loaded.event;
  readonly #made = new Map<string, string>();
  open: OpenDiff[] = [];
  shown: Shown = { comments: [], sessions: new Set() };

  load = async () => this;
  documentOf = (file: string) => file;
  show = (shown: Shown) => void (this.shown = shown);

  textOf(document: string) {
    return this.#made.get(document) ?? (existsSync(document) ? readFileSync(document, 'utf8') : undefined);
  }

  /** Puts a session's diff in front, in place of its earlier one. */
  bringUp(session: string, title: string, ...entries: FakeEntry[]): OpenDiff {
    const make = (text: string) => {
      this.#made.set(`made ${this.#made.size}`, text);
      return `made ${this.#made.size - 1}`;
    };
    const sides = entries.flatMap(({ file, before = '', after, lines }) => [
      { document: make(before), file, side: 'before' as const, lines },
      { document: after === undefined ? file : make(after), file, side: 'after' as const, lines },
    ]);
    this.open = [{ session, title, sides }, ...this.open.filter((diff) => diff.session !== session)];
    this.#loaded.fire();
    this.changed.fire();
    return this.open[0];
  }

  closeFront(): void {
    this.open = this.open.slice(1);
    this.changed.fire();
  }
}
