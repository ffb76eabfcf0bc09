import { appendFileSync, mkdirSync, symlinkSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { pi } from '../../../extension/agents/pi';
import { findSessionFiles } from '../../../extension/agents/pi/sessionFiles';
import { openHistory } from '../../../extension/history/history';
import { totalOf } from '../../../shared/usage';
import { scratchFolder } from '../../support/builders';
import { jsonLines, SHOP, writeOld } from '../../support/transcripts';
import {
  call,
  fileOf,
  fixture,
  message,
  placeText,
  reply,
  result,
  sessionText,
  START,
  user,
} from './piFiles';

async function open(text: string, home = scratchFolder()) {
  const archive = pi.openArchive(home);
  const transcript = await archive.find(placeText(home, text));
  async function read(options = {}) {
    const entries = [];
    for await (const entry of archive.read(transcript, options)) entries.push(entry);
    return entries;
  }
  const words = async (options = {}) =>
    (await read({ messagesOnly: true, ...options })).map(({ text, rewound }) =>
      rewound ? `(${text})` : text,
    );
  return { archive, transcript, read, words };
}

function historyOf(folder: string) {
  return openHistory({ homes: () => [{ agent: 'pi', folder }], dataFolder: scratchFolder() });
}

test('sessions are found in project folders and the configured one, under any name, past damage', async () => {
  const [home, elsewhere] = [scratchFolder(), scratchFolder()];
  const text = (id) => sessionText(id, [user(id)]);
  const older = writeOld(fileOf(home, 'a_1'), text('a_1'), 1);
  const newer = writeOld(fileOf(home, 'a_1', '--other--'), text('a_1'), 2);
  const named = writeOld(join(elsewhere, 'mine.jsonl'), text('b'));
  writeOld(join(elsewhere, 'foreign.jsonl'), '{"id":"c"}\n');
  writeOld(join(home, 'sessions', '.DS_Store'), '');
  writeOld(fileOf(home, 'damaged'), 'not JSON\n');
  writeOld(fileOf(home, 'blank'), sessionText('blank', [message('system', 'You are')]));
  mkdirSync(fileOf(home, 'folder'));
  writeFileSync(join(home, 'settings.json'), JSON.stringify({ sessionDir: elsewhere }));

  expect(await findSessionFiles(home, 'a_1')).toEqual([newer, older]);
  expect(await findSessionFiles(home, 'b')).toEqual([named]);
  expect(await findSessionFiles(home, '1')).toEqual([]);
  const { sessions, problems } = await historyOf(home).list();
  expect(new Set(sessions.map(({ title }) => title))).toEqual(new Set(['a_1', 'b']));
  expect(problems).toEqual([expect.stringContaining('damaged.jsonl')]);
});

test("a home is told from another agent's by what its sessions folder holds", async () => {
  const home = scratchFolder();
  mkdirSync(join(home, 'sessions', '2026'), { recursive: true });
  writeFileSync(join(home, 'settings.json'), '{"sessionDir":"relative"}');
  expect(await pi.isHome(home)).toBe(false);
  placeText(home, sessionText('s', []));
  expect(await pi.isHome(home)).toBe(true);
});

test('a real session reads as what was said and done, without the branches that were left', async () => {
  const { archive, transcript, read, words } = await open(fixture('branches.jsonl'));
  expect(await archive.label(transcript)).toMatchObject({
    title: 'Cart work',
    autoTitle: 'Fix the cart',
    cwd: SHOP,
    blank: false,
  });
  expect(await archive.progress(transcript)).toEqual({ model: 'm', context: { used: 1234 } });
  const all = await words({ withRewound: true });
  expect(all.filter((text) => !text.includes('Reply to'))).toEqual([
    ...['Fix the cart', 'PLAY work', 'Played work.', '!echo mine; exit 2', '(wrong turn)'],
    ...['(second wrong turn)', '/skill:tidy the cart', 'FAIL', 'SLOW 9', '..'],
    ...['TOOL bash {"command":"sleep 9"}', 'after compaction'],
  ]);
  expect(await words()).toEqual(all.filter((text) => !text.startsWith('(')));

  const entries = await read({ detailed: true });
  expect(await read({ detailed: true, backwards: true })).toEqual(entries.toReversed());
  expect(await read({ detailed: true, from: entries[4].position })).toEqual(entries.slice(5));
  expect(entries.filter(({ kind }) => kind === 'result')).toMatchObject([
    { failed: false, text: 'fresh\r\n' },
    { act: { tool: 'edit', files: [{ path: 'cart.txt', added: 1, removed: 1 }] } },
    { failed: true, text: expect.stringContaining('Could not find') },
    { failed: false },
    { failed: true, text: 'oops\n', exitCode: 3 },
    { outcome: 'refused' },
    { failed: true, text: 'mine\n', exitCode: 2, act: { tool: 'command' } },
    { callId: '', failed: true, text: expect.stringContaining('Scripted failure') },
    { callId: '', text: 'Request was aborted' },
    { failed: true, text: 'Command aborted' },
    { callId: '', text: 'This operation was aborted' },
  ]);
});

test.for([
  ['a new root', [user('a'), { ...user('b'), parentId: null }], ['(a)', 'b']],
  [
    'a return to a branch',
    [user('a'), user('b'), { ...user('c'), parentId: 'e0' }, { ...user('d'), parentId: 'e1' }],
    ['a', 'b', '(c)', 'd'],
  ],
  ['an unknown type', [user('a'), user('b'), { type: 'new-kind', parentId: 'e0' }], ['a', '(b)']],
  ['a lost parent', [user('a'), { ...user('b'), parentId: 'gone' }], ['a', 'b']],
  [
    'a move past megabytes',
    [user('a'), user('b'), result('read', 'x'.repeat(5e6)), user('c'), { ...user('d'), parentId: 'e0' }],
    ['a', '(b)', '(c)', 'd'],
  ],
] as const)('the tree follows %s', async ([, entries, expected]) => {
  const { words } = await open(sessionText('s', entries));
  expect((await words({ withRewound: true, backwards: true })).reverse()).toEqual(expected);
});

test('version 1 has no ids, and damage is told where it is', async () => {
  const timestamp = new Date(START).toISOString();
  const text = jsonLines([
    { type: 'session', id: 's', timestamp, cwd: SHOP, provider: 'p', modelId: 'm' },
    { timestamp, ...user('a') },
    '{"type":"message","timest',
    { timestamp, ...message('hookMessage', 'Injected') },
    { timestamp, ...reply('b', { usage: { input: 5, output: 1, cacheRead: 0, cacheWrite: 0 } }) },
  ]);
  const { archive, transcript, words } = await open(`${text}{"type":"mess`);
  expect(await words()).toEqual(['a', 'A damaged record is left out here.', 'b']);
  expect(await archive.progress(transcript)).toEqual({ model: 'm', context: { used: 6 } });
});

test('a name counts wherever it stands, until it is changed or cleared', async () => {
  const naming = (name) => ({ type: 'session_info', name });
  const filler = result('read', 'x'.repeat(200_000));
  const { archive, transcript } = await open(sessionText('s', [user('Go'), filler, naming('One'), filler]));
  const titles = [(await archive.label(transcript)).title];
  for (const entry of [reply('ok'), naming('Two'), naming('')]) {
    appendFileSync(transcript.file, jsonLines([entry]));
    titles.push((await archive.label(transcript)).title);
  }
  expect(titles).toEqual(['One', 'One', 'Two', 'Go']);
});

const used = (input: number, total = 0) => ({
  usage: { input, output: 0, cacheRead: 0, cacheWrite: 0, cost: { total } },
});

test.for([
  [
    [reply('a', used(7)), call('read', { path: `${SHOP}/a.ts` })],
    { context: { used: 7 }, doing: 'read a.ts' },
  ],
  [[reply('a', used(7)), { type: 'model_change', modelId: 'n' }], { model: 'n', context: { used: 7 } }],
  [[reply('a', used(7)), { type: 'compaction' }], {}],
  [[reply('a', used(7)), reply('b', used(9)), { ...user('c'), parentId: 'e0' }], { context: { used: 7 } }],
  [[reply('a', used(7)), call('bash', {}, { stopReason: 'aborted', ...used(1) })], { context: { used: 7 } }],
] as const)('progress, case %#', async ([entries, expected]) => {
  const { archive, transcript } = await open(sessionText('s', entries));
  expect(await archive.progress(transcript)).toEqual({ model: 'm', ...expected });
});

test('a search finds the same in two passes as in one, at the positions of the entries', async () => {
  const text = fixture('branches.jsonl');
  const cut = text.indexOf('Successfully wrote');
  const { archive, transcript, read } = await open(text.slice(0, cut));
  async function sift(bookmark?) {
    const pass = await archive.sift(transcript, bookmark);
    const texts = [];
    for await (const part of pass.findings) {
      texts.push(...part.texts);
      bookmark = JSON.parse(JSON.stringify(part.bookmark));
    }
    return { texts, bookmark };
  }
  const first = await sift();
  appendFileSync(transcript.file, text.slice(cut));
  const { texts } = await sift();
  expect([...first.texts, ...(await sift(first.bookmark)).texts]).toEqual(texts);

  const of = (...kinds) => texts.filter(({ kind }) => kinds.includes(kind));
  expect(of('file', 'command', 'title').map((found) => found.text)).toEqual([
    ...[`${SHOP}/cart.txt`, `${SHOP}/notes.md`, 'echo oops; exit 3', 'touch blocked', 'Cart work', 'sleep 9'],
  ]);
  const said = await read({ messagesOnly: true, withRewound: true });
  expect(of('user', 'assistant')).toEqual(
    said.map(({ role, position, text: words }) => ({ kind: role, position, text: words })),
  );
});

test("a fork's copy of an edit is not placed in the fork's folder", async () => {
  const { archive, transcript } = await open(fixture('clone.jsonl'));
  const files = [];
  for await (const { texts } of (await archive.sift(transcript, undefined)).findings)
    files.push(...texts.flatMap(({ kind, text }) => (kind === 'file' ? text : [])));
  expect(files).toEqual(['cart.txt', 'notes.md', `${SHOP}/fork.txt`]);
});

async function spentIn(history, query = {}) {
  const { cells } = await history.countUsage({ spans: [{ since: 0, step: 'hour' }], ...query });
  return cells[0];
}

test("usage is what Pi itself reports, and a clone's copies count for the original", async () => {
  const home = scratchFolder();
  const [original, clone] = ['branches', 'clone'].map((name) => placeText(home, fixture(`${name}.jsonl`)));
  const history = historyOf(home);
  const of = (id, cells) => totalOf(cells.filter(({ sessionId }) => sessionId === id));
  const ofClone = {
    input: 600,
    output: 68,
    cacheRead: 1800,
    cacheWrite: 0,
    cost: expect.closeTo(0.00336, 8),
  };
  expect(of(clone, await spentIn(history, { near: await history.find(clone) }))).toEqual(ofClone);

  const cells = await spentIn(history);
  expect([of(original, cells), of(clone, cells)]).toEqual([
    { input: 4800, output: 544, cacheRead: 14400, cacheWrite: 0, cost: expect.closeTo(0.02688, 8) },
    ofClone,
  ]);
});

test('each hour and model has its own cost as the file grows, and a model without a price has none', async () => {
  const home = scratchFolder();
  const later = { timestamp: new Date(START + 3_600_000).toISOString() };
  const entries = [
    reply('a', used(10, 1)),
    reply('b', { model: 'local', ...used(20) }),
    { type: 'usage', kind: 'cache_warm', model: 'm', ...used(30, 2) },
    { ...reply('c', used(5, 8)), ...later },
    { ...result('helper', '', used(6, 16)), ...later },
  ];
  const start = sessionText('s', entries.slice(0, 1));
  placeText(home, start);
  const history = historyOf(home);
  await spentIn(history);
  appendFileSync(fileOf(home, 's'), sessionText('s', entries).slice(start.length));
  const cells = (await spentIn(history)).map(({ model, input, cost, cwd }) =>
    [model, input, cost, cwd].join(),
  );
  expect(cells.sort()).toEqual(
    ['helper,6,16', 'local,20,', 'm,40,3', 'm,5,8'].map((cell) => `${cell},${SHOP}`),
  );
});

test.for([
  [[user('a')], { state: 'working' }],
  [[user('a'), call('bash', {})], { state: 'working' }],
  [[user('a'), reply('b'), { type: 'session_info' }], { state: 'idle' }],
  [[user('a'), call('bash', {}, { stopReason: 'aborted' })], { state: 'idle' }],
  [[reply('', { stopReason: 'error', errorMessage: '400' })], { state: 'error', reason: '400' }],
  [[reply('', { stopReason: 'error' }), { type: 'context_edit' }], undefined],
] as const)(
  'a session is inferred to run while it was just written, case %#',
  async ([entries, activity]) => {
    const { archive, transcript } = await open(sessionText('s', entries));
    async function scanAt(now: number) {
      utimesSync(transcript.file, new Date(now), new Date(now));
      return (await archive.scanLive(now, () => archive.list())).sessions;
    }
    expect(await scanAt(START + 60_000)).toEqual([
      { id: 's', inferred: true, activity, activeAt: expect.any(Number) },
    ]);
    expect(await scanAt(START + 600_000)).toEqual([]);
  },
);

test('a folder that cannot be read hides no other, and proves no session gone', async () => {
  const home = scratchFolder();
  const id = placeText(home, sessionText('s', [user('a')]));
  symlinkSync('--loop--', join(home, 'sessions', '--loop--'));
  expect(await pi.openArchive(home).list()).toMatchObject({
    transcripts: [{ id }],
    problems: [expect.stringContaining('--loop--')],
  });
  expect(await findSessionFiles(home, id)).toHaveLength(1);
  await expect(findSessionFiles(home, 'other')).rejects.toThrow('--loop--');
});

test('every record that the real CLI wrote is of a known type', () => {
  const lines = ['branches', 'edits', 'editsOld'].flatMap((name) =>
    fixture(`${name}.jsonl`).trim().split('\n'),
  );
  const types = [...lines, '{"type":"message","message":{"role":"new"}}'].map((line) =>
    pi.records.typeOf(line),
  );
  expect(types.filter((type) => !pi.records.known.includes(type))).toEqual(['message/new']);
});
