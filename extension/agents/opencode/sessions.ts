// The `session` table.
import * as z from 'zod';
import { type DatabaseCopy, readDatabase } from '../../system/sqlite';
import { hasTable, jsonColumn, recogniseRows, selectList, Text, Time } from '../columns';

const SESSIONS_PER_QUERY = 500;

const SessionRow = z.object({
  id: z.string().min(1),
  /** Only a subagent has one. A fork does not name its origin. */
  parent_id: Text,
  directory: Text,
  title: Text,
  /** Where `/undo` has gone back to. The next prompt deletes all from there on. */
  revert: jsonColumn(z.object({ messageID: z.string(), partID: Text })),
  time_created: Time,
  time_updated: Time,
  time_archived: Time,
});
export type SessionRow = z.infer<typeof SessionRow>;

function select(copy: DatabaseCopy): string {
  return `SELECT ${selectList(copy, 'session', Object.keys(SessionRow.shape))} FROM session`;
}

export function findSession(copy: DatabaseCopy, id: string): SessionRow | undefined {
  return hasTable(copy, 'session')
    ? recogniseRows(SessionRow, copy.all(`${select(copy)} WHERE id = ?`, id))[0]
    : undefined;
}

export function readSession(file: string, id: string): Promise<SessionRow | undefined> {
  return readDatabase(file, (copy) => findSession(copy, id));
}

export async function readSessions(file: string, updatedSince?: number): Promise<SessionRow[]> {
  const sessions: SessionRow[] = [];
  const filter = updatedSince === undefined ? '' : `AND time_updated >= ${updatedSince}`;
  for (let after = ''; ;) {
    const rest = `WHERE id > ? AND typeof(id) = 'text' ${filter} ORDER BY id LIMIT ${SESSIONS_PER_QUERY}`;
    const rows = await readDatabase(file, (copy) =>
      hasTable(copy, 'session') ? copy.all(`${select(copy)} ${rest}`, after) : [],
    );
    sessions.push(...recogniseRows(SessionRow, rows ?? []));
    if (rows?.length !== SESSIONS_PER_QUERY) return sessions;
    after = String(rows.at(-1)?.id);
  }
}

/** The conversation that a subagent at any depth works for, else the session itself. */
export function rootOf(copy: DatabaseCopy, session: SessionRow): SessionRow {
  const seen = new Set<string>();
  let root = session;
  while (root.parent_id !== undefined && !seen.has(root.id)) {
    seen.add(root.id);
    root = findSession(copy, root.parent_id) ?? root;
  }
  return root;
}

/** At any depth. */
export function subagentsIn(copy: DatabaseCopy, id: string): SessionRow[] {
  if (!copy.columnsOf('session').includes('parent_id')) return [];
  const query = `WITH RECURSIVE family(member) AS (SELECT ? UNION SELECT id FROM session JOIN family ON parent_id = member)
    ${select(copy)} WHERE id IN family AND id <> ? ORDER BY id`;
  return recogniseRows(SessionRow, copy.all(query, id, id));
}

/** A fork begins with copies of messages, which have new ids and keep their times. */
export function isCopied(messageAt: number, session: SessionRow): boolean {
  return messageAt < (session.time_created ?? 0);
}
