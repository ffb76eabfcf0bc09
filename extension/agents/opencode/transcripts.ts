import { createHash } from 'node:crypto';
import { paced } from '../../system/pace';
import { type DatabaseCopy, readDatabase } from '../../system/sqlite';
import type { Transcript } from '../archive';
import { inPages } from '../columns';
import { asCount } from '../fields';
import { rootOf, type SessionRow } from './sessions';

const STAMPS_PER_QUERY = 100;
/** Rows change only while their step runs, so the newest tell of every change, and the rest need not be read. */
const NEWEST_MESSAGES = 4;
const NEWEST_PARTS = 16;

const MEASURE = `SELECT * FROM
  (SELECT count(*) AS messages FROM message WHERE session_id = ?),
  (SELECT max(time_updated) AS messageAt, total(time_updated) AS messageTimes, total(size) AS messageBytes FROM
    (SELECT time_updated, octet_length(data) AS size FROM message WHERE session_id = ?
     ORDER BY time_created DESC LIMIT ${NEWEST_MESSAGES})),
  (SELECT max(time_updated) AS partAt, total(time_updated) AS partTimes, total(size) AS partBytes FROM
    (SELECT time_updated, octet_length(data) AS size FROM part WHERE session_id = ?
     ORDER BY rowid DESC LIMIT ${NEWEST_PARTS}))`;

interface Measure {
  /** When a message or a part was last written. 0 if there is none. */
  readonly writtenAt: number;
  readonly stamp: string;
}

/** A session's own `time_updated` stands still during a step, and moves at a rename. */
export function measure(copy: DatabaseCopy, session: SessionRow): Measure {
  const [row = {}] = copy.all(MEASURE, session.id, session.id, session.id);
  const state = JSON.stringify([session, row]);
  return {
    writtenAt: Math.max(asCount(row.messageAt), asCount(row.partAt)),
    stamp: createHash('sha256').update(state).digest('base64url'),
  };
}

export function transcriptOf(copy: DatabaseCopy, file: string, session: SessionRow): Transcript {
  const { writtenAt, stamp } = measure(copy, session);
  const [{ id }, root] = [session, rootOf(copy, session)];
  const modifiedAt = Math.max(writtenAt, session.time_updated ?? 0);
  return { id, file, stamp, modifiedAt, ...(root.id !== id && { ownerId: root.id }) };
}

export async function transcriptsOf(file: string, sessions: readonly SessionRow[]): Promise<Transcript[]> {
  const transcripts: Transcript[] = [];
  const pace = paced();
  for (const page of inPages(sessions, STAMPS_PER_QUERY)) {
    const found = await readDatabase(file, (copy) => page.map((each) => transcriptOf(copy, file, each)));
    transcripts.push(...(found ?? []));
    await pace();
  }
  return transcripts;
}
