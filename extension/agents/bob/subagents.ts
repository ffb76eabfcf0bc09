import * as z from 'zod';
import { readDatabase, type DatabaseCopy } from '../../system/sqlite';
import { lenient } from '../lenient';
import { hasTable, jsonColumn, recogniseRows, Text } from '../columns';
import { MessageData, type PlacedMessage } from './message';
import { inOrder, type Outline } from './order';
import { findTask } from './tasks';

const Embedded = MessageData.extend({ id: Text, role: Text });
const ResultRow = z.object({ messages: jsonColumn(z.array(lenient(Embedded))) });

/** A subagent has no rows of its own: its messages are inside the result that its parent received. */
export async function embeddedMessages(file: string, task: string): Promise<(Outline & PlacedMessage)[]> {
  const messages = (await readDatabase(file, (snapshot) => findResult(snapshot, task)?.messages)) ?? [];
  return inOrder(
    messages
      .filter((message) => message !== undefined)
      .map(({ id, role, ...data }, index) => ({
        id: id ?? index,
        role,
        timestamp: data._meta?.timestamp,
        calls: data.toolCalls.length,
        data,
      })),
  );
}

function findResult(snapshot: DatabaseCopy, task: string): z.infer<typeof ResultRow> | undefined {
  const parent = findTask(snapshot, task)?.parent_id;
  if (!parent || !hasTable(snapshot, 'messages')) return undefined;
  const rows = snapshot.all(
    `SELECT json_extract(data, '$.messages') AS messages FROM messages
     WHERE task_id = ? AND CASE WHEN json_valid(data) THEN json_extract(data, '$._meta.subagentId') END = ?
     LIMIT 1`,
    parent,
    task,
  );
  return recogniseRows(ResultRow, rows)[0];
}
