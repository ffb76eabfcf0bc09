import { messageOf } from '../../system/errors';
import type {
  Archive,
  DeedFollower,
  Entry,
  Label,
  Listing,
  LiveRecords,
  Progress,
  ReadOptions,
  RecordedSession,
  SpendingReader,
  Transcript,
} from '../archive';
import type { Detail } from '../deeds';
import type { Bookmark, Pass } from '../findings';
import { readEntries, recentlyActive, statTranscript, unansweredCall } from '../logs';
import { Found, siftLog } from '../sifting';
import { rewoundEntries } from './entryTree';
import { readHeader } from './header';
import { Labels } from './labels';
import { formatOf } from './records';
import { findSessions, listSessions } from './sessionFiles';
import { PiSifter } from './sifter';
import { lastActivity, lastUsage } from './standing';

export class PiArchive implements Archive {
  readonly #rewound = rewoundEntries();
  readonly #labels = new Labels();

  constructor(private readonly folder: string) {}

  async list(): Promise<Listing> {
    const problems: string[] = [];
    const transcripts = await listSessions(this.folder, (error) => void problems.push(messageOf(error)));
    return { transcripts, problems };
  }

  /** Only a listing reports what cannot be read. */
  async find(id: string): Promise<Transcript | undefined> {
    return (await findSessions(this.folder, id, () => undefined))[0];
  }

  restat({ id, file }: Transcript): Promise<Transcript | undefined> {
    return Promise.resolve(statTranscript(id, file));
  }

  label({ file }: Transcript): Promise<Label> {
    return this.#labels.of(file);
  }

  async progress(transcript: Transcript): Promise<Progress> {
    const doing = await unansweredCall(this.read(transcript, { backwards: true, asWritten: true }));
    return { ...(await lastUsage(transcript.file)), doing };
  }

  async *read({ file }: Transcript, reading: ReadOptions): AsyncGenerator<Entry> {
    const format = formatOf({ ...reading, cwd: (await readHeader(file)).cwd });
    yield* readEntries([{ file, start: 0 }], reading, format, this.#rewound.finderFor(file));
  }

  async sift({ file }: Transcript, bookmark: Bookmark | undefined): Promise<Pass> {
    const header = await readHeader(file);
    return siftLog([{ file, start: 0 }], '', bookmark, new Found(), (memory) => new PiSifter(memory, header));
  }

  /** A fork tells its copies by itself, so no other transcript bears on what one has spent. */
  async readSpending(): Promise<SpendingReader> {
    return {
      list: async (near) => (near ? { transcripts: [near], problems: [] } : this.list()),
      read: (await import('./spending')).readSpent,
    };
  }

  async followDeeds(_transcript: Transcript, detail: Detail): Promise<DeedFollower> {
    return new (await import('./work/follower')).PiDeedFollower(detail);
  }

  /** Pi writes no lock and holds no file open, so nothing proves that a session started by hand runs. */
  async scanLive(now: number, list: () => Promise<Listing>): Promise<LiveRecords> {
    const active = await recentlyActive(this, (await list()).transcripts, now);
    const sessions: RecordedSession[] = [];
    for (const { file, session } of active)
      sessions.push({ ...session, activity: await lastActivity(file).catch(() => undefined) });
    return { sessions, watch: active.map(({ file }) => file) };
  }
}
