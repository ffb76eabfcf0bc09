import { messageOf } from '../../system/errors';
import { groupedBy } from '../../system/iterables';
import { readDatabase } from '../../system/sqlite';
import type {
  Archive,
  DeedFollower,
  Entry,
  Label,
  Listing,
  LiveRecords,
  Progress,
  ReadOptions,
  SpendingReader,
  Transcript,
} from '../archive';
import type { Detail } from '../deeds';
import type { Bookmark, Pass } from '../findings';
import { readEntries } from './entries';
import { recentSessions } from './recent';
import { findSession, readSessions } from './sessions';
import { sift } from './sifter';
import { labelOf, progressOf } from './summary';
import { transcriptOf, transcriptsOf } from './transcripts';

export class OpencodeArchive implements Archive {
  /** By the conversation that they work for, as of the last listing. */
  #subagents = new Map<string | undefined, Transcript[]>();

  constructor(private readonly file: string) {}

  /** Without those that were archived, which can still be found by their ids. */
  async list(): Promise<Listing> {
    try {
      const sessions = (await readSessions(this.file)).filter(({ time_archived }) => !time_archived);
      this.#subagents = groupedBy(await transcriptsOf(this.file, sessions), ({ ownerId }) => ownerId);
      return { transcripts: this.#subagents.get(undefined) ?? [], problems: [] };
    } catch (error) {
      return { transcripts: [], problems: [messageOf(error)] };
    }
  }

  find(id: string): Promise<Transcript | undefined> {
    return readDatabase(this.file, (copy) => {
      const session = findSession(copy, id);
      return session && transcriptOf(copy, this.file, session);
    });
  }

  restat({ id }: Transcript): Promise<Transcript | undefined> {
    return this.find(id);
  }

  label({ id }: Transcript): Promise<Label> {
    return labelOf(this.file, id);
  }

  progress({ id }: Transcript): Promise<Progress> {
    return progressOf(this.file, id);
  }

  read({ id }: Transcript, reading: ReadOptions): AsyncIterable<Entry> {
    return readEntries(this.file, id, reading);
  }

  sift({ id }: Transcript, bookmark: Bookmark | undefined): Promise<Pass> {
    return sift(this.file, id, bookmark);
  }

  subagentsOf({ id }: Transcript): readonly Transcript[] {
    return this.#subagents.get(id) ?? [];
  }

  async readSpending(): Promise<SpendingReader> {
    return new (await import('./spending')).OpencodeSpendingReader(this.file);
  }

  async followDeeds(_transcript: Transcript, detail: Detail): Promise<DeedFollower> {
    return new (await import('./work/follower')).OpencodeDeedFollower(this.file, detail);
  }

  scanLive(now: number): Promise<LiveRecords> {
    return recentSessions(this.file, now);
  }
}
