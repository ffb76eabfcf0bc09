import type { AgentId } from '../../shared/model';
import type { SpokenMessage } from '../../shared/sessions';
import type { FileChange, Step, ToolKind } from '../../shared/transcript';
import type { Activity } from './activity';
import type { Bookmark, Pass } from './findings';
import type { Spending } from './spending';
import type { Deeds, Detail } from './deeds';

/** A stored conversation, as far as a listing tells. */
export interface Transcript {
  readonly id: string;
  readonly file: string;
  /** Differs whenever the content does. */
  readonly stamp: string;
  /** Of the file, which a backup or a rename changes too. Users are shown `updatedAt`. */
  readonly modifiedAt: number;
  /** The conversation that it is stored under, and is deleted with. No listing has such a transcript. */
  readonly ownerId?: string;
  /** When a rewind began this file, which leaves no entry. */
  readonly rewoundAt?: number;
}

/** What a list shows of a conversation. */
export interface Label {
  /** The user's, else the generated one, else the first real prompt, on one line. */
  readonly title?: string;
  /** The name that it was given in its agent, as with `/rename`. */
  readonly name?: string;
  /** Its title if it had no name: the generated one, else the first prompt. */
  readonly autoTitle?: string;
  /** The folder that it was launched in, or last moved to. */
  readonly cwd?: string;
  readonly branch?: string;
  /** The session that started it. */
  readonly parentId?: string;
  /** It is part of another conversation, and so not listed as one of its own. */
  readonly isSubagent?: boolean;
  /** There is nothing in it to read or to come back to. */
  readonly blank?: boolean;
  /** When the last thing was said or done, if the records tell. */
  readonly updatedAt?: number;
}

/** Where a conversation stands. */
export interface Progress {
  readonly model?: string;
  readonly context?: { readonly used: number; readonly window?: number };
  /** The tool call that has no result yet, such as "Edit src/cart.ts". */
  readonly doing?: string;
}

export type Summary = Label & Progress;

/** What a tool did, in terms that every agent shares. */
export interface Act {
  readonly tool: ToolKind;
  /** A command line, or the explanation of a to-do list. */
  readonly title?: string;
  readonly files?: readonly FileChange<string>[];
  /** How many more files changed, of which there is no diff. */
  readonly moreFiles?: number;
  readonly steps?: readonly Step<string>[];
}

/** Something said or done. Injected context and the output of commands are neither. */
export type Content = { readonly at?: number } & (
  | (SpokenMessage & {
      readonly kind: 'message';
      /** It starts no turn: it is part of a tool's dialog, or a command that the client runs by itself. */
      readonly via?: 'tool' | 'command';
      /** With `detailed`: it puts a plan to the user. */
      readonly isPlan?: true;
    })
  | {
      readonly kind: 'call';
      readonly callId: string;
      readonly tool?: string;
      readonly summary: string;
      readonly input: string;
      /** With `detailed`: what it asks for. */
      readonly act?: Act;
      /** With `detailed`: a script makes it, so the record of its act has another id. */
      readonly scripted?: true;
    }
  /** Without a `callId` it is a failure of the turn, or of reading it. */
  | {
      readonly kind: 'result';
      readonly callId: string;
      readonly text: string;
      readonly failed: boolean;
      /** It stands for something that could not be read, and so comes with `messagesOnly` too. */
      readonly leftOut?: true;
      /** With `detailed`, as are the rest: what was done, where that is known better than from the call. */
      readonly act?: Act;
      /** It is the client's own record of the act, and outranks what the model was told. */
      readonly isRecord?: true;
      /** Why it is no plain success or failure. `unconfirmed` has no sign that an edit was applied. */
      readonly outcome?: 'refused' | 'running' | 'unconfirmed';
      readonly exitCode?: number;
    }
);

export type Call = Extract<Content, { kind: 'call' }>;
export type Result = Extract<Content, { kind: 'result' }>;

export type Entry = Content & {
  /** Unique within the conversation, rising, and unchanged by what is appended. */
  readonly position: number;
  /** Its turn was taken back. */
  readonly rewound?: true;
};

export interface ReadOptions {
  /** Exclusive. Without it, reading starts at the very end or the very beginning. */
  readonly from?: number;
  readonly backwards?: boolean;
  /** Spares the work of parsing tool calls and their results. */
  readonly messagesOnly?: boolean;
  /** For a reader: tells what each tool did, and takes the client's wrappers off its output. */
  readonly detailed?: boolean;
  /** Includes the turns that were taken back. */
  readonly withRewound?: boolean;
  /** Spares the work of telling rewound and repeated records, which then pass for any other. */
  readonly asWritten?: boolean;
}

export interface Listing {
  readonly transcripts: readonly Transcript[];
  /** Each names something that could not be read, and why. */
  readonly problems: readonly string[];
}

export interface RecordedSession {
  readonly id: string;
  readonly activity?: Activity;
  readonly activeAt: number;
  /** Nothing says that it runs, but its file changed a moment ago. */
  readonly inferred: boolean;
}

export interface LiveRecords {
  readonly sessions: readonly RecordedSession[];
  /** The files whose change makes this out of date. */
  readonly watch: readonly string[];
}

/** Follows one conversation. Each reading parses only what has been added since the last. */
export interface DeedFollower {
  /** Without `thorough`, a subagent that has long been quiet is looked at once a minute at most. */
  read(transcript: Transcript, thorough: boolean): Promise<Deeds>;
}

/** Reads what the conversations of one config folder have spent. */
export interface SpendingReader {
  /** Every transcript that can hold a reply, or only those that bear on what one conversation has spent. */
  list(near?: Transcript): Promise<Listing>;
  read(transcript: Transcript, bookmark: Bookmark | undefined): Promise<Pass<Spending>>;
}

/** The conversations of one config folder. It is only ever read, and never a whole one into memory. */
export interface Archive {
  /** A missing folder has none. Subagents are left out where a listing can tell them. */
  list(): Promise<Listing>;
  /** A subagent's too. */
  find(id: string): Promise<Transcript | undefined>;
  /** The same transcript as it is now, without a search for it. */
  restat(transcript: Transcript): Promise<Transcript | undefined>;
  label(transcript: Transcript): Promise<Label>;
  progress(transcript: Transcript): Promise<Progress>;
  read(transcript: Transcript, reading: ReadOptions): AsyncIterable<Entry>;
  /** The pass that a search needs. It goes on from a bookmark, unless the transcript has been rewritten since. */
  sift(transcript: Transcript, bookmark: Bookmark | undefined): Promise<Pass>;
  /** Right after a listing: those that it leaves out. It names the others' parents. */
  subagentsOf?(transcript: Transcript): readonly Transcript[];
  readSpending(): Promise<SpendingReader>;
  /** For an agent that records its edits. */
  followDeeds?(transcript: Transcript, detail: Detail): Promise<DeedFollower>;
  /** When each session was last prompted under this account. It tells apart accounts that share transcripts. */
  promptTimes?(): Promise<ReadonlyMap<string, number>>;
  /** What is live by the records themselves, where there is no process to look for. */
  scanLive(now: number, list: () => Promise<Listing>): Promise<LiveRecords>;
}

/** One config folder. */
export interface Home {
  readonly agent: AgentId;
  readonly folder: string;
}
