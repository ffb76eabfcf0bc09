import { chmodSync, existsSync, readdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import * as files from '../../../extension/system/files';
import { commit, git, write } from '../worktrees/repository';
import { editSpelled, SPELLINGS } from './exact';
import { numbered } from '../../support/editing';
import { openShop } from './shop';

const FIRST = numbered(20);
const cases = Object.keys(SPELLINGS).flatMap((spelling) =>
  ['claude', 'codex'].map((agent) => ({ spelling, agent })),
);

test.for(cases)(
  '$agent, $spelling: an undo and its undoing give back every byte',
  async ({ spelling, agent }) => {
    for (const isTracked of [true, false]) {
      const first = SPELLINGS[spelling];
      const shop = openShop(isTracked ? { 'a.txt': first } : {});
      write(shop.repo, { 'a.txt': first });
      editSpelled(shop[agent], 'a.txt', first);
      shop.byHand('a.txt', 'line 12;', 'mine;');
      const edited = shop.text('a.txt');
      await shop.undo(shop[agent]);
      expect(shop.text('a.txt')).toBe(first.replace('line 12;', 'mine;'));
      await shop.redo(shop[agent]);
      expect(shop.text('a.txt')).toBe(edited);
    }
  },
);

test.for(Object.keys(SPELLINGS))(
  "%s: Claude's Write is undone from Git, or from its own backup",
  async (spelling) => {
    for (const isTracked of [true, false]) {
      const first = SPELLINGS[spelling];
      const shop = openShop(isTracked ? { 'a.txt': first } : {});
      write(shop.repo, { 'a.txt': first });
      shop.claude.prompt();
      if (!isTracked) shop.claude.backUp('a.txt');
      shop.claude.edit('a.txt', 'line 8;', 'eight;').write('a.txt', 'line 1;\nall new\n');
      await shop.undo(shop.claude);
      expect(shop.text('a.txt')).toBe(first);
    }
  },
);

test('a Write over a large file whose tabs nothing has kept is refused', async () => {
  const shop = openShop();
  write(shop.repo, { 'a.txt': SPELLINGS['large, with tabs and CRLF'] });
  shop.claude.prompt().write('a.txt', 'new\n');
  await expect(shop.undo(shop.claude)).rejects.toThrow('a.txt, turn 1: the agent has not recorded exactly');
});

test('so is an edit in a file with both line ends, of which nothing has kept which it replaced', async () => {
  const shop = openShop();
  write(shop.repo, { 'a.txt': SPELLINGS['mixed line ends'] });
  shop.claude.prompt().edit('a.txt', 'line 8;', 'eight;');
  await expect(shop.undo(shop.claude)).rejects.toThrow('has not recorded exactly');
});

test('files that were made, deleted, moved or made again come back with their modes', async () => {
  const shop = openShop();
  const names = ['run.sh', 'gone.sh', 'old.sh', 'again.sh'];
  write(shop.repo, Object.fromEntries(names.map((name) => [name, FIRST])));
  for (const name of names) chmodSync(join(shop.repo, name), 0o755);
  commit(shop.repo);
  shop.codex
    .prompt()
    .edit('run.sh', 'line 1\n', '')
    .delete('gone.sh')
    .edit('old.sh', 'line 2\n', 'two\n', 'lib/new.sh');
  shop.codex
    .add('made.txt', 'made\n')
    .add('empty', '')
    .delete('again.sh')
    .add('again.sh', FIRST.replace('line 3', 'three'));
  shop.byHand('lib/new.sh', 'line 15', 'mine');
  const status = () => git(shop.repo, 'status', '--short', '-uall');
  const edited = status();
  await shop.undo(shop.codex);
  expect([status(), shop.text('old.sh')]).toEqual(['M old.sh', FIRST.replace('line 15', 'mine')]);
  expect(statSync(join(shop.repo, 'old.sh')).mode & 0o100).toBe(0o100);
  await shop.redo(shop.codex);
  expect([status(), shop.text('made.txt')]).toEqual([edited, 'made\n']);
});

test('an undone turn does not count, and is put back around what was changed since', async () => {
  const shop = openShop({ 'a.txt': FIRST });
  shop.claude.prompt().edit('a.txt', 'line 5\n', 'five\n').prompt().edit('a.txt', 'line 6\n', 'six\n');
  await shop.undo(shop.claude);
  expect(await shop.describe(shop.claude)).toMatchObject({
    files: [{ added: 1 }],
    turns: [{ isUndone: true, files: 1 }, { isUndone: false }],
  });
  await expect(shop.undo(shop.claude)).rejects.toThrow('Turn 1 has been undone already.');
  await expect(shop.redo(shop.claude, 2)).rejects.toThrow('Turn 2 has not been undone.');
  shop.byHand('a.txt', 'line 5\n', 'mine\n');
  await expect(shop.redo(shop.claude)).rejects.toThrow(
    'Nothing was put back. a.txt: its lines have been changed',
  );
  shop.byHand('a.txt', 'line 4\nmine\n', 'mine\nline 5\n');
  await shop.redo(shop.claude);
  expect(shop.text('a.txt')).toBe(FIRST.replace('line 4\nline 5\nline 6', 'mine\nfive\nsix'));
});

test.for<[string, (shop) => unknown, string]>([
  [
    'a line was rewritten',
    (shop) => shop.byHand('b.txt', 'five', 'mine'),
    'b.txt, turn 1: its lines have been changed',
  ],
  [
    'a new file has grown',
    (shop) => shop.byHand('new.txt', 'new\n', 'new\nmine\n'),
    'new.txt, turn 1: its lines',
  ],
  ['a file is gone', (shop) => rmSync(join(shop.repo, 'b.txt')), 'b.txt, turn 1: the file is gone'],
  [
    'a deleted file is back',
    (shop) => write(shop.repo, { 'c.txt': 'mine' }),
    'c.txt, turn 1: another file has taken',
  ],
  ['a file is no longer text', (shop) => write(shop.repo, { 'b.txt': Buffer.from([0xff]) }), 'not UTF-8'],
  [
    'it wrote over a tracked file',
    (shop) => shop.codex.add('d.txt', 'new\n'),
    'd.txt, turn 1: it replaced a file',
  ],
  [
    'it moved a file over another',
    (shop) => shop.codex.edit('b.txt', 'five', 'V', 'd.txt'),
    'it replaced a file',
  ],
  [
    'the editor has unsaved changes',
    (shop) => shop.editor.open.push({ path: join(shop.repo, 'b.txt'), isUnsaved: true }),
    'b.txt: it has changes in the editor',
  ],
  [
    'the lines were copied, with nothing to tell which are its own',
    (shop) => {
      write(shop.repo, { 'e.txt': 'a\nb\nc\n' });
      shop.codex.edit('e.txt', 'b', 'B');
      write(shop.repo, { 'e.txt': 'x\na\nB\nc\na\nB\nc\nx\n' });
    },
    'cannot be told from others like them',
  ],
])('nothing is undone if %s', async ([, happen, words]) => {
  const shop = openShop({ 'a.txt': FIRST, 'b.txt': FIRST, 'c.txt': FIRST, 'd.txt': FIRST });
  shop.codex
    .prompt()
    .edit('a.txt', 'line 5', 'five')
    .edit('b.txt', 'line 5', 'five')
    .add('new.txt', 'new\n')
    .delete('c.txt');
  happen(shop);
  const state = () => [git(shop.repo, 'diff'), git(shop.repo, 'status', '--short')];
  const before = state();
  await expect(shop.undo(shop.codex)).rejects.toThrow(words);
  expect(state()).toEqual(before);
});

test('an untracked file that is older than the edit which wrote it is not deleted', async () => {
  const shop = openShop();
  write(shop.repo, { '.env': 'SECRET=1\n' });
  vi.useFakeTimers({ now: Date.now() + 60_000, toFake: ['Date'] });
  shop.codex.prompt().add('.env', 'SECRET=2\n');
  vi.useRealTimers();
  await expect(shop.undo(shop.codex)).rejects.toThrow('.env, turn 1: it replaced a file');
});

test("a copy of the agent's lines that the user has made stays", async () => {
  const body = (value) => `{\n  total = ${value};\n}\n`;
  const shop = openShop({ 'a.txt': `first\n${body(1)}` });
  shop.codex.prompt().edit('a.txt', '= 1', '= 2');
  write(shop.repo, { 'a.txt': `copy\n${body(2)}first\n${body(2)}` });
  await shop.undo(shop.codex);
  expect(shop.text('a.txt')).toBe(`copy\n${body(2)}first\n${body(1)}`);
});

test.for([
  ['a write fails', 1],
  ['the writing back fails too, as in a crash', 2],
])('if %s, nothing stays half done', async ([, failures]) => {
  const shop = openShop({ 'a.txt': FIRST, 'b.txt': FIRST });
  shop.codex.prompt().edit('a.txt', 'line 5', 'five').edit('b.txt', 'line 5', 'five');
  const { replaceFile } = files;
  let written = 0;
  const spy = vi.spyOn(files, 'replaceFile').mockImplementation((file, ...rest) => {
    const fails = file.startsWith(shop.repo) && ++written > 1 && written <= 1 + failures;
    return fails ? Promise.reject(new Error('The disk is full')) : replaceFile(file, ...rest);
  });
  await expect(shop.undo(shop.codex)).rejects.toThrow('The disk is full');
  spy.mockRestore();
  expect(git(shop.repo, 'diff', '--name-only')).toBe(failures === 1 ? 'a.txt\nb.txt' : 'a.txt');
  await shop.undo(shop.codex);
  expect(git(shop.repo, 'diff', '--name-only')).toBe('');
  await shop.redo(shop.codex);
  expect(git(shop.repo, 'diff', '--name-only')).toBe('a.txt\nb.txt');
});

test('a turn cannot be put back once its copies have left the trash', async () => {
  const shop = openShop();
  shop.claude.prompt().write('new.txt', 'new\n');
  await shop.undo(shop.claude);
  const trash = join(shop.dataFolder, 'trash');
  expect([existsSync(join(shop.repo, 'new.txt')), readdirSync(trash)]).toEqual([
    false,
    [expect.stringMatching(/\.\d{13}\.undo$/)],
  ]);
  rmSync(trash, { recursive: true });
  await expect(shop.redo(shop.claude)).rejects.toThrow('new.txt: its copy is gone');
});
