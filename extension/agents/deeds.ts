// What a conversation did to files, in terms that every agent shares.

/** As in a unified diff. Each line has its sign, and its line break if it has one. */
export interface Hunk {
  /** Where it begins in the earlier text and in the later, from 0. */
  readonly oldAt: number;
  readonly newAt: number;
  readonly lines: readonly string[];
  /** Where it was printed with two spaces for each leading tab: the indexes of the lines that may still be so. */
  readonly guessed?: readonly number[];
  /** Nothing follows it in the file. */
  readonly isLast?: boolean;
}

/** What one call of an edit tool has done to one file. */
export interface Edit {
  /** Whole. */
  readonly path: string;
  readonly movedTo?: string;
  readonly change: 'add' | 'update' | 'delete';
  readonly hunks: readonly Hunk[];
  /** The record lacks carriage returns, which the file may have. */
  readonly lacksReturns?: boolean;
  /** All that the file held just before, other people's changes included. */
  readonly before?: string;
  /** Where it wrote the whole file: exactly what it wrote. */
  readonly after?: string;
  /** An exact copy of the file, as it was at most one turn before. */
  readonly backup?: string;
  /** An `add` that may have replaced a file, of which nothing is recorded. */
  readonly mayReplace?: boolean;
  /** Its hunks tell roughly what changed and not where, so it can only be shown. */
  readonly isRough?: boolean;
}

/** Ids hold across the transcripts of a conversation, its subagents and its forks, which repeat records. */
export type Deed = { readonly id: string; readonly at?: number } & (
  | {
      readonly kind: 'turn';
      readonly prompt: string;
      /** What a subagent calls this turn. */
      readonly key?: string;
      /** The record that it goes on from. A second turn with the same has taken back the first, and all since. */
      readonly follows?: string;
    }
  | { readonly kind: 'edits'; readonly edits: readonly Edit[]; readonly turnKey?: string }
  | { readonly kind: 'command'; readonly turnKey?: string }
  /** The call with this id does not count: it was refused, or another conversation made it. */
  | { readonly kind: 'void' }
  | { readonly kind: 'rewind'; readonly turns: number }
);

export interface Deeds {
  readonly own: readonly Deed[];
  readonly ofSubagents: readonly (readonly Deed[])[];
  /** Each names something that could not be read, and why. */
  readonly problems: readonly string[];
}

/** `whole` keeps `before` and `after`, which counting does not need. */
export type Detail = 'hunks' | 'whole';
