import type { z } from 'zod';

export interface MenuEntry {
  /** A kind of row on the dashboard, the More of an agent's row, the dashboard's title bar, a terminal's tab, a file, the title bar of a brief or of an agent's diff, or a comment in one. */
  readonly on:
    | 'workspace'
    | 'agent'
    | 'more'
    | 'team'
    | 'threads'
    | 'thread'
    | 'topic'
    | 'dashboard'
    | 'terminalTab'
    | 'file'
    | 'brief'
    | 'diff'
    | 'newComment'
    | 'comment'
    | 'editedComment';
  /** A VS Code `when` clause over the row's conditions, or for a diff over the keys of `vscode/diffs/editorDiffs.ts`. */
  readonly when?: string;
  readonly group: string;
  /** On the diff of one turn, the action gets that as well as the session. */
  readonly passesTurn?: true;
}

export interface Keys {
  /** The letter that follows the chord prefix. */
  readonly chord: string;
  /** One stroke as well. A desktop or an AltGr layout may keep it from the editor. */
  readonly direct?: { readonly key: string; readonly mac: string; readonly takenInCursor?: true };
}

/** What must hold for the palette to list a command. The last is an agent's id after `has.`: it is installed. */
export type Situation =
  | 'hasWorkspace'
  | 'hasOpenWorkspace'
  | 'canMute'
  | 'canUnmute'
  | 'hasTerminal'
  | 'hasClosed'
  | 'hasStrayTab'
  | 'hasFailedLaunch'
  | 'hasRecovery'
  | 'canReply'
  | 'canSleep'
  | 'hasUnread'
  | 'hasInterrupted'
  | 'hasNeeds'
  | 'hasTeam'
  | 'hasProposal'
  | 'hasWorktree'
  | 'hasEdits'
  | 'hasChanges'
  | 'hasThreads'
  | `has.${string}`;

/** Something that a user or a program can ask for. `npm run manifest` writes the commands and menus from these. */
export interface Action<Argument extends z.ZodObject = z.ZodObject> {
  /** It is the command `aiWorkspace.<name>` if it has a title. */
  readonly title?: string;
  /** By default it is always there. False for one that acts on a row, whose menu has it. `withFile`: a file is in front. `withBrief`: a brief is. `withComments`: some are unsent. */
  readonly inPalette?: false | 'withFile' | 'withBrief' | 'withComments' | Situation;
  readonly icon?: string;
  readonly keys?: Keys;
  readonly menus?: readonly MenuEntry[];
  /** Another window or the command line may call it. */
  readonly viaSocket?: true;
  /** By default a second click is dropped while the first is at work. `overlaps` drops only a double click. */
  readonly secondClick?: 'runs' | 'overlaps';
  readonly argument: Argument;
  /** Asks for what its argument leaves open, and throws its refusal. */
  run(argument: z.output<Argument>): unknown;
}

/** By name. */
export type Actions = Readonly<Record<string, Action>>;

/** A menu passes every id of its row, and an action takes only some. */
export function fittedTo(argument: z.ZodObject, target: object): object {
  return Object.fromEntries(Object.entries(target).filter(([key]) => key in argument.shape));
}

/** Gives `run` the type of its argument. */
export function action<Argument extends z.ZodObject>(definition: Action<Argument>): Action {
  return definition;
}
