// What is read from the transcripts of the real agents.
import { appendFileSync, copyFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { PROJECT_ROOT } from '../../support/project';
import { claude, codex, jsonLines, rolloutFile, SHOP, writeCodex } from '../../support/transcripts';
import { git, write } from '../worktrees/repository';
import { EditingClaude, numbered } from '../../support/editing';
import { openShop } from './shop';

const [CODEX, CHILD] = ['01a2c5a9-bc87-7993-b046-1a7e3e9b3e8b', '01a2c5b2-0fa2-78d1-b3cd-466aab25ea9d'];
const [SHARED, REWIND] = ['88888888-8888-4888-8888-888888888888', '11111111-1111-4111-8111-111111111111'];

function place({ root, repo }, fixture: string, id: string, under = '') {
  const text = readFileSync(join(PROJECT_ROOT, 'test', 'fixtures', 'edits', `${fixture}.jsonl`), 'utf8');
  const file = fixture.startsWith('codex')
    ? rolloutFile(join(root, '.codex'), id)
    : join(root, '.claude', 'projects', 'shop', under, `${id}.jsonl`);
  write('/', { [file]: text.replaceAll(SHOP, repo) });
  return { id };
}

const counts = ({ files }) =>
  Object.fromEntries(files.map(({ path, added, removed }) => [path, `+${added} -${removed}`]));
const FIRST = numbered(40, (n) => `${n > 10 && n < 14 ? '\t' : ''}line ${n}\n`);
const withLines = (text: string, author: string, ...lines: number[]) =>
  lines.reduce((all, n) => all.replace(`line ${n}\n`, `${author} ${n}\n`), text);

test("in a file that Claude, Codex and a person have edited, one's work is committed and the other's undone", async () => {
  const shop = openShop({ 'shared.txt': FIRST });
  const [one, other] = [place(shop, 'claudeShared', SHARED), place(shop, 'codexEdits', CODEX)];
  const claudes = withLines(FIRST, 'claude', 12, 21, 30, 38);
  const withoutCodex = `person top\n${claudes.replace('claude 38', 'claude 38 and person')}`;
  const now = withLines(withoutCodex, 'codex', 14, 22);
  write(shop.repo, { 'shared.txt': now });

  expect(counts(await shop.describe(one))).toEqual({ 'shared.txt': '+4 -4' });
  expect(await shop.diff(other, 8)).toEqual({ 'shared.txt': [withoutCodex, now] });
  await expect(shop.undo(one, 2)).rejects.toThrow(
    'Nothing was undone. shared.txt, turn 2: its lines have been changed',
  );

  await shop.commit(one);
  expect(git(shop.repo, 'show', 'HEAD:shared.txt')).toBe(claudes.trim());
  expect([shop.text('shared.txt'), git(shop.repo, 'status', '--short')]).toEqual([now, 'M shared.txt']);
  await shop.undo(other, 8);
  expect(shop.text('shared.txt')).toBe(withoutCodex);
  await shop.redo(other, 8);
  expect(shop.text('shared.txt')).toBe(now);
});

test("Claude's edits count by turn, with its subagent's and without the one that failed", async () => {
  const shop = openShop();
  const session = place(shop, 'claudeRewind', REWIND);
  place(shop, 'claudeSubagent', 'agent-ae42a35d431473186', join(REWIND, 'subagents'));
  const changes = await shop.describe(session);
  expect(counts(changes)).toMatchObject({
    'cart.txt': '+3 -3',
    'new.txt': '+1 -0',
    'old.txt': '+1 -1',
    'nb.ipynb': expect.stringMatching(/^\+[1-9]/),
    'crlf.txt': '+2 -8',
    'big.txt': '+1 -1',
    'sub.txt': '+1 -1',
  });
  expect(
    changes.turns.map(({ number, prompt, files, shellCommands }) => [number, prompt, files, shellCommands]),
  ).toEqual([
    [1, 'PLAY edits', 4, 0],
    [2, 'PLAY odd', 6, 0],
    [3, 'PLAY shell', 0, 3],
    [4, 'PLAY again', 1, 0],
    [5, 'PLAY agent', 1, 0],
  ]);
  expect([changes.shellCommands, changes.problems]).toEqual([3, []]);
});

test.for([
  ['left the files', 'line ten', '+3 -3'],
  ['restored the code', 'line 10', '+2 -2'],
])('a rewind that %s', async ([, tenth, expected]) => {
  const shop = openShop();
  const cart = numbered(20).replace('line 3\nline 4', 'line three\nline four').replace('line 10', tenth);
  write(shop.repo, { 'cart.txt': `person was here\n${cart}` });
  expect(counts(await shop.describe(place(shop, 'claudeRewind', REWIND)))['cart.txt']).toBe(expected);
});

test('what a fork has inherited, what was denied and what a command changed do not count', async () => {
  const shop = openShop();
  const fork = await shop.describe(place(shop, 'claudeFork', 'cccccccc-8888-4888-8888-888888888888'));
  expect(counts(fork)).toEqual({
    'all.txt': '+2 -2',
    'del.txt': '+0 -1',
    'quote.txt': '+1 -1',
    'x-crlf.txt': '+1 -1',
  });
  const denied = await shop.describe(place(shop, 'claudeDenials', '22222222-2222-4222-8222-222222222222'));
  expect([counts(denied), denied.shellCommands]).toEqual([{ 'perm-d.txt': '+1 -0' }, 6]);
  const declined = await shop.describe(place(shop, 'codexDeclined', '01a2c5b3-515d-7761-af7f-9d7f12335497'));
  expect([Object.keys(counts(declined)), declined.shellCommands]).toEqual([['d-a.txt', 'd-b.txt'], 1]);
});

test('curly quotes and an emptied line are undone as they were written', async () => {
  const shop = openShop();
  const fork = place(shop, 'claudeFork', 'cccccccc-8888-4888-8888-888888888888');
  const crlf = numbered(8, (n) => `line ${n}\r\n`).replace('line 2', 'line two');
  const now = {
    'all.txt': 'a y\nb\nc y\n',
    'quote.txt': 'say “ho”\n',
    'del.txt': 'one\nthree\n',
    'x-crlf.txt': crlf.replace('5', 'five'),
  };
  write(shop.repo, now);
  await shop.undo(fork, 4);
  expect(Object.keys(now).map(shop.text)).toEqual(['a x\nb\nc x\n', 'say “hi”\n', 'one\ntwo\nthree\n', crlf]);
});

test("Codex's patches count however they were given, with its subagent's", async () => {
  const shop = openShop();
  const session = place(shop, 'codexEdits', CODEX);
  place(shop, 'codexSubagent', CHILD);
  const changes = await shop.describe(session, 2);
  expect(changes.files).toMatchObject([
    { path: 'x-cart.txt', change: 'update', added: 1, removed: 1 },
    { path: 'x-gone.txt', change: 'delete', added: 0, removed: 1 },
    { path: 'x-moved.txt', movedFrom: 'x-old.txt' },
    { path: 'x-new.txt', change: 'add' },
    { path: 'x-shell.txt', added: 1 },
  ]);
  expect(changes.turns.map(({ number, files, shellCommands }) => [number, files, shellCommands])).toEqual([
    [2, 5, 1],
    [3, 4, 0],
    [4, 1, 0],
    [7, 1, 0],
    [8, 1, 0],
  ]);
});

test('a fork that marks nothing has only its own edits, in either agent', async () => {
  const shop = openShop({ 'a.txt': numbered(9) });
  shop.claude.prompt().edit('a.txt', 'line 1', 'one');
  shop.codex.prompt().edit('a.txt', 'line 9', 'nine');
  const fork = new EditingClaude(shop.root, shop.repo);
  const longAgo = (file) => readFileSync(file, 'utf8').replaceAll(/(?<="timestamp":")\d+/g, '2020');
  writeFileSync(shop.claude.transcript, longAgo(shop.claude.transcript));
  copyFileSync(shop.claude.transcript, fork.transcript);
  fork.prompt().write('b.txt', 'b\n');
  expect([counts(await shop.describe(shop.claude)), counts(await shop.describe(fork))]).toEqual([
    { 'a.txt': '+1 -1' },
    { 'b.txt': '+1 -0' },
  ]);

  const copied = readFileSync(shop.codex.transcript, 'utf8').trim().split('\n').slice(1);
  writeCodex(join(shop.root, '.codex'), CHILD, [
    codex.meta(CHILD, { forked_from_id: shop.codex.id }),
    ...copied,
  ]);
  expect(counts(await shop.describe({ id: CHILD }))).toEqual({});
});

test('a Codex turn that was reverted still has its edits in the files', async () => {
  const shop = openShop({ 'a.txt': numbered(9) });
  const { id, transcript } = shop.codex.prompt();
  const history_base = { thread_id: id, end_byte_offset: readFileSync(transcript).length };
  shop.codex.prompt().edit('a.txt', 'line 9', 'nine');
  const next = rolloutFile(join(shop.root, '.codex'), `${id}_${CHILD}`, 5);
  writeFileSync(next, jsonLines([codex.meta(id, { cwd: shop.repo, history_base }), codex.user('Again')]));
  expect((await shop.stored({ id })).transcript.file).toBe(next);
  expect(counts(await shop.describe({ id }))).toEqual({ 'a.txt': '+1 -1' });
});

test('an edit of which only the request is recorded is shown, and never undone or committed', async () => {
  const shop = openShop({ 'a.txt': 'total = 1\n' });
  write(shop.repo, { 'a.txt': 'total = 2\n' });
  shop.claude
    .prompt()
    .call('Edit', undefined, { file_path: join(shop.repo, 'a.txt'), old_string: '1', new_string: '2' });
  const patch = '*** Begin Patch\n*** Update File: a.txt\n@@\n-total = 1\n+total = 2\n*** End Patch';
  const item = (payload) => ({ type: 'response_item', payload: { call_id: 'c', ...payload } });
  shop.codex
    .prompt()
    .record(
      item({ type: 'custom_tool_call', name: 'apply_patch', input: patch }),
      item({ type: 'custom_tool_call_output', output: 'Success. Updated the following files:\nM a.txt\n' }),
    );
  expect(await shop.diff(shop.codex)).toEqual({ 'a.txt': ['total = 1\n', 'total = 2\n'] });
  for (const agent of [shop.claude, shop.codex]) {
    expect((await shop.describe(agent)).files).toMatchObject([{ added: 1, removed: 1, isAsRecorded: true }]);
    await expect(shop.undo(agent)).rejects.toThrow('has not recorded exactly');
    await expect(shop.commit(agent)).rejects.toThrow('has not recorded exactly');
  }
});

test('a growing transcript is followed through a torn line, a repeat and a damaged record', async () => {
  const shop = openShop({ 'a.txt': numbered(9) });
  const { transcript } = shop.claude.prompt().edit('a.txt', 'line 1', 'one');
  const work = async () => shop.works.of(await shop.stored(shop.claude));
  expect((await work()).tally).toEqual({ files: 1, added: 1, removed: 1, shellCommands: 0 });
  appendFileSync(transcript, readFileSync(transcript));
  const call = jsonLines([claude.call('c', 'Bash', { command: 'ls' })]);
  appendFileSync(transcript, call.slice(0, 90));
  expect(await work()).toMatchObject({ tally: { added: 1, shellCommands: 0 }, turns: [{}], problems: [] });
  appendFileSync(transcript, `${call.slice(90)}{"type":"user",\n`);
  shop.claude.edit('a.txt', 'one', 'uno').write('b.txt', 'b\nb\n');
  expect(await work()).toMatchObject({
    tally: { files: 2, added: 3, removed: 1, shellCommands: 1 },
    problems: [expect.stringContaining('A damaged record')],
  });
});
