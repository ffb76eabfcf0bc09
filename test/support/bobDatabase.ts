import { once } from 'node:events';
import { mkdir } from 'node:fs/promises';
import path from 'node:path';
import { createInterface } from 'node:readline';
import type { Machine } from './machine/machine';
import { codeServer } from './setup/codeServer';

// Bob itself cannot be installed here. These are its tables as others have described them.
const SCHEMA = [
  'PRAGMA journal_mode = WAL',
  `CREATE TABLE tasks (id TEXT PRIMARY KEY, project_id TEXT, parent_id TEXT, task_type TEXT, title TEXT, status TEXT,
    first_message TEXT, directory TEXT, git_branch TEXT, env TEXT, costs TEXT, created_at INTEGER, updated_at INTEGER,
    time_archived INTEGER)`,
  'CREATE TABLE messages (id TEXT PRIMARY KEY, task_id TEXT, role TEXT, data TEXT, created_at INTEGER)',
  'CREATE TABLE task_pending_approvals (task_id TEXT, request_id TEXT, payload_json TEXT, created_at INTEGER)',
];

const WRITER = `
const database = new (require('node:sqlite').DatabaseSync)(process.argv[1]);
require('node:readline').createInterface(process.stdin).on('line', (line) => {
  const [sql, ...values] = JSON.parse(line);
  database.prepare(sql).all(...values);
  console.log('done');
}).on('close', () => database.close());`;

/** A Node that has SQLite: the editor's own. */
export const nodeWithSqlite = async (): Promise<string> => (await codeServer()).program;

/** Another process that keeps `~/.bob/db/bob.db` open and writes to it, as Bob does. */
export async function startBobDatabase(machine: Machine) {
  const file = path.join(machine.home, '.bob', 'db', 'bob.db');
  await mkdir(path.dirname(file), { recursive: true });
  const writer = machine.spawn(await nodeWithSqlite(), ['--no-warnings', '--eval', WRITER, file], {
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  const answers = createInterface(writer.stdout!)[Symbol.asyncIterator]();
  let messages = 0;

  async function run(sql: string, ...values: unknown[]): Promise<void> {
    writer.stdin!.write(`${JSON.stringify([sql, ...values])}\n`);
    if ((await answers.next()).done) throw new Error(`The writer failed at: ${sql}`);
  }

  function insert(table: string, row: Record<string, unknown>): Promise<void> {
    const values = Object.values(row).map((value) =>
      typeof value === 'object' ? JSON.stringify(value) : value,
    );
    return run(
      `INSERT INTO ${table} (${Object.keys(row).join()}) VALUES (${values.map(() => '?').join()})`,
      ...values,
    );
  }

  for (const statement of SCHEMA) await run(statement);
  return {
    file,
    run,
    insert,
    addTask: (id: string, fields: object) =>
      insert('tasks', {
        id,
        task_type: 'normal',
        status: 'active',
        first_message: id,
        updated_at: Date.now(),
        ...fields,
      }),
    say: (
      task_id: string,
      role: string,
      content: string,
      { at = Date.now(), ...data }: { at?: number; toolCalls?: object[] } = {},
    ) =>
      insert('messages', {
        id: `m${messages++}`,
        task_id,
        role,
        data: { content, ...data, _meta: { timestamp: at } },
        created_at: Date.now(),
      }),
    async close() {
      writer.stdin!.end();
      await once(writer, 'exit');
    },
  };
}
