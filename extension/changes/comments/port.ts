// The port through which comments are shown in the editor's diffs. Lines count from 1.
import type { Event } from '../../system/events';

/** One text of a diff. */
export interface DiffSide {
  /** DiffViews that show the same text, such as a working file, have the same name for it. */
  readonly document: string;
  readonly file: string;
  readonly side: 'before' | 'after';
  /** Of a text that is only a part of its file: see `DiffEntry`. */
  readonly lines?: readonly number[];
}

/** A tab with the changes of one session. */
export interface OpenDiff {
  readonly session: string;
  readonly turn?: number;
  readonly title: string;
  readonly sides: readonly DiffSide[];
}

export interface Lines {
  readonly first: number;
  readonly last: number;
}

export interface ShownComment extends Lines {
  readonly id: string;
  readonly document: string;
  readonly heading: string;
  readonly text: string;
  readonly isBeingEdited: boolean;
}

export interface Shown {
  readonly comments: readonly ShownComment[];
  /** The sessions that have any, shown or not. */
  readonly sessions: ReadonlySet<string>;
}

export interface DiffViews {
  /** The one that was in front last comes first. Only their texts take comments. */
  readonly open: readonly OpenDiff[];
  /** That list has changed, or a text of it has. */
  readonly onDidChange: Event;
  documentOf(workingFile: string): string;
  /** Undefined unless the editor has loaded it. */
  textOf(document: string): string | undefined;
  /** In place of what was shown before. */
  show(shown: Shown): void;
}

/** Nothing of it is loaded in a window that has no diff. */
export interface DiffViewsOnDemand {
  load(): Promise<DiffViews>;
  readonly onDidLoad: Event;
}
