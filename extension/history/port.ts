import type { Entry, Home, LiveRecords, ReadOptions, Summary, Tokens, Transcript } from '../agents';

/** A conversation on disk, live or past. */
export interface StoredSession extends Summary {
  readonly home: Home;
  readonly transcript: Transcript;
}

export interface SessionList {
  readonly sessions: readonly StoredSession[];
  readonly problems: readonly string[];
}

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
  countTokens(session: StoredSession): Promise<Tokens>;
}
