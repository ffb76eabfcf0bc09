// Runs under a Node that has SQLite. It writes a database as opencode would, and reads it with the product's archive.
import { createRequire } from 'node:module';
import { createInterface } from 'node:readline';
import type { DeedFollower, Pass } from '../../extension/agents';
import { opencode } from '../../extension/agents/opencode';
import { databaseIn } from '../../extension/agents/opencode/paths';

const { DatabaseSync } = createRequire(import.meta.url)('node:sqlite');
let archive = opencode.openArchive('');
let database: { exec(sql: string): void; close(): void } | undefined;
let follower: DeedFollower | undefined;

async function all<Item>(items: AsyncIterable<Item>) {
  const list: Item[] = [];
  for await (const item of items) list.push(item);
  return list;
}
const whole = async <Part>({ goesOn, findings }: Pass<Part>) => ({
  goesOn,
  ...(await all(findings)).at(-1)!,
});
const found = async (id: string) => (await archive.find(id))!;

const requests = {
  async open(home: string) {
    database?.close();
    [archive, database, follower] = [
      opencode.openArchive(home),
      new DatabaseSync(databaseIn(home)),
      undefined,
    ];
    database!.exec('PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF');
  },
  write: async (sql: string) => database!.exec(sql),
  list: () => archive.list(),
  find: (id: string) => archive.find(id),
  subagentsOf: async (id: string) => archive.subagentsOf!(await found(id)),
  label: async (id: string) => archive.label(await found(id)),
  progress: async (id: string) => archive.progress(await found(id)),
  read: async (id: string, reading = {}) => all(archive.read(await found(id), reading)),
  sift: async (id: string, bookmark = {}) => whole(await archive.sift(await found(id), bookmark)),
  spending: async (id: string, bookmark = {}) =>
    whole(await (await archive.readSpending()).read(await found(id), bookmark)),
  deeds: async (id: string) =>
    (follower ??= await archive.followDeeds!(await found(id), 'whole')).read(await found(id), true),
  scanLive: (now: number) => archive.scanLive(now, () => archive.list()),
};
export type Requests = typeof requests;

for await (const line of createInterface(process.stdin)) {
  const [name, ...args] = JSON.parse(line);
  const request = requests[name as keyof Requests] as (...args: unknown[]) => Promise<unknown>;
  const answer = await request(...args).then(
    (value) => ({ value }),
    (error) => ({ error: String(error) }),
  );
  console.log(JSON.stringify(answer));
}
