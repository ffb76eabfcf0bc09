import { execFileSync } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { uuid } from '../../support/builders';
import {
  claude,
  claudeTurns,
  codex,
  jsonLines,
  SHOP,
  writeClaude,
  writeCodex,
  writeOld,
} from '../../support/transcripts';
import { scratchSearch } from './scratchSearch';

const opening = claude.user('go');
const edit = (id: string, file_path: string) => [
  claude.call(id, 'Edit', { file_path }),
  claude.result(id, 'ok'),
];

test.for([
  ['The Cart is empty', 'cart IS', 'Cart is'],
  ['a B-tree index', 'index b-tree', 'B-tree'],
  ['reindexing', 'index', 'index'],
  ['Привет, МИР', 'мир', 'МИР'],
  ['ΟΔΥΣΣΕΥΣ sails', 'οδυσσεύς', 'ΟΔΥΣΣΕΥΣ'],
  ['in der Straße', 'STRASSE', 'Straße'],
  ['İİİ before İSTANBUL', 'istanbul', 'İSTANBUL'],
  ['tiếng Việt'.normalize('NFD'), 'VIỆT', 'Việt'],
  ['sửa đường dẫn', 'duong dan', 'đường dẫn'],
  ['the resume', 'résumé', 'resume'],
  ['购物车是空的', '物车', '物车'],
  ['给数据库加索引', '索引数据库', '数据库'],
  ['แก้ไขตะกร้าสินค้า', 'ตะกร้า', 'ตะกร้า'],
  ['say "a\\b" (.*)', '"a\\b" (.*)', '"a\\b" (.*)'],
  ['x = ""', '""', '""'],
  ['over\n  two lines', '“over two”', 'over two'],
  ['a B-tree index', '"index B-tree"', undefined],
  ['a B-tree index', 'index hash', undefined],
  ['काम', 'कम', undefined],
] as const)('in %j, %j finds %j, before and after it is cached', async ([said, text, match]) => {
  const { matches, claudeHome } = scratchSearch();
  writeClaude(claudeHome, uuid('a'), [opening, claude.reply(said)]);
  for (const round of ['first', 'repeated'])
    expect(
      (await matches(text)).map((found) => found.normalize()),
      round,
    ).toEqual(match ? [match] : []);
});

test('text that JSON spells with escapes is found', async () => {
  const { matches, claudeHome } = scratchSearch();
  writeClaude(claudeHome, uuid('a'), [opening, JSON.stringify(claude.user('café')).replace('é', '\\u00e9')]);
  expect(await matches('CAFÉ')).toEqual(['café']);
});

test('titles come first and then the newest, output is passed over, and a hit knows its message', async () => {
  const { hits, entries, claudeHome, codexHome } = scratchSearch();
  writeClaude(
    claudeHome,
    uuid('a'),
    [...claudeTurns(3), claude.reply('a needle'), claude.user('needle again')],
    1,
  );
  writeCodex(codexHome, uuid('b'), [codex.meta(uuid('b')), codex.user('go'), codex.user('needle?')], 2);
  writeClaude(claudeHome, uuid('c'), [
    claude.user('hay <system-reminder>needle</system-reminder>'),
    claude.call('t', 'Grep', { pattern: 'needle' }),
    claude.result('t', 'needle'),
  ]);
  writeClaude(claudeHome, uuid('d'), [opening, claude.generatedTitle('Find the needle')]);
  expect(await hits('needle')).toMatchObject([
    { kind: 'title', snippet: { before: 'Find the ' } },
    { session: { home: { agent: 'codex' } }, kind: 'message', role: 'user' },
    { role: 'assistant', position: (await entries(uuid('a')))[6].position, snippet: { before: 'a ' } },
  ]);
});

test('the words may lie anywhere in a conversation, and the hit shows the place that has most', async () => {
  const { hits, found, claudeHome } = scratchSearch();
  writeClaude(claudeHome, uuid('a'), [
    claude.user('go', { gitBranch: 'orders-v2' }),
    ...Array.from({ length: 9 }, () => claude.reply('a migration')),
    { ...claude.userTitle('Foreign'), sessionId: uuid('b') },
    claude.call('t', 'Bash', { command: 'npm run migration -- --table' }),
    ...edit('e', `${SHOP}/db/schema.sql`),
    claude.generatedTitle('Quarterly invoices'),
    claude.userTitle('Mine'),
  ]);
  expect(await found('schema.sql mine orders-v2 migration quarterly')).toBe('a');
  expect(await found('foreign')).toBe('');
  const places = await Promise.all(['table migration', 'migration', 'schema', 'orders', 'main'].map(hits));
  expect(places.map(([{ kind }]) => kind)).toEqual(['command', 'message', 'file', 'branch', 'branch']);
});

