import { appendFileSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { lastMessages } from '../../../extension/history/messages';
import { fixture, uuid } from '../../support/builders';
import { claude, claudeTurns, jsonLines, SHOP, writeClaude, writeOld } from '../../support/transcripts';
import { scratchHistory } from './scratchHistory';

const id = uuid('a');
const prompt = claude.user('fix the cart');
const huge = 'x'.repeat(3_000_000);

test.for([
  ['the first prompt', [prompt, claude.user('and more')], 'fix the cart'],
  ['the last generated title', [prompt, claude.generatedTitle('Old'), claude.generatedTitle('New')], 'New'],
  [
    "the user's over a later generated one",
    [prompt, claude.userTitle('Mine'), claude.generatedTitle('AI')],
    'Mine',
  ],
  [
    "the user's, far before a generated one",
    [claude.userTitle('Mine'), ...claudeTurns(3000), claude.generatedTitle('AI')],
    'Mine',
  ],
  ['a title in the middle', [...claudeTurns(900), claude.userTitle('Mine'), ...claudeTurns(900)], 'Mine'],
  [
    'the prompt, once the name is cleared',
    [prompt, claude.userTitle('Mine'), claude.userTitle('')],
    'fix the cart',
  ],
  ["an old version's summary", [{ type: 'summary', summary: 'Cart' }, prompt], 'Cart'],
  ['a prompt after a huge first line', [{ type: 'file-history-snapshot', huge }, prompt], 'fix the cart'],
  [
    'a title before a huge last line',
    [...claudeTurns(900), claude.generatedTitle('AI'), claude.result('t', huge)],
    'AI',
  ],
  [
    'no command echo',
    [claude.user('<command-name>/clear</command-name>'), claude.user('note', { isMeta: true }), prompt],
    'fix the cart',
  ],
  [
    'no record that is only quoted',
    [claude.user('{"type":"custom-title","customTitle":"No"}')],
    '{"type":"custom-title","customTitle":"No"}',
  ],
] as const)('the title is %s', async ([, records, title]) => {
  const { history, claudeHome } = scratchHistory();
  writeClaude(claudeHome, id, records);
  expect(await history.list()).toMatchObject({
    sessions: [{ title, cwd: SHOP, branch: 'main' }],
    problems: [],
  });
});

test('the folder is the one of the launch, and the branch the latest', async () => {
  const { history, claudeHome } = scratchHistory();
  writeClaude(claudeHome, id, [
    prompt,
    claude.reply('moved', {}, { cwd: `${SHOP}/src`, gitBranch: 'topic' }),
  ]);
  expect(await history.find(id)).toMatchObject({ cwd: SHOP, branch: 'topic' });
});

test('two paths that encode to one folder name each keep their own', async () => {
  const { history, claudeHome } = scratchHistory();
  writeClaude(claudeHome, uuid('a'), [claude.user('one', { cwd: '/home/dev/shop' })], 2);
  writeClaude(claudeHome, uuid('b'), [claude.user('two', { cwd: '/home/dev-shop' })], 1);
  expect((await history.list()).sessions.map(({ cwd }) => cwd)).toEqual(['/home/dev/shop', '/home/dev-shop']);
});

test('only what was typed or answered counts as said', async () => {
  const { said, claudeHome } = scratchHistory();
  writeClaude(claudeHome, id, [
    claude.user([
      { type: 'text', text: '<ide_opened_file>a.ts</ide_opened_file>' },
      { type: 'text', text: 'look' },
    ]),
    claude.user('<local-command-stdout>ok</local-command-stdout>'),
    claude.user('This session is being continued', { isCompactSummary: true }),
    claude.user('a subagent speaks', { isSidechain: true }),
    { type: 'from-the-future', message: { role: 'user', content: 'unknown' } },
    claude.call('t', 'Read', { file_path: 'a.ts' }),
    claude.result('t', 'contents'),
    claude.reply('No response requested.', { model: '<synthetic>' }),
    claude.user('go on <system-reminder>secret</system-reminder>'),
    claude.reply('done'),
  ]);
  expect(await said(id)).toEqual(['user: look', 'user: go on', 'assistant: done']);
});

test.for([
  ['as recorded', (text: string) => text],
  ['with a BOM and CRLF', (text: string) => `\ufeff${text.replaceAll('\n', '\r\n')}`],
  ['with a torn last line', (text: string) => `${text}{"type":"user","message":{"content":"to`],
] as const)('a real transcript reads the same %s', async ([, save]) => {
  const { said, history, claudeHome } = scratchHistory();
  writeOld(join(claudeHome, 'projects', 'app', `${id}.jsonl`), save(fixture('claude/plainChat.jsonl')));
  expect(await said(id)).toEqual(['user: hello there', 'assistant: echo: hello there']);
  expect(await history.find(id)).toMatchObject({ cwd: '/home/dev/code/app' });
});

test("of a reply's repeated usage the last counts, and the context is that of the last reply", async () => {
  const { tokensOf, history, claudeHome } = scratchHistory();
  const reply = (id: string, input_tokens: number, output_tokens: number) =>
    claude.reply('part', {
      id,
      model: 'opus',
      usage: { input_tokens, cache_read_input_tokens: 100, output_tokens },
    });
  writeClaude(claudeHome, id, [prompt, reply('m1', 10, 1), reply('m1', 10, 7), reply('m2', 20, 3)]);
  const session = (await history.find(id))!;
  expect(await tokensOf(id)).toMatchObject({ input: 30, cacheRead: 200, output: 10 });
  expect(session).toMatchObject({ model: 'opus', context: { used: 123 } });
});

test('what it is doing is the call that has no result yet', async () => {
  const { history, claudeHome } = scratchHistory();
  const file = writeClaude(claudeHome, id, [
    prompt,
    claude.call('t', 'Edit', { file_path: `${SHOP}/src/cart.ts` }),
  ]);
  expect((await history.find(id))?.doing).toBe('Edit src/cart.ts');
  appendFileSync(file, jsonLines([claude.result('t', 'ok')]));
  expect((await history.find(id))?.doing).toBeUndefined();
});

test('a subagent is found by its id, under its parent, and is not listed', async () => {
  const { history, said, claudeHome } = scratchHistory();
  const child = join(writeClaude(claudeHome, id, [prompt]).replace('.jsonl', ''), 'subagents', 'agent-a1');
  writeOld(`${child}.jsonl`, jsonLines([claude.user('search', { isSidechain: true })]));
  writeOld(`${child}.meta.json`, '{"description":"Look around"}');
  expect(await history.find('a1')).toMatchObject({ parentId: id, title: 'Look around' });
  expect(await said('a1')).toEqual(['user: search']);
  expect((await history.list()).sessions).toHaveLength(1);
});

test('of 600 MB with a 20 MB line and a torn end, a row and a preview need only the ends', async () => {
  const { history, claudeHome } = scratchHistory();
  const file = writeClaude(claudeHome, id, [prompt]);
  // A hole, which reads as one line of zeros: far more than a string can hold.
  truncateSync(file, 600_000_000);
  const end = [
    ...claudeTurns(2),
    claude.result('t', 'x'.repeat(20_000_000)),
    claude.generatedTitle('Big'),
    claude.reply('last'),
  ];
  appendFileSync(file, `\n${jsonLines(end)}{"type":"assis`);

  const session = (await history.find(id))!;
  expect(session).toMatchObject({ title: 'Big', cwd: SHOP });
  expect((await lastMessages(history, session, 3)).map(({ text }) => text)).toEqual([
    'question 1',
    'answer 1',
    'last',
  ]);
  expect(await lastMessages(history, session, 9)).toHaveLength(6);
});

test("a file of other conversations' summaries is no conversation", async () => {
  const { history, claudeHome } = scratchHistory();
  writeClaude(claudeHome, id, [{ type: 'summary', summary: 'Cart' }]);
  expect(await history.list()).toEqual({ sessions: [], problems: [] });
});

test('a large image costs its prompt no word, even one that looks like an image', async () => {
  const { said, claudeHome } = scratchHistory();
  const data = 'QUJD'.repeat(100_000);
  const text = `日本 {"data":"${data}"}`;
  writeClaude(claudeHome, id, [
    claude.user([
      { type: 'image', source: { data } },
      { type: 'text', text },
    ]),
  ]);
  expect(await said(id)).toEqual([`user: ${text}`]);
});
