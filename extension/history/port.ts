import type { Snippet, SpokenMessage } from '../../shared/sessions';
import type {
  DeedFollower,
  Detail,
  Entry,
  Home,
  LiveRecords,
  ReadOptions,
  Summary,
  Tokens,
  Transcript,
} from '../agents';

/** A conversation on disk, live or past. */
export interface StoredSession extends Summary {
  readonly home: Home;
  readonly transcript: Transcript;
}

export interface SessionList {
  readonly sessions: readonly StoredSession[];
  readonly problems: readonly string[];
}

/** A conversation to look into. */
export interface Candidate extends Pick<StoredSession, 'home' | 'transcript'> {
  /** Folded, the longest first. It must hold them all. */
  readonly needles: readonly string[];
  /** If there are any, it must have edited one of these. */
  readonly paths: readonly string[];
}

/** Where a conversation holds what was searched for. */
export interface Place {
  readonly kind: 'title' | 'branch' | 'file' | 'command' | 'message';
  readonly role?: SpokenMessage['role'];
  /** Of its entry in the transcript. A title, a branch and a subagent's work have none. */
  readonly position?: number;
  readonly snippet: Snippet;
}

/** `hit` is a candidate's index, and `done` says how many have been looked into. */
export type Scanned =
  { readonly hit: number; readonly place?: Place } | { readonly done: number } | { readonly problem: string };

/** Every conversation of every known config folder. */
export interface History {
  homes(): readonly Home[];
  /** Newest first, without subagents. An id that two folders hold counts once, as its newer copy. */
  list(home?: Home): Promise<SessionList>;
  /** Up to date, and cheap when asked again, so that live sessions can be followed with it. */
  find(id: string, home?: Home): Promise<StoredSession | undefined>;
  /** Like `find`, but it reads nothing of the transcript. */
  locate(id: string, home: Home): Promise<Transcript | undefined>;
  scanLive(home: Home): Promise<LiveRecords>;
  read(session: StoredSession, reading: ReadOptions): AsyncIterable<Entry>;
  /** The reading behind a search. `whole` is all that was typed, folded. */
  scan(candidates: readonly Candidate[], whole: string, signal?: AbortSignal): AsyncIterable<Scanned>;
  countTokens(session: StoredSession): Promise<Tokens>;
  /** Undefined if its agent records no edits. */
  followDeeds(session: StoredSession, detail: Detail): Promise<DeedFollower | undefined>;
}