test("a file finds the conversations that edited it, their subagents' edits too, and none that failed", async () => {
  const { found, claudeHome, codexHome } = scratchSearch();
  const cart = `${SHOP}/src/cart.ts`;
  writeClaude(claudeHome, uuid('a'), [opening, claude.reply('rounding'), ...edit('e', cart)], 5);
  const parent = writeClaude(claudeHome, uuid('b'), [opening], 4);
  writeOld(
    parent.replace('.jsonl', '/subagents/agent-1.jsonl'),
    jsonLines([claude.user('secret task'), ...edit('e', cart)]),
  );
  const failed = claude.user([{ type: 'tool_result', tool_use_id: 'e', is_error: true, content: 'no' }]);
  writeClaude(claudeHome, uuid('c'), [
    opening,
    edit('e', cart)[0],
    failed,
    claude.call('r', 'Read', { file_path: cart }),
    claude.result('r', ''),
  ]);
  const change = (status: string) =>
    codex.event({
      type: 'item_completed',
      item: { type: 'FileChange', status, changes: { [cart]: { type: 'add', content: '' } } },
    });
  writeCodex(codexHome, uuid('d'), [codex.meta(uuid('d')), codex.user('go')], 3);
  writeCodex(codexHome, uuid('1'), [
    codex.meta(uuid('1'), { parent_thread_id: uuid('d') }),
    change('completed'),
  ]);
  writeCodex(codexHome, uuid('e'), [codex.meta(uuid('e')), codex.user('go'), change('declined')]);
  const patch = '*** Begin Patch\n*** Delete File: src/cart.ts\n*** End Patch';
  const output = JSON.stringify({ output: 'Success. Updated the following files:\nD src/cart.ts\n' });
  writeCodex(codexHome, uuid('f'), [
    codex.meta(uuid('f')),
    codex.user('go'),
    {
      type: 'response_item',
      payload: { type: 'custom_tool_call', call_id: 'p', name: 'apply_patch', input: patch },
    },
    { type: 'response_item', payload: { type: 'custom_tool_call_output', call_id: 'p', output } },
  ]);

  for (const file of [cart, 'src/Cart.ts', `${SHOP}/src`])
    expect(await found({ text: '', file }), file).toBe('abdf');
  for (const file of ['art.ts', '/home/dev/api/src/cart.ts'])
    expect(await found({ text: '', file }), file).toBe('');
  expect(await found({ text: 'rounding', file: cart })).toBe('a');
  expect(await found({ text: '', file: cart, agent: 'codex', since: Date.parse('2026-03-04T10:02Z') })).toBe(
    'd',
  );
  expect(await found('secret')).toBe('');
});

test('a worktree goes with its repository', async () => {
  const { found, root, claudeHome } = scratchSearch();
  const [shop, tree] = [join(root, 'shop'), join(root, 'elsewhere')];
  writeOld(join(shop, 'cart.ts'), '');
  const git = (...args: string[]) =>
    execFileSync('git', ['-C', shop, '-c', 'user.name=a', '-c', 'user.email=a@b', ...args], {
      stdio: 'pipe',
    });
  git('init');
  git('commit', '--allow-empty', '-m', 'first');
  git('worktree', 'add', tree);
  writeClaude(
    claudeHome,
    uuid('a'),
    [claude.user('go', { cwd: tree }), ...edit('e', join(tree, 'cart.ts'))],
    2,
  );
  writeClaude(
    claudeHome,
    uuid('b'),
    [claude.user('go', { cwd: shop }), ...edit('e', join(shop, 'old', 'cart.ts'))],
    1,
  );
  writeClaude(claudeHome, uuid('c'), [claude.user('go', { cwd: root })]);
  symlinkSync('cart.ts', join(shop, 'link.ts'));
  for (const name of ['cart.ts', 'link.ts'])
    expect(await found({ text: '', file: join(shop, name) })).toBe('a');
  expect(await found({ text: '', file: shop })).toBe('ab');
  for (const filter of [{ project: 'shop' }, { project: shop }, { repository: shop }])
    expect(await found({ text: 'go', ...filter })).toBe('ab');
  expect(await found({ text: 'go', repository: root })).toBe('c');
});

test('a text is found anywhere in a very long message', async () => {
  const { matches, claudeHome } = scratchSearch();
  const words = Array.from({ length: 90_000 }, (_, index) => `w${index}`);
  writeClaude(claudeHome, uuid('a'), [opening, claude.reply(words.join('\n'))]);
  for (let start = 0; start < words.length; start += 1500) {
    const phrase = words.slice(start, start + 60).join(' ');
    expect(await matches(`"${phrase}"`)).toEqual([phrase]);
  }
});

test.for([
  [' \n', 'blank'],
  ['x'.repeat(501), 'at most 500'],
])('a useless text is refused (%#)', async ([text, reason]) => {
  await expect(scratchSearch().matches(text)).rejects.toThrow(reason);
});
