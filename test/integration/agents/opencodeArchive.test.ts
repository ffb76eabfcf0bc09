import { execFileSync, spawn } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, renameSync, rmSync, utimesSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import type { Entry } from '../../../extension/agents';
import { nodeWithSqlite } from '../../support/bobDatabase';
import { CLI } from '../../support/cli';
import type { Requests } from '../../support/opencodeArchiveServer';
import { PROJECT_ROOT } from '../../support/project';
import { git, read, scratchRepository, write } from '../worktrees/repository';

const [EDITS, CHILD, DIALOGS, FORK, BLANK, ARCHIVED] = [
  'ses_d2a24368cffelvnDdo9KNCSnTm',
  'ses_d2a242b5bffewHp2132pIZjfNe',
  'ses_d2a242436ffeCtVzbhqlNMfIhl',
  'ses_d2a241e25ffesvZ6EWd6ws4NYp',
  'ses_d2a241d57ffepAeIXKdbCJCN0s',
  'ses_d2a241d4fffe7MasPxfply58XZ',
] as const;
/** After all that the fixture has. */
const LATER = 1798884300000;

const root = realpathSync(mkdtempSync(join(tmpdir(), 'aiw-opencode-')));
let [node, home, shop] = ['', '', ''];
let ask: <Name extends keyof Requests>(
  name: Name,
  ...args: Parameters<Requests[Name]>
) => ReturnType<Requests[Name]>;

