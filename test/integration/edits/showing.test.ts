import { rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { commit, git, write } from '../worktrees/repository';
import { numbered } from '../../support/editing';
import { openShop } from './shop';

const FIRST = numbered(20);

test("a diff has one session's edits, and the other changes stand apart", async () => {
  const shop = openShop({ 'a.txt': FIRST, 'b.txt': FIRST, 'c.txt': FIRST });
  shop.claude
    .prompt()
    .edit('a.txt', 'line 5\n', 'five\n')
    .edit('b.txt', 'line 1\n', '')
    .write('new.txt', 'new\n');
  shop.codex.prompt().edit('a.txt', 'line 6\n', 'six\n').delete('c.txt');
  write(shop.repo, { 'notes.md': 'notes' });
  const [five, six] = [FIRST.replace('line 5', 'five'), FIRST.replace('line 6', 'six')];
  const both = five.replace('line 6', 'six');
  expect(await shop.diff(shop.claude)).toEqual({
    'a.txt': [six, both],
    'b.txt': [FIRST, FIRST.replace('line 1\n', '')],
    'new.txt': [undefined, 'new\n'],
  });
  expect(await shop.diff(shop.codex)).toEqual({ 'a.txt': [five, both], 'c.txt': [FIRST, undefined] });
  expect((await shop.describe(shop.claude)).otherFiles).toEqual(['a.txt', 'c.txt', 'notes.md']);
  expect(await shop.diff(shop.claude, undefined, 'ofOthers')).toEqual({
    'a.txt': [five, both],
    'c.txt': ['committed', undefined],
    'notes.md': [undefined, 'notes'],
  });
});

test('a text that is asked for again leaves out what others have changed meanwhile', async () => {
  const shop = openShop({ 'a.txt': FIRST });
  shop.claude.prompt().edit('a.txt', 'line 5\n', 'five\n');
  const [{ before }] = await shop.changes.diffs.ofEdits(await shop.stored(shop.claude));
  shop.byHand('a.txt', 'line 15', 'mine');
  expect(await shop.changes.diffs.text(JSON.parse(before.key))).toBe(FIRST.replace('line 15', 'mine'));
});

test("an open diff's other side stays a version of the file, which Revert may write", async () => {
  const shop = openShop({ 'a.txt': FIRST });
  shop.claude.prompt().edit('a.txt', 'line 5', 'five').edit('a.txt', 'line 15', 'fifteen');
  const [{ before }] = await shop.changes.diffs.ofEdits(await shop.stored(shop.claude));
  const otherSide = () => shop.changes.diffs.text(JSON.parse(before.key));
  await shop.undo(shop.claude);
  expect(await otherSide()).toBe(FIRST);
  await shop.redo(shop.claude);
  shop.byHand('a.txt', 'five', 'mine');
  expect(await otherSide()).toBe(FIRST.replace('line 5', 'mine'));
  rmSync(shop.claude.transcript);
  shop.byHand('a.txt', 'mine', 'again');
  expect(await otherSide()).toBe(shop.text('a.txt'));
});

test('edits that are overwritten, or whose folder is gone, show as they were recorded', async () => {
  const shop = openShop({ 'a.txt': FIRST });
  shop.codex
    .prompt()
    .edit('a.txt', 'line 5\n', 'five\n')
    .edit('a.txt', 'five', 'V')
    .edit('a.txt', 'line 15\n', '');
  const recorded = {
    'a.txt': [
      'line 4\nline 5\nline 6\n⋯\nline 14\nline 15\nline 16\n',
      'line 4\nV\nline 6\n⋯\nline 14\nline 16\n',
    ],
  };
  shop.byHand('a.txt', 'V', 'mine');
  expect(await shop.diff(shop.codex)).toEqual(recorded);
  const [{ lines }] = await shop.changes.diffs.ofEdits(await shop.stored(shop.codex));
  expect(lines).toEqual([4, 5, 6, 0, 14, 15, 0]);
  rmSync(shop.repo, { recursive: true });
  expect(await shop.diff(shop.codex)).toEqual(recorded);
});

test('committed edits are still shown, and what cancels out is not', async () => {
  const shop = openShop({ 'a.txt': FIRST, 'b.txt': FIRST });
  shop.codex
    .prompt()
    .edit('a.txt', 'line 5\n', 'five\n')
    .edit('b.txt', 'line 5\n', 'five\n')
    .add('t.txt', 't\n');
  shop.codex.prompt().edit('b.txt', 'five\n', 'line 5\n').delete('t.txt');
  commit(shop.repo);
  expect(await shop.diff(shop.codex)).toEqual({ 'a.txt': [FIRST, FIRST.replace('line 5', 'five')] });
  expect(await shop.describe(shop.codex)).toMatchObject({
    otherFiles: [],
    turns: [{ files: 3 }, { files: 2 }],
  });
});

test('a file that was written over is shown against its last commit', async () => {
  const shop = openShop({ 'a.txt': 'old\n' });
  shop.codex.prompt().add('a.txt', 'new\n');
  expect(await shop.diff(shop.codex)).toEqual({ 'a.txt': ['old\n', 'new\n'] });
});

test('a file is reviewed until it changes, under whichever of its names', async () => {
  const shop = openShop({ 'AGENTS.md': FIRST });
  symlinkSync('AGENTS.md', join(shop.repo, 'CLAUDE.md'));
  shop.claude.prompt().edit('CLAUDE.md', 'line 5\n', 'five\n');
  const mark = async (file, isReviewed = true) =>
    shop.changes.markReviewed(await shop.stored(shop.claude), file, isReviewed);
  const file = async () => (await shop.describe(shop.claude)).files[0];
  await mark(join(shop.repo, 'CLAUDE.md'));
  expect(await file()).toMatchObject({ path: 'AGENTS.md', isReviewed: true });
  shop.claude.edit('AGENTS.md', 'line 9', 'nine');
  expect(await file()).toMatchObject({ added: 2, isReviewed: false });
  await mark((await file()).id);
  await mark((await file()).id, false);
  expect(await file()).toMatchObject({ isReviewed: false });
  await expect(mark(join(shop.repo, 'other'))).rejects.toThrow('has not changed that file');
});

test('in Restricted Mode edits are shown without Git, and nothing is changed', async () => {
  const shop = openShop({ 'a.txt': FIRST });
  shop.claude.prompt().edit('a.txt', 'line 5\n', 'five\n');
  write(shop.repo, { 'notes.md': 'notes' });
  shop.editor.trusted = false;
  expect(await shop.describe(shop.claude)).toMatchObject({
    files: [{ isAsRecorded: false }],
    otherFiles: [],
  });
  await expect(shop.undo(shop.claude)).rejects.toThrow('Restricted Mode');
  await expect(shop.commit(shop.claude)).rejects.toThrow('Restricted Mode');
  expect(git(shop.repo, 'status', '--short')).toBe('M a.txt\n?? notes.md');
});
