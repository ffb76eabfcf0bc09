import { join } from 'node:path';
import { listFolder } from '../../system/files';
import { first } from '../../system/iterables';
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
import { inferLive, QUIET_MS, readEntries } from '../logs';
import { Found, siftLog } from '../sifting';
import { formatOf } from './contents';
import { lastEvents } from './events';
import { labelOf } from './label';
import { progressOf } from './progress';
import { findSession, listSessions, LOCK_NAME, sessionFolderOf, statSession } from './sessionFiles';
import { CopilotSifter } from './sifter';

/** Only versions that lock their sessions make it. */
const PROOF_FOLDER = '.session-operation-locks';
const LIFE_TYPES = new Set(['session.shutdown', 'session.resume', 'user.message']);

export class CopilotArchive implements Archive {
  constructor(private readonly stateFolder: string) {}

  list(): Promise<Listing> {
    return listSessions(this.stateFolder);
  }

  find(id: string): Promise<Transcript | undefined> {
    return Promise.resolve(findSession(this.stateFolder, id));
  }

  restat({ id, file }: Transcript): Promise<Transcript | undefined> {
    return Promise.resolve(statSession(id, file));
  }

  label({ file }: Transcript): Promise<Label> {
    return labelOf(file);
  }

  progress({ file }: Transcript): Promise<Progress> {
    return progressOf(file);
  }

  /** A rewind cuts its turns out of the file, so none is ever marked as rewound. */
  read({ file }: Transcript, reading: ReadOptions): AsyncIterable<Entry> {
    return readEntries([{ file, start: 0 }], reading, formatOf(reading));
  }

  sift({ file }: Transcript, bookmark: Bookmark | undefined): Promise<Pass> {
    return Promise.resolve(
      siftLog([{ file, start: 0 }], '', bookmark, new Found(), (memory) => new CopilotSifter(memory)),
    );
  }

  async readSpending(): Promise<SpendingReader> {
    return new (await import('./spending/reader')).CopilotSpendingReader(this.stateFolder);
  }

  async followDeeds(_transcript: Transcript, detail: Detail): Promise<DeedFollower> {
    return new (await import('./work/follower')).CopilotDeedFollower(detail);
  }

  scanLive(now: number, list: () => Promise<Listing>): Promise<LiveRecords> {
    const listUnproved = async (): Promise<Listing> => {
      const transcripts: Transcript[] = [];
      for (const each of (await list()).transcripts)
        if (now - each.modifiedAt < QUIET_MS && !(await provesItself(each).catch(() => true)))
          transcripts.push(each);
      return { transcripts, problems: [] };
    };
    return inferLive(this, listUnproved, join(this.stateFolder, PROOF_FOLDER), now);
  }
}

/** A lock names a process to look for, and an exit is on record. */
async function provesItself({ file }: Transcript): Promise<boolean> {
  const folder = sessionFolderOf(file);
  if (folder !== undefined && (await listFolder(folder)).some((name) => LOCK_NAME.test(name))) return true;
  return (await first(lastEvents(file, LIFE_TYPES)))?.type === 'session.shutdown';
}
