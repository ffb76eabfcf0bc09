import type { History, StoredSession } from '../port';
import type { CacheFolder } from './cacheFolder';
import type { Pace } from '../../system/pace';
import { findPassage, formatLine, type Passage, passagesOf } from './passages';

const BATCH_LENGTH = 64_000;

export interface SearchScan {
  readonly history: History;
  readonly cache: CacheFolder;
  /** Folded. */
  readonly needle: Buffer;
  readonly pace: Pace;
}

/** The first passage of a conversation that holds the needle. */
export async function scanSession(session: StoredSession, scan: SearchScan): Promise<Passage | undefined> {
  const cached = scan.cache.read(session);
  try {
    if (cached) return await scanCached(cached, scan);
  } catch {
    // A damaged file is written anew, unless it was a cancellation that ended the reading.
    await scan.pace();
  }
  return scanTranscript(session, scan);
}

/** Reads on after a match, since only the end of the file tells whether it is intact. */
async function scanCached(
  batches: Iterable<Buffer>,
  { needle, pace }: SearchScan,
): Promise<Passage | undefined> {
  let found: Passage | undefined;
  for (const lines of batches) {
    found ??= findPassage(lines, needle);
    await pace();
  }
  return found;
}

/** Reads on after a match, to cache the whole conversation. */
async function scanTranscript(session: StoredSession, scan: SearchScan): Promise<Passage | undefined> {
  const writer = await scan.cache.replace(session);
  let found: Passage | undefined;
  let batch = '';

  async function flush(last: boolean): Promise<void> {
    const lines = Buffer.from(batch);
    batch = '';
    found ??= findPassage(lines, scan.needle);
    await writer.write(lines, last);
  }

  try {
    for await (const entry of scan.history.read(session, { messagesOnly: true, asWritten: true })) {
      if (entry.kind !== 'message') continue;
      for (const passage of passagesOf(entry)) {
        batch += formatLine(passage);
        if (batch.length > BATCH_LENGTH) await flush(false);
        await scan.pace();
      }
    }
    await flush(true);
    return found;
  } finally {
    await writer.close();
  }
}
