import type { AgentId } from '../../shared/model';
import type { Snippet, SpokenMessage } from '../../shared/sessions';
import type { Amount } from '../../shared/usage';
import type {
  DeedFollower,
  Detail,
  Entry,
  Home,
  LiveRecords,
  ReadOptions,
  Summary,
  Transcript,
} from '../agents';
import type { Step } from '../system/calendar';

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

export interface UsageSpan {
  readonly since: number;
  readonly step: Step;
  /** Only this conversation or subagent, with the subagents that it started. */
  readonly sessionId?: string;
}

export interface UsageQuery {
  readonly spans: readonly UsageSpan[];
  /** Reads only the transcripts that bear on this one. */
  readonly near?: Pick<StoredSession, 'home' | 'transcript'>;
  /** It is asked again and again, so what is found need not be saved each time. */
  readonly isRepeated?: boolean;
}

/** What one conversation and its subagents spent with one model in one step. */
export interface UsageCell extends Amount {
  readonly from: number;
  readonly agent: AgentId;
  readonly sessionId: string;
  readonly cwd: string | undefined;
  readonly model: string | undefined;
  /** Of one that a host has counted. It has no `cwd`, which would be looked up here. */
  readonly onHost?: {
    readonly host: string;
    readonly title: string | undefined;
    readonly project: { readonly root: string; readonly name: string } | undefined;
  };
}

export interface UsageCount {
  /** For each span. */
  readonly cells: readonly (readonly UsageCell[])[];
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
  /** The reading behind a search. `whole` is all that was typed, folded. */
  scan(candidates: readonly Candidate[], whole: string, signal?: AbortSignal): AsyncIterable<Scanned>;
  /** Of all that has ever been counted, whether or not its transcript is still there. */
  countUsage(query: UsageQuery): Promise<UsageCount>;
  /** Undefined if its agent records no edits. */
  followDeeds(session: StoredSession, detail: Detail): Promise<DeedFollower | undefined>;
}
