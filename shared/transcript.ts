import * as z from 'zod';
import { ChangesIntent, type ChangesPaneState } from './changesPane';
import type { HandoverLink } from './handover';
import { MAX_SEARCH_LENGTH } from './inputLimits';
import type { Snippet, SpokenMessage } from './sessions';

/** From a transcript's page to the host. The tab decides which session is meant. */
export const TranscriptIntent = z.discriminatedUnion('type', [
  z.strictObject({ type: z.literal('ready') }),
  /** Each names the edge that the page saw, so that asking twice turns one page. */
  z.strictObject({ type: z.literal('earlier'), edge: z.number() }),
  z.strictObject({ type: z.literal('later'), edge: z.number() }),
  z.strictObject({ type: z.literal('latest') }),
  /** Whether the reader is at the very end, where old entries may make way for new ones. */
  z.strictObject({ type: z.literal('follow'), following: z.boolean() }),
  z.strictObject({ type: z.literal('retry') }),
  z.strictObject({ type: z.literal('showWhole'), position: z.number() }),
  /** Replaces the search before it, and goes to the first match from `near` on. Blank text ends it. */
  z.strictObject({
    type: z.literal('find'),
    text: z.string().max(MAX_SEARCH_LENGTH),
    near: z.number().optional(),
  }),
  z.strictObject({ type: z.literal('findNext'), backwards: z.boolean() }),
  z.strictObject({ type: z.literal('openLinked'), way: z.enum(['from', 'to']) }),
  z.strictObject({ type: z.literal('changes'), intent: ChangesIntent }),
  z.strictObject({
    type: z.literal('command'),
    command: z.enum(['goToSession', 'exportTranscript', 'openSessionFile']),
  }),
]);
export type TranscriptIntent = z.infer<typeof TranscriptIntent>;

export interface TranscriptHeader {
  readonly id: string;
  readonly title: string;
  readonly agentLabel: string;
  readonly host?: string;
  readonly cwd?: string;
  /** As a row names it. */
  readonly project?: string;
  readonly branch?: string;
  readonly model?: string;
  readonly live: boolean;
  readonly resumable: boolean;
  readonly links?: readonly HandoverLink[];
}

/** The beginning of one of an entry's texts. */
export interface Excerpt {
  readonly position: number;
  /** Tells it from the entry's other texts. */
  readonly part: number;
  readonly text: string;
  /** How many characters were left off. */
  readonly omitted: number;
}

export interface MessageItem extends Excerpt {
  readonly kind: 'message';
  readonly role: SpokenMessage['role'];
  readonly at?: number;
  readonly isPlan?: boolean;
}

/** One file's part in an edit. */
export interface FileChange<Text> {
  readonly path: Text;
  readonly movedTo?: Text;
  readonly change: 'add' | 'update' | 'delete';
  readonly added: number;
  readonly removed: number;
  /** The hunks of a unified diff. One whose place in the file is unknown begins with a bare `@@`. */
  readonly hunks: Text;
}

/** A line of a to-do list. */
export interface Step<Text> {
  /** Where a list is changed one step at a time. */
  readonly id?: string;
  readonly label: Text;
  readonly status: 'pending' | 'active' | 'done' | 'dropped';
}

/** A `plan` is the question whether to go ahead, and a `notice` is a failure of the turn or of reading it. */
export type ToolKind = 'command' | 'edit' | 'todos' | 'plan' | 'read' | 'search' | 'notice' | 'other';

/** An `open` one has no result: it still runs, waits for approval, was cut off, or ends outside the window. */
export type ToolState = 'open' | 'running' | 'done' | 'failed' | 'refused' | 'unconfirmed';

/** A call together with its result. It holds only the texts that are shown. */
export interface ToolItem {
  readonly kind: 'tool';
  readonly position: number;
  readonly tool: ToolKind;
  readonly state: ToolState;
  /** A command line, a list's explanation, or a summary of the call. */
  readonly title?: Excerpt;
  readonly input?: Excerpt;
  readonly steps?: readonly Step<Excerpt>[];
  /** Of a command, whatever changed while it ran. */
  readonly files?: readonly FileChange<Excerpt>[];
  /** How many files are not listed. */
  readonly moreFiles?: number;
  /** `end` has its last lines, which say most about a failure. */
  readonly output?: Excerpt & { readonly end: string };
  readonly exitCode?: number;
}

export type TranscriptItem = (MessageItem | ToolItem) & {
  /** Its turn was taken back. */
  readonly rewound?: boolean;
};

/** The `nth` time, from 0, that the words `text` occur in one text of an entry. */
export interface Match extends Pick<Excerpt, 'position' | 'part'> {
  readonly nth: number;
  readonly text: string;
  /** For when the page does not show that place. */
  readonly snippet: Snippet;
}

/** The stretch of a conversation that is held in memory. */
export interface TranscriptWindow {
  readonly items: readonly TranscriptItem[];
  /** The edges to ask from, where the conversation goes on beyond the window. */
  readonly earlier?: number;
  readonly later?: number;
  /** The page scrolls there once for each `serial`. Without a position it is the end. */
  readonly jump: { readonly serial: number; readonly position?: number; readonly match?: Match };
}

export interface FindState {
  readonly text: string;
  /** Set where the host, and not the page, has chosen the words. It rises each time. */
  readonly given?: number;
  /** `full` has stopped at the most matches that are kept. */
  readonly state: 'running' | 'done' | 'full' | 'failed';
  readonly count: number;
  /** Of the current match, from 0. */
  readonly index?: number;
  readonly problem?: string;
}

export interface TranscriptPageState {
  readonly header: TranscriptHeader;
  /** Null until the first read. */
  readonly window: TranscriptWindow | null;
  readonly find: FindState | null;
  readonly problem: string | null;
  /** Null for a subagent, whose edits are its parent's. */
  readonly changes: ChangesPaneState | null;
}
