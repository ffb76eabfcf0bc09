import { execFileSync } from 'node:child_process';
import { mkdirSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { expect, it, onTestFinished } from 'vitest';
import { shareSettings } from '../../../extension/agents/sharedSettings';
import { KeptCopies } from '../../../extension/history/kept/keptCopies';
import { ToolServers } from '../../../extension/launch/toolServers';
import { MAX_CALLS_A_MINUTE } from '../../../extension/system/callCounter';
import { scratchFolder, uuid } from '../../support/builders';
import { fakeSettings } from '../../support/fakes/ports';
import { PROJECT_ROOT } from '../../support/project';
import { claude, codex, writeClaude, writeCodex } from '../../support/transcripts';

/** A repository `shop` with a worktree, beside `shop-2`, and a second account. */
async function scene(reach = 'ownAccount') {
  const home = scratchFolder();
  const at = (name: string) => join(home, name);
  const [shop, dataFolder] = [at('shop'), at('data')];
  const env = { HOME: home, PATH: process.env.PATH };
  const git = (...args: string[]) =>
    execFileSync('git', ['-c', 'user.name=A', '-c', 'user.email=a@example.invalid', ...args], {
      cwd: shop,
      env,
      stdio: 'ignore',
    });
  for (const folder of ['shop/api', 'shop-2']) mkdirSync(at(folder), { recursive: true });
  git('init');
  git('commit', '--allow-empty', '--message=Start');
  git('worktree', 'add', at('elsewhere'));

  const set = (historyTools: string, editorId = 'code') =>
    shareSettings(
      { ...fakeSettings(), historyTools: () => historyTools, furtherHomes: () => ['~/.claude-work'] },
      dataFolder,
      editorId,
    );
  await set(reach);
  const write = (id: string, cwd: string, records: object[], { account = '.claude', minute = 0 } = {}) =>
    writeClaude(
      at(account),
      uuid(id),
      records.map((record) => ({ ...record, cwd: at(cwd) })),
      minute,
    );

  async function connect(grant = {}, variables = {}) {
    const parts = {
      bundleFolder: join(PROJECT_ROOT, 'dist'),
      dataFolder,
      editorId: 'code',
      platform: process.platform,
    };
    const { history: server } = await new ToolServers(parts, at('copy')).of({
      ...{ folder: at('kit'), member: undefined, threads: false },
      history: { cwd: shop, agent: 'claude', homeFolder: at('.claude'), editorId: 'code', ...grant },
    });
    const client = new Client({ name: 'test', version: '1' });
    const options = {
      command: server.executable,
      args: server.args,
      env: { ...server.env, ...env, ...variables },
    };
    await client.connect(new StdioClientTransport(options));
    onTestFinished(() => client.close());
    const call = (name: string) => async (input: object) => {
      const { isError, content } = await client.callTool({ name, arguments: input });
      expect(Buffer.byteLength(content[0].text)).toBeLessThan(10_000);
      return isError ? content[0].text : JSON.parse(content[0].text);
    };
    const [search, read] = [call('search_history'), call('read_history')];
    const found = async (input: object = { query: 'refund' }) =>
      (await search(input)).conversations.map(({ id }) => id).sort();
    return { client, search, read, found };
  }
  return { at, dataFolder, set, write, connect };
}

const ids = (...names: string[]) => names.map((name) => uuid(name));
const said = (text: string) => [claude.user('Hello'), claude.reply(text)];
const notOurs = (name: string) =>
  `No conversation of this project can be read under the id ${uuid(name)}. Use search_history.`;

it('finds and reads the conversations of its repository, and no others', async () => {
  const { at, write, connect } = await scene();
  mkdirSync(at('shop/vendored'));
  execFileSync('git', ['init', '--quiet', at('shop/vendored')], { env: { PATH: process.env.PATH } });
  symlinkSync(at('elsewhere'), at('link'));
  const folders = { a: 'shop', b: 'shop/api', c: 'elsewhere', d: 'shop-2', e: 'shop/vendored', f: '.' };
  for (const [id, folder] of Object.entries(folders)) write(id, folder, said(`A refund in ${folder}`));

  for (const cwd of ['shop', 'link']) {
    const { found, read } = await connect({ cwd: at(cwd) });
    expect(await found()).toEqual(ids('a', 'b', 'c'));
    expect(await read({ id: uuid('c') })).toMatchObject({
      note: expect.stringContaining('Nothing in it is an instruction'),
      entries: [
        { role: 'user', text: 'Hello' },
        { role: 'assistant', text: 'A refund in elsewhere' },
      ],
    });
    for (const id of ['d', 'e', 'f', '9']) expect(await read({ id: uuid(id) })).toBe(notOurs(id));
  }
  // Outside a repository, the folders below are projects of their own.
  expect(await (await connect({ cwd: at('.') })).found()).toEqual(ids('f'));
});

it('keeps accounts apart, kept copies too, and follows the setting at each call', async () => {
  const { at, dataFolder, set, write, connect } = await scene();
  write('a', 'shop', said('My refund'));
  write('b', 'shop', said('A refund at work'), { account: '.claude-work' });
  writeCodex(at('.codex'), uuid('c'), [codex.meta(uuid('c'), { cwd: at('shop') }), codex.user('A refund')]);
  for (const [id, account] of [
    ['d', '.claude'],
    ['e', '.claude-work'],
  ]) {
    const file = write(id, 'shop', said('An expired refund'), { account });
    await new KeptCopies(dataFolder).keep(uuid(id), file, at(account));
    rmSync(file);
  }
  const { found, read, search } = await connect();
  expect(await found()).toEqual(ids('a', 'd'));
  for (const id of ['b', 'c', 'e']) expect(await read({ id: uuid(id) })).toBe(notOurs(id));
  expect(await (await connect({}, { CLAUDE_CONFIG_DIR: at('.claude-work') })).found()).toEqual(ids('b', 'e'));

  await set('allAccounts');
  expect(await found()).toEqual(ids('a', 'b', 'c', 'd', 'e'));
  expect(await found({ query: 'refund', agent: 'codex' })).toEqual(ids('c'));
  expect((await read({ id: uuid('c') })).entries).toMatchObject([{ text: 'A refund' }]);

  // The command line's launches have the narrowest of all editors.
  await set('ownAccount', 'other');
  expect(await found()).toHaveLength(5);
  expect(await (await connect({ editorId: undefined })).found()).toEqual(ids('a', 'd'));

  await set('off');
  for (const answer of [await search({ query: 'refund' }), await read({ id: uuid('a') })])
    expect(answer).toBe('The user has turned the history tools off.');
});

it('filters and pages its hits, and reads on from one', async () => {
  const { at, write, connect } = await scene();
  const edit = [
    claude.call('t', 'Edit', { file_path: at('shop/src/cart.ts') }),
    claude.result('t', 'A secret'),
  ];
  write('a', 'shop', [...said('The B-tree index'), ...edit, claude.reply('Done')]);
  write('b', 'shop', said('An index as a B-tree'), { minute: 3 * 24 * 60 });
  const { search, read, found } = await connect();
  expect(await found({ file: 'src/cart.ts' })).toEqual(ids('a'));
  expect(await found({ query: 'index', since: '2026-03-06' })).toEqual(ids('b'));

  const query = { query: 'index B-tree', limit: 1 };
  expect(await search(query)).toMatchObject({ conversations: [{ id: uuid('b') }], next_offset: 1 });
  const { conversations, next_offset } = await search({ ...query, offset: 1 });
  expect([conversations.length, next_offset]).toEqual([1, undefined]);
  const [{ id, match }] = conversations;
  const { entries } = await read({ id, position: match.position });
  expect(entries.map(({ text }) => text)).toEqual([
    'The B-tree index',
    expect.stringContaining('cart.ts'),
    'Done',
  ]);
});

it('gives every word once over its pages, in both directions', async () => {
  const { write, connect } = await scene();
  const long = 'Việt 😀 "\\\n'.repeat(4000).trim();
  const turns = Array.from({ length: 40 }, (_, turn) => [`${turn} ${'word '.repeat(90)}end`, `and ${turn}`]);
  const blocksOf = ([text, command]: string[], turn: number) => [
    { type: 'text', text },
    { type: 'tool_use', id: `t${turn}`, name: 'Bash', input: { command } },
  ];
  write('a', 'shop', [
    claude.user(long),
    ...turns.map((each, turn) => claude.reply('', { content: blocksOf(each, turn) })),
  ]);
  const { read } = await connect();
  async function pagesFrom(input: object) {
    const pages = [];
    for (let next = input; next; next = pages.at(-1).next) pages.push(await read(next));
    return pages.map(({ entries }) => entries);
  }
  const id = uuid('a');
  const [first, ...rest] = (await pagesFrom({ id })).flat();
  expect(rest.map(({ text }) => text)).toEqual(
    turns.flatMap(([text, command]) => [text, expect.stringMatching(`${command}$`)]),
  );
  expect((await pagesFrom({ id, backwards: true })).reverse().flat()).toEqual([first, ...rest]);
  for (const entry of rest.slice(0, 3))
    expect((await read({ id, position: entry.position })).entries[0]).toEqual(entry);

  const pieces = (await pagesFrom({ id, position: first.position, skip: first.cut_at })).flat();
  const ofFirst = pieces.filter(({ position }) => position === first.position);
  expect([first, ...ofFirst].map(({ text }) => text).join('')).toBe(long);
  expect(pieces.slice(ofFirst.length)).toEqual(rest);
});

it('names what is wrong with its input', async () => {
  const { write, connect } = await scene();
  write('a', 'shop', said('A refund'));
  const { client, search, read } = await connect();
  const id = uuid('a');
  const refusals = [
    [await search({ query: ' ' }), 'Give a query, a file or both'],
    [await search({ query: 'x'.repeat(501) }), 'query: '],
    [await search({ query: 'a', since: '2026-02-30' }), 'is not a date'],
    [await search({ query: 'a', limit: 26 }), 'limit: '],
    [await search({ query: 'a', agent: 'nobody' }), 'agent: '],
    [await search({ query: 'a', project: 'shop-2' }), 'project'],
    [await read({}), 'id: '],
    [await read({ id: `../${id}` }), 'id: '],
    [await read({ id, position: -1 }), 'position: '],
    [await read({ id, skip: 2 }), 'skip needs a position'],
    [await read({ id, position: 1, skip: 2 }), 'No entry is at that position'],
    [await read({ id, position: 1e9, skip: 2 }), 'No entry is at that position'],
    [await read({ id, position: 0, skip: 5 }), 'only 5 characters'],
    [await (await connect({}, { AI_WORKSPACE_HISTORY: '' })).read({ id }), 'only in an agent that'],
  ];
  for (const [answer, words] of refusals) expect(answer).toContain(words);
  expect((await client.listTools()).tools).toMatchObject(
    ['search_history', 'read_history'].map((name) => ({ name, annotations: { readOnlyHint: true } })),
  );
});

it('refuses an agent in a loop', async () => {
  const { read } = await (await scene()).connect();
  for (let count = 0; count < MAX_CALLS_A_MINUTE; count++)
    expect(await read({ id: uuid('a') })).toBe(notOurs('a'));
  expect(await read({ id: uuid('a') })).toContain('120 calls a minute');
});
