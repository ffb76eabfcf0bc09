import { createHash } from 'node:crypto';
import * as z from 'zod';
import { placeholders, readDatabase, type DatabaseCopy } from '../../system/sqlite';
import type { Transcript } from '../archive';
import { lenient } from '../lenient';
import { Count, hasTable, jsonColumn, recogniseRows, selectList, Text, Time } from '../columns';

const TASKS_PER_QUERY = 200;

const TaskHead = z.object({
  id: z.string().min(1),
  parent_id: Text,
  task_type: Text,
  status: Text,
  title: Text,
  first_message: Text,
  created_at: Time,
  updated_at: Time,
  time_archived: z.unknown(),
});
export type TaskHead = z.infer<typeof TaskHead>;

const Task = TaskHead.extend({
  project_id: Text,
  directory: Text,
  git_branch: Text,
  env: jsonColumn(
    z.object({ workspace: Text, model: Text, staticEnvInfo: lenient(z.object({ primaryWorkspace: Text })) }),
  ),
  costs: jsonColumn(z.object({ input: Count, output: Count, contextTokens: Count })),
});
export type Task = z.infer<typeof Task>;

export function isRunning(task: TaskHead): boolean {
  return task.status === 'running';
}

export function activeAt(task: TaskHead): number {
  return task.updated_at ?? task.created_at ?? 0;
}

export function findTask(snapshot: DatabaseCopy, id: string): Task | undefined {
  const columns = selectList(snapshot, 'tasks', Object.keys(Task.shape));
  return recogniseRows(Task, snapshot.all(`SELECT ${columns} FROM tasks WHERE id = ?`, id))[0];
}

export function subagentsOf(snapshot: DatabaseCopy, id: string): string[] {
  const columns = selectList(snapshot, 'tasks', ['id', 'parent_id', 'task_type']);
  const query = `SELECT id FROM (SELECT ${columns} FROM tasks) WHERE parent_id = ? AND task_type = 'subagent'`;
  return recogniseRows(z.object({ id: z.string() }), snapshot.all(query, id)).map((task) => task.id);
}

/** The tasks that run, and the conversations that Bob's own history lists. Never archived ones. */
export async function* shownTasks(file: string): AsyncGenerator<TaskHead[]> {
  for await (const page of allTasks(file)) yield page.tasks.filter(page.isShown);
}

interface Page {
  readonly tasks: readonly TaskHead[];
  readonly isShown: (task: TaskHead) => boolean;
  readonly last?: string;
}

export async function* allTasks(file: string): AsyncGenerator<Page> {
  let after = '';
  for (;;) {
    const page = await readDatabase(file, (snapshot) => readPage(snapshot, after));
    if (!page) return;
    yield page;
    if (page.last === undefined) return;
    after = page.last;
  }
}

function readPage(snapshot: DatabaseCopy, after: string): Page | undefined {
  // Bob has made the file but none of its tables yet.
  if (snapshot.all('SELECT 1 FROM sqlite_schema LIMIT 1').length === 0) return undefined;
  const rows = snapshot.all(
    `SELECT ${selectList(snapshot, 'tasks', Object.keys(TaskHead.shape))} FROM tasks
     WHERE id > ? AND typeof(id) = 'text' ORDER BY id LIMIT ${TASKS_PER_QUERY}`,
    after,
  );
  const tellsDrafts = snapshot.columnsOf('tasks').includes('first_message');
  const isConversation = (task: TaskHead): boolean =>
    task.task_type !== 'subagent' && (task.first_message !== undefined || !tellsDrafts);
  return {
    tasks: recogniseRows(TaskHead, rows),
    isShown: (task) => !task.time_archived && (isRunning(task) || isConversation(task)),
    last: rows.length === TASKS_PER_QUERY ? String(rows.at(-1)?.id) : undefined,
  };
}

export function transcriptsOf(
  snapshot: DatabaseCopy,
  file: string,
  tasks: readonly TaskHead[],
): Transcript[] {
  const ids = tasks.flatMap(({ id, parent_id }) => (parent_id ? [id, parent_id] : [id]));
  const messages = measure(snapshot, 'messages', 'data', ids);
  const approvals = measure(snapshot, 'task_pending_approvals', 'payload_json', ids);
  return tasks.map((task) => {
    const { id, status, title, parent_id, task_type } = task;
    // A subagent's messages are stored with its parent's.
    const inParent = task_type === 'subagent' ? messages.get(parent_id) : undefined;
    const state = [activeAt(task), status, title, messages.get(id), approvals.get(id), inParent];
    const stamp = createHash('sha256').update(JSON.stringify(state)).digest('base64url');
    return { id, file, stamp, modifiedAt: activeAt(task) };
  });
}

/** What changes with a task's rows, by task. `octet_length` does not load the content. */
function measure(
  snapshot: DatabaseCopy,
  table: string,
  content: string,
  ids: string[],
): Map<unknown, unknown> {
  if (!hasTable(snapshot, table)) return new Map();
  const rows = snapshot.all(
    `SELECT task_id, count(*), max(place), total(octet_length(${content}))
     FROM (SELECT rowid AS place, ${selectList(snapshot, table, ['task_id', content])} FROM ${table})
     WHERE task_id IN (${placeholders(ids)}) GROUP BY task_id`,
    ...ids,
  );
  return new Map(rows.map((row) => [row.task_id, row]));
}