beforeAll(async () => {
  node = await nodeWithSqlite();
  const script = join(PROJECT_ROOT, 'test', 'support', 'opencodeArchiveServer.ts');
  const server = spawn(node, ['--no-warnings', '--import', 'tsx', script], {
    cwd: PROJECT_ROOT,
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  const answers = createInterface(server.stdout)[Symbol.asyncIterator]();
  ask = (async (...request: unknown[]) => {
    server.stdin.write(`${JSON.stringify(request)}\n`);
    const { value, error } = JSON.parse((await answers.next()).value);
    if (error) throw new Error(error);
    return value;
  }) as typeof ask;
  return () => void server.stdin.end();
}, 120_000);
afterAll(() => rmSync(root, { recursive: true }));

beforeEach(async () => {
  home = mkdtempSync(join(root, 'home-'));
  shop = join(home, 'shop');
  mkdirSync(join(home, '.local', 'share', 'opencode'), { recursive: true });
  await ask('open', join(home, '.local', 'share'));
  await ask(
    'write',
    read(PROJECT_ROOT, 'test/fixtures/opencode/1.19.5.sql').replaceAll('/home/dev/shop', shop),
  );
});

const cli = (...args: string[]) =>
  execFileSync(node, ['--no-warnings', CLI, ...args], {
    env: { HOME: home, PATH: '/usr/bin:/bin' },
    encoding: 'utf8',
  });
const told = (entry: Entry) =>
  entry.kind === 'message'
    ? `${entry.role}: ${entry.text.split('\n')[0]}`
    : entry.kind === 'call'
      ? entry.summary
      : `→ ${entry.outcome ?? (entry.failed ? 'failed' : 'done')}`;
const putPart = (id: string, message: string, at: number, data: object) =>
  ask(
    'write',
    `INSERT OR REPLACE INTO part VALUES('${id}', '${message}', '${BLANK}', ${at}, ${at}, '${JSON.stringify(data)}')`,
  );
/** In the session that the fixture leaves blank. */
async function put(id: string, at: number, data: object, ...parts: object[]) {
  const values = `'${id}', '${BLANK}', ${at}, ${at}, '${JSON.stringify(data)}'`;
  await ask('write', `INSERT OR REPLACE INTO message VALUES(${values})`);
  await ask('write', `UPDATE session SET time_updated = ${at} WHERE id = '${BLANK}'`);
  for (const [index, part] of parts.entries()) await putPart(`${id}-${index}`, id, at, part);
}
const prompt = (id: string, at: number, text: string) =>
  put(id, at, { role: 'user' }, { type: 'text', text });
const bash = (command: string, state: object) => ({
  type: 'tool',
  tool: 'bash',
  state: { input: { command }, ...state },
});

test('a listing leaves out subagents and what was archived, and both can be found', async () => {
  const { transcripts, problems } = await ask('list');
  expect(transcripts.map(({ id }) => id).sort()).toEqual([EDITS, DIALOGS, FORK, BLANK].sort());
  expect(problems).toEqual([]);
  expect(await ask('subagentsOf', EDITS)).toMatchObject([{ id: CHILD, ownerId: EDITS }]);
  expect(await ask('label', CHILD)).toMatchObject({ isSubagent: true, parentId: EDITS, cwd: shop });
  expect(await ask('label', ARCHIVED)).toMatchObject({ title: 'Mock title', blank: false });
  expect(await ask('find', 'ses_none')).toBeUndefined();
});

test('the default title gives way to the first prompt', async () => {
  expect(await ask('label', BLANK)).toEqual({ cwd: shop, isSubagent: false, blank: true });
  await prompt('u', LATER, 'The user typed this reply in a dashboard.\n\nFix the cart\n\nmessage_id: m-1');
  expect(await ask('label', BLANK)).toMatchObject({ title: 'Fix the cart', blank: false, updatedAt: LATER });
});

test('dialogs, a prompt sent meanwhile, a compaction and a failure read as they happened', async () => {
  const entries = await ask('read', DIALOGS, { detailed: true });
  expect(entries.map(told).toSpliced(1, 1)).toEqual([
    'user: Explain @notes.md',
    'user: PLAY ask',
    'assistant: Which?',
    'question Which?',
    '→ done',
    'user: B',
    'bash rm notes.md',
    'user: Sent meanwhile',
    '→ refused',
    'user: Keep it',
    'assistant: Reply to: Sent meanwhile',
    'bash echo mine',
    '→ done',
    'user: FAIL',
    '→ failed',
  ]);
  expect(entries.at(-1)).toMatchObject({ callId: '', text: 'Scripted failure' });
  expect(await ask('progress', DIALOGS)).toEqual({ model: 'm' });
});

test('tools are told as acts', async () => {
  const entries = await ask('read', EDITS, { detailed: true });
  const acts = entries.flatMap((entry) => (entry.kind !== 'message' && entry.act) || []);
  expect(acts[0]?.steps?.map(({ status }) => status)).toEqual(['active', 'dropped']);
  expect(acts.at(-1)?.files).toMatchObject([
    { path: join(shop, 'cart.js'), change: 'update', added: 1, removed: 1 },
    { change: 'delete', removed: 2 },
    { change: 'add', added: 1 },
    { movedTo: join(shop, 'moved.txt') },
  ]);
  expect(entries).toContainEqual(expect.objectContaining({ text: 'broken\n', failed: true, exitCode: 3 }));
});

test('a turn that was taken back is rewound', async () => {
  const all = await ask('read', EDITS, { withRewound: true });
  expect(all.filter(({ rewound }) => rewound).map(told)).toEqual([
    'user: PLAY regret',
    'write regret.txt',
    '→ done',
    'assistant: Played regret.',
  ]);
  expect(await ask('read', EDITS)).toEqual(all.slice(0, -4));
  expect(await ask('progress', EDITS)).toEqual({ model: 'gpt-5', context: { used: 1234 } });
  expect((await ask('deeds', EDITS)).own.at(-1)).toMatchObject({ kind: 'rewind', turns: 1 });
});

test('reading goes on from any position in either direction, even where steps share a millisecond', async () => {
  for (let step = 0; step < 9; step++) {
    const at = LATER + (step >> 1);
    await put(
      `m${step}`,
      at,
      { role: 'assistant' },
      bash('ls', { status: 'completed', time: { end: at + 1 } }),
    );
  }
  for (const id of [DIALOGS, BLANK]) {
    const all = await ask('read', id);
    expect(new Set(all.map(({ position }) => position)).size).toBe(all.length);
    expect(await ask('read', id, { messagesOnly: true })).toEqual(
      all.filter(({ kind }) => kind === 'message'),
    );
    for (const [index, { position: from }] of all.entries()) {
      expect(await ask('read', id, { from })).toEqual(all.slice(index + 1));
      expect(await ask('read', id, { from, backwards: true })).toEqual(all.slice(0, index).reverse());
    }
  }
});

test('what a running step adds comes last, changes the stamp, and is sifted once', async () => {
  await prompt('u1', LATER, 'Test it');
  await put('a1', LATER + 1, { role: 'assistant', modelID: 'm' }, bash('npm test', { status: 'running' }));
  await prompt('u2', LATER + 2, 'And lint');
  const [before, stamped, sifted] = [
    await ask('read', BLANK),
    await ask('find', BLANK),
    await ask('sift', BLANK),
  ];
  expect(await ask('progress', BLANK)).toEqual({ model: 'm', doing: 'bash npm test' });
  expect(sifted.texts.map(({ text }) => text)).toEqual(['Test it', 'npm test', 'And lint']);

  await putPart('a1-0', 'a1', LATER + 1, bash('npm test', { status: 'completed', time: { end: LATER + 3 } }));
  expect((await ask('find', BLANK))?.stamp).not.toBe(stamped?.stamp);
  expect(await ask('read', BLANK)).toEqual([...before, expect.objectContaining({ kind: 'result' })]);
  await put('a2', LATER + 4, { role: 'assistant' }, { type: 'text', text: 'All pass' });
  const next = await ask('sift', BLANK, sifted.bookmark);
  expect(next).toMatchObject({ goesOn: true, texts: [{ kind: 'assistant', text: 'All pass' }] });

  await ask('write', `DELETE FROM message WHERE id IN ('u2', 'a2')`);
  expect(await ask('sift', BLANK, next.bookmark)).toMatchObject({ goesOn: false, texts: { length: 2 } });
});

test('a session is inferred to run while it writes, and only the end of a turn is told', async () => {
  const scan = async (now: number) => {
    utimesSync(join(home, '.local/share/opencode/opencode.db'), now / 1000, now / 1000);
    return (await ask('scanLive', now)).sessions;
  };
  await put('a1', LATER, { role: 'assistant' }, bash('npm test', { status: 'running' }));
  expect((await scan(LATER)).map(({ id, activity, inferred }) => [id, activity?.state, inferred])).toEqual([
    [BLANK, undefined, true],
    [FORK, 'idle', true],
    [DIALOGS, 'error', true],
    [EDITS, 'idle', true],
  ]);
  expect(await scan(LATER + 301_000)).toEqual([]);
});

test('missing columns, unknown parts and damaged rows hide nothing else', async () => {
  await ask('write', 'ALTER TABLE session DROP COLUMN revert; ALTER TABLE session DROP COLUMN time_archived');
  await ask('write', `UPDATE session SET time_created = 'soon', title = x'00' WHERE id = '${BLANK}'`);
  await put(
    'a1',
    LATER,
    { role: 'assistant' },
    { type: 'hologram' },
    {},
    { type: 'text', text: 'Still here' },
  );
  await ask('write', `UPDATE part SET data = '{' WHERE id = 'a1-1'`);
  await ask('write', `INSERT INTO message VALUES('a2', '${BLANK}', ${LATER + 1}, 0, '{"role')`);
  expect((await ask('list')).transcripts).toHaveLength(5);
  expect((await ask('read', BLANK)).map(told)).toEqual(['→ failed', 'assistant: Still here', '→ failed']);
  expect((await ask('deeds', BLANK)).problems).toEqual([expect.stringContaining('damaged')]);
});

test('a follower forgets the turns that were deleted, and a fork has no edits of its origin', async () => {
  const kinds = async (id: string) => (await ask('deeds', id)).own.map(({ kind }) => kind);
  expect(await kinds(FORK)).toEqual(['turn', 'turn', 'turn', 'turn']);
  for (const turn of [1, 2, 3, 4]) await prompt(`u${turn}`, LATER + turn, 'Go');
  expect(await kinds(BLANK)).toHaveLength(4);
  await put('a4', LATER + 5, { role: 'assistant' }, bash('ls', { status: 'completed' }));
  expect(await kinds(BLANK)).toEqual(['turn', 'turn', 'turn', 'turn', 'command']);
  await ask('write', `DELETE FROM message WHERE time_created > ${LATER + 1}`);
  expect(await kinds(BLANK)).toEqual(['turn']);
});

test('spending goes on from the last turn, and counts reasoning as output', async () => {
  const tokens = { input: 10, output: 2, reasoning: 3, cache: { read: 20, write: 5 } };
  const reply = (parentID: string, total: number) => ({
    role: 'assistant',
    parentID,
    cost: 1,
    tokens: { ...tokens, total },
  });
  await put('a1', LATER + 1, reply('u1', 37));
  await put('a2', LATER + 2, reply('u2', 40));
  const { replies, bookmark } = await ask('spending', BLANK);
  expect(replies).toMatchObject([{ output: 2 }, { input: 10, output: 5, cacheRead: 20, cacheWrite: 5 }]);
  await put('a3', LATER + 3, reply('u2', 40));
  expect(await ask('spending', BLANK, bookmark)).toMatchObject({
    replies: [{ id: 'a2' }, { id: 'a3' }],
    costs: [{ since: LATER + 2, at: LATER + 3, parts: [{ usd: 2, tokens: 80 }] }],
  });
});

test("usage has a subagent's tokens and cost, and not a fork's copies", () => {
  const { rows } = JSON.parse(cli('usage', '--by', 'session', '--json'));
  const rowOf = (id: string) => rows.find(({ key }: { key: string }) => key === id);
  // opencode's own totals are $0.0803 for the conversation and $0.0146 for its subagent.
  expect(rowOf(EDITS)).toMatchObject({ input: 4500, output: 510, cacheRead: 13_500, cost: 0.0949 });
  expect(rowOf(FORK)).toMatchObject({ input: 300, cost: 0.0073 });
  expect(rowOf(ARCHIVED)).toMatchObject({ input: 300 });
});

test('undoing its turns gives back every byte, though its diffs have lost indentation and line ends', () => {
  const cart = (sum: string, log: string) =>
    `class Cart {\n  total() {\n    let sum = 0;\n    for (const item of this.items) {\n      const price = item.price;\n      const count = item.count;\n      \n      sum += ${sum};\n      ${log}(price);\n      log(count);\n      log(sum);\n    }\n    return sum;\n  }\n}\n`;
  const tabs = `func main() {\r\n${'abcdefghij'.replace(/./g, '\t$&()\r\n')}}\r\n`;
  const { repo } = scratchRepository({
    'cart.js': cart('price * count', 'log'),
    'tabs.go': tabs,
    'notes.md': '# Notes\n\nOld words.\n',
    'list.yml': '  - one\n  - two\n',
    'name.txt': 'first\nsecond\n',
  });
  renameSync(repo, shop);
  git(shop, 'rm', '-q', 'list.yml', 'name.txt');
  git(shop, 'reset', '-q');
  write(shop, {
    'cart.js': cart('round(price * count)', 'trace'),
    'tabs.go': tabs.replace('\tf()', '\r\n\tff()'),
    'notes.md': '# Notes\n\nNew words.\n',
    'new.txt': 'fresher\n',
    'deep.yml': '  - three\n',
    'moved.txt': 'first\nlast\n',
  });
  for (const turn of ['2', '1']) cli('changes', EDITS, '--undo', '--turn', turn);
  expect(git(shop, 'status', '--porcelain')).toBe('');
});
