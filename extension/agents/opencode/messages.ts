// The `message` and `part` tables. A step is one request to the model: an assistant's message, and what the user
// sent before the next began. A page holds whole steps.
import { groupedBy } from '../../system/iterables';
import { paced } from '../../system/pace';
import { type DatabaseCopy, placeholders, readDatabase } from '../../system/sqlite';
import { inPages } from '../columns';
import { asCount, asText, type Fields, isFields } from '../fields';
import { argumentsIn } from '../words';

/** Later than any message, and small enough to be multiplied into a position. */
const END_OF_TIME = 9e12;
const IS_ASSISTANT = `instr(data, '"role":"assistant"') > 0`;
/** Most readers want only the first or the last few steps, so pages begin small. */
const [FEWEST_STEPS, MOST_STEPS] = [2, 64];
const IDS_PER_QUERY = 500;

export interface Row {
  readonly id: string;
  readonly at: number;
  /** Undefined if it is damaged. */
  readonly data: Fields | undefined;
}

export interface Message extends Row {
  readonly isAssistant: boolean;
  readonly parts: readonly Row[];
}

export interface Page {
  /** Oldest first. */
  readonly messages: readonly Message[];
  /** When the step after the last began. */
  readonly until: number;
}

export interface Paging {
  /** The first page holds the step that ran at this time. */
  readonly at?: number;
  readonly backwards?: boolean;
  /** Keeps the diffs of a turn in its user's message. They hold whole files. */
  readonly withDiffs?: boolean;
  readonly withoutParts?: boolean;
}

export async function* readPages(file: string, session: string, paging: Paging = {}): AsyncGenerator<Page> {
  const { at, backwards = false } = paging;
  const [first, last] = backwards ? [END_OF_TIME, 0] : [0, END_OF_TIME];
  const pace = paced();
  let edge: number | undefined;
  for (let steps = FEWEST_STEPS; edge !== last; steps = Math.min(2 * steps, MOST_STEPS)) {
    const page = await readDatabase(file, (copy) => {
      const near = edge ?? (at === undefined ? first : startOfStep(copy, session, at, !backwards, 1));
      const far = startOfStep(copy, session, near, backwards, steps);
      const [since, until] = backwards ? [far, near] : [near, far];
      return { far, until, messages: load(copy, session, since, until, paging) };
    });
    if (!page) return;
    yield page;
    edge = page.far;
    await pace();
  }
}

export async function* readMessages(file: string, session: string, paging: Paging): AsyncGenerator<Message> {
  for await (const { messages } of readPages(file, session, paging))
    yield* paging.backwards ? messages.toReversed() : messages;
}

/** False once the turn that held it has been taken back for good. */
export async function hasMessage(file: string, id: string): Promise<boolean> {
  return (await timeOfMessage(file, id)) !== undefined;
}

export async function timeOfMessage(file: string, id: string): Promise<number | undefined> {
  const rows = await readDatabase(file, (copy) =>
    copy.all('SELECT time_created FROM message WHERE id = ?', id),
  );
  return rows?.[0] && asCount(rows[0].time_created);
}

/** Of the `nth` step that began before or after `at`. */
function startOfStep(
  copy: DatabaseCopy,
  session: string,
  at: number,
  isBefore: boolean,
  nth: number,
): number {
  const [since, until, order] = isBefore ? [0, at, 'DESC'] : [at, END_OF_TIME, 'ASC'];
  const [row] = copy.all(
    `SELECT time_created FROM message WHERE session_id = ? AND time_created > ? AND time_created < ?
     AND ${IS_ASSISTANT} ORDER BY time_created ${order} LIMIT 1 OFFSET ${nth - 1}`,
    session,
    since,
    until,
  );
  return row ? asCount(row.time_created) : isBefore ? 0 : END_OF_TIME;
}

function load(copy: DatabaseCopy, session: string, since: number, until: number, paging: Paging): Message[] {
  const data = paging.withDiffs
    ? 'data'
    : `CASE WHEN json_valid(data) THEN json_remove(data, '$.summary.diffs') END`;
  const rows = copy.all(
    `SELECT id, time_created, ${IS_ASSISTANT} AS isAssistant, CAST(${data} AS TEXT) AS data FROM message
     WHERE session_id = ? AND time_created >= ? AND time_created < ? ORDER BY time_created, id`,
    session,
    since,
    until,
  );
  const ids = paging.withoutParts ? [] : rows.map(({ id }) => String(id));
  const parts = [...inPages(ids, IDS_PER_QUERY)].flatMap((page) =>
    copy.all(
      `SELECT id, message_id, time_created, CAST(data AS TEXT) AS data FROM part
       WHERE message_id IN (${placeholders(page)}) ORDER BY message_id, id`,
      ...page,
    ),
  );
  const byMessage = groupedBy(parts, ({ message_id }) => message_id);
  return rows.map((row) => ({
    ...rowOf(row),
    isAssistant: row.isAssistant === 1,
    parts: byMessage.get(row.id)?.map(rowOf) ?? [],
  }));
}

function rowOf({ id, time_created, data }: Fields): Row {
  const parsed = argumentsIn(asText(data));
  return { id: String(id), at: asCount(time_created), data: isFields(parsed) ? parsed : undefined };
}
