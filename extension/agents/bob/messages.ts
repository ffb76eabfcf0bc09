import * as z from 'zod';
import { placeholders, readDatabase, type DatabaseCopy } from '../../system/sqlite';
import type { ReadOptions } from '../archive';
import { hasTable, inPages, jsonColumn, recogniseRows, selectList, Text, Time } from '../columns';
import { MessageData, type PlacedMessage } from './message';
import { inOrder, type Outline, type MessageOrder } from './order';
import { embeddedMessages } from './subagents';

const OUTLINES_PER_QUERY = 200;
const MESSAGES_PER_QUERY = 50;

const Keyed = z.object({ id: z.union([z.string(), z.number()]) });
type Id = z.infer<typeof Keyed>['id'];
const OutlineRow = Keyed.extend({
  role: Text,
  timestamp: Time,
  created_at: Time,
  calls: z.number().catch(0),
});
const DataRow = Keyed.extend({ data: jsonColumn(MessageData) });

/**
 * The messages that have an entry beyond `from`, a page at a time. Pages are fetched by id, which
 * outlasts a reinsertion between two of them.
 */
export async function* readMessages(
  file: string,
  task: string,
  reading: ReadOptions,
): AsyncGenerator<PlacedMessage> {
  const ids = (await readDatabase(file, (snapshot) => listIds(snapshot, task))) ?? [];
  if (ids.length === 0) {
    yield* select(await embeddedMessages(file, task), reading);
    return;
  }

  const outlines: Outline[] = [];
  for (const page of inPages(ids, OUTLINES_PER_QUERY)) {
    outlines.push(...((await readDatabase(file, (snapshot) => outline(snapshot, task, page))) ?? []));
  }
  for (const page of inPages(select(inOrder(outlines), reading), MESSAGES_PER_QUERY)) {
    const wanted = page.map(({ id }) => id);
    const loaded = await readDatabase(file, (snapshot) => load(snapshot, task, wanted));
    for (const { id, role, at, position } of page) {
      const data = loaded?.get(id);
      if (data) yield { role, at, position, data };
    }
  }
}

function select<Item extends Outline & MessageOrder>(items: readonly Item[], reading: ReadOptions): Item[] {
  const { from, backwards, messagesOnly } = reading;
  const selected = items.filter(({ role, position, calls }) => {
    if (role === 'system' || (messagesOnly && role === 'tool')) return false;
    return from === undefined || (backwards ? position < from : position + calls > from);
  });
  return backwards ? selected.reverse() : selected;
}

function listIds(snapshot: DatabaseCopy, task: string): Id[] {
  if (!hasTable(snapshot, 'messages')) return [];
  const rows = snapshot.all('SELECT id FROM messages WHERE task_id = ? ORDER BY rowid', task);
  return recogniseRows(Keyed, rows).map(({ id }) => id);
}

/** The plus keeps SQLite on the index of ids, off the one that holds the whole task. */
function amongIds(ids: readonly Id[]): string {
  return `FROM messages WHERE +task_id = ? AND id IN (${placeholders(ids)})`;
}

function outline(snapshot: DatabaseCopy, task: string, ids: readonly Id[]): Outline[] {
  const rows = snapshot.all(
    `SELECT id, ${selectList(snapshot, 'messages', ['role', 'created_at'])},
       json_extract(data, '$._meta.timestamp') AS timestamp, json_array_length(data, '$.toolCalls') AS calls
     ${amongIds(ids)} AND json_valid(data) ORDER BY rowid`,
    task,
    ...ids,
  );
  return recogniseRows(OutlineRow, rows);
}

function load(snapshot: DatabaseCopy, task: string, ids: readonly Id[]): Map<Id, MessageData | undefined> {
  const rows = snapshot.all(`SELECT id, CAST(data AS TEXT) AS data ${amongIds(ids)}`, task, ...ids);
  return new Map(recogniseRows(DataRow, rows).map(({ id, data }) => [id, data]));
}
