import * as z from 'zod';
import type { AgentLabel } from './agents';
import type { OnHost } from './hosts';
import type { AgentStatus } from './status';
import type { AgentMenu, Occupation } from './view';

/** As its agent spells it. It is only ever looked up, never put into a path or a command line. */
export const SessionId = z.string().trim().min(1).max(200);

export interface PastRow extends OnHost {
  readonly id: string;
  readonly agent: AgentLabel;
  readonly title: string;
  /** The folder that it was launched in. */
  readonly cwd?: string;
  /** Its repository's name or else its folder's, with as much of the path as tells it from the others. */
  readonly repository?: string;
  /** That, and the folder within it: `shop/api`. */
  readonly project?: string;
  readonly branch?: string;
  /** The name of its config folder, where its agent has several. */
  readonly account?: string;
  readonly updatedAt: number;
  /** It can be resumed in a terminal, forked, and added to a workspace. */
  readonly resumable: boolean;
  /** Only our copy has all of it. */
  readonly kept?: boolean;
}

export interface SessionRow extends PastRow, AgentStatus, Occupation {
  /** Where it runs, in words, if not in this window: "script". */
  readonly where?: string;
  readonly model?: string;
  /** In tokens. Not every agent records the size of its window. */
  readonly context?: { readonly used: number; readonly window?: number };
  /** Nothing proves that it runs, but its file changed a moment ago. */
  readonly inferred: boolean;
  /** When its status began. */
  readonly since: number;
  /** What × does. */
  readonly closing: 'close' | 'dismiss';
  readonly menu: AgentMenu;
  readonly subagents: readonly SessionRow[];
}

export interface SpokenMessage {
  readonly role: 'user' | 'assistant';
  readonly text: string;
}

export interface Preview {
  readonly session: string;
  readonly agentLabel: string;
  readonly messages: readonly SpokenMessage[];
  readonly problem?: string;
}

/** What narrows History and a search alike. Each part that is there must hold. */
export const SessionFilter = z.strictObject({
  /** The id of a `FilterChoices` project. */
  project: z.string().max(100).optional(),
  agent: z.string().max(100).optional(),
  since: z.number().optional(),
});
export type SessionFilter = z.infer<typeof SessionFilter>;

export interface Choice {
  readonly id: string;
  readonly label: string;
}

export interface FilterChoices {
  readonly projects: readonly Choice[];
  readonly agents: readonly Choice[];
}

/** How a page wants History. */
export const HistoryView = z.strictObject({
  filter: SessionFilter.default({}),
  groupBy: z.enum(['day', 'project']).default('day'),
  /** The ids of the groups that show only their heading. */
  folded: z.array(z.string().max(100)).max(10_000).default([]),
  withHidden: z.boolean().default(false),
  /** The page's `getTimezoneOffset`. A remote host can have another. */
  zoneOffset: z.number().optional(),
  /** The first line to send. */
  start: z.int().nonnegative().default(0),
});
export type HistoryView = z.infer<typeof HistoryView>;

/** A row of History or of a search. */
export interface ListedRow extends PastRow {
  readonly hidden?: boolean;
  /** Its agent will soon delete it, and we have no copy. */
  readonly daysLeft?: number;
}

export interface Heading {
  readonly id: string;
  readonly kind: 'pinned' | 'hidden' | 'day' | 'project';
  /** A project's name, or a day such as 2026-03-04. Empty for a conversation without a folder. */
  readonly name: string;
  readonly count: number;
  readonly folded: boolean;
}

export type HistoryLine = { readonly heading: Heading } | { readonly row: ListedRow };

/** Of the conversations that are not live. A page gets only the lines around those that it shows. */
export interface HistoryList {
  readonly loading: boolean;
  /** Of those that pass the filter: how many are listed, and how many are hidden. */
  readonly count: number;
  readonly hiddenCount: number;
  /** How many lines there are, and which of them is the first of `lines`. */
  readonly length: number;
  readonly start: number;
  readonly lines: readonly HistoryLine[];
  readonly problems: readonly string[];
}

/** To keep a copy of every conversation, as some are about to be deleted. */
export interface KeepAllOffer {
  readonly agentLabel: string;
  readonly expiring: number;
  /** Of all that have no copy yet. */
  readonly count: number;
  readonly bytes: number;
}

export interface Snippet {
  readonly before: string;
  readonly match: string;
  readonly after: string;
}

export interface SearchHit {
  readonly session: ListedRow;
  readonly kind: 'title' | 'branch' | 'file' | 'command' | 'message';
  readonly role?: SpokenMessage['role'];
  /** In its transcript. A hit in the title or the branch has none. */
  readonly position?: number;
  readonly snippet: Snippet;
}

export interface SearchResults {
  /** The page's name for the request. */
  readonly id: string;
  /** `full` has stopped at the most hits that are shown. */
  readonly state: 'running' | 'done' | 'cancelled' | 'full';
  /** One for each conversation: titles first, then the newest. */
  readonly hits: readonly SearchHit[];
  /** The request that `hits` answer. Those of the one before stay until this one has a hit, or ends. */
  readonly hitsOf: string;
  /** While transcripts are read for the first time. */
  readonly progress?: { readonly done: number; readonly total: number };
  readonly problems: readonly string[];
}

/** What a page gets only because it has asked. Null takes a slice away again. */
export interface RequestedState {
  readonly history: HistoryList | null;
  readonly filterChoices: FilterChoices | null;
  readonly keepAllOffer: KeepAllOffer | null;
  readonly preview: Preview | null;
  readonly search: SearchResults | null;
}

export interface PinState {
  /** Session ids. */
  readonly pinned: readonly string[];
}
