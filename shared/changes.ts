// What one session has changed with its edit tools, and those of its subagents.

/** Lines, net: one that it wrote and then took out again counts for nothing. */
export interface Counts {
  readonly added: number;
  readonly removed: number;
}

export interface Tally extends Counts {
  readonly files: number;
  /** What these changed cannot be told, so with any the rest may be incomplete. */
  readonly shellCommands: number;
}

export interface EditedFile extends Counts {
  /** Names it in an action. */
  readonly id: string;
  /** From the root of the session's checkout, or whole if it lies outside. */
  readonly path: string;
  readonly movedFrom?: string;
  readonly change: 'add' | 'delete' | 'update';
  readonly isReviewed: boolean;
  /** Its edits cannot be told apart in the file as it is now, so its diff shows them as they were recorded. */
  readonly isAsRecorded: boolean;
}

export interface EditedTurn extends Tally {
  /** From 1, among all of the session's turns. */
  readonly number: number;
  /** On one line. */
  readonly prompt: string;
  readonly at?: number;
  readonly isUndone: boolean;
}

export interface SessionChanges {
  readonly files: readonly EditedFile[];
  /** Those that edited a file or ran a command, the oldest first. */
  readonly turns: readonly EditedTurn[];
  readonly shellCommands: number;
  /** The checkout's uncommitted files that hold something other than its edits. */
  readonly otherFiles: readonly string[];
  /** Each names a part of its work that could not be read. */
  readonly problems: readonly string[];
}
