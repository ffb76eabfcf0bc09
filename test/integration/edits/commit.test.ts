import { execFileSync } from 'node:child_process';
import { chmodSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { commit, git, read, write } from '../worktrees/repository';
import { editSpelled, SPELLINGS } from './exact';
import { numbered } from '../../support/editing';
import { openShop } from './shop';

const FIRST = numbered(20);
const blob = ({ repo }, name: string) => execFileSync('git', ['show', name], { cwd: repo, encoding: 'utf8' });
const status = ({ repo }) =>
  execFileSync('git', ['status', '--short', '-uall'], { cwd: repo, encoding: 'utf8' });

function hook({ repo }, name: string, script: string): void {
  write(repo, { [`.git/hooks/${name}`]: `#!/bin/sh\n${script}\n` });
  chmodSync(join(repo, '.git', 'hooks', name), 0o755);
}

const cases = Object.keys(SPELLINGS).flatMap((spelling) =>
  ['claude', 'codex'].map((agent) => ({ spelling, agent })),
);

test.for(cases)('$agent, $spelling: the commit has exactly its bytes', async ({ spelling, agent }) => {
  const shop = openShop({ 'a.txt': SPELLINGS[spelling] });
  shop.byHand('a.txt', 'line 9;', 'mine;');
  editSpelled(shop[agent], 'a.txt', SPELLINGS[spelling]);
  const working = shop.text('a.txt');
  await shop.commit(shop[agent]);
  expect([blob(shop, 'HEAD:a.txt'), shop.text('a.txt')]).toEqual([
    working.replace('mine;', 'line 9;'),
    working,
  ]);
  expect(status(shop)).toBe(' M a.txt\n');
});

test.for([
  ['claude', '\r\n'],
  ['codex', '\r\n'],
  ['codex', '\n'],
])('with core.autocrlf, what %s wrote with %j is stored as Git would', async ([agent, end]) => {
  const shop = openShop({ 'a.txt': FIRST });
  git(shop.repo, 'config', 'core.autocrlf', 'true');
  write(shop.repo, { 'a.txt': FIRST.replaceAll('\n', end) });
  shop[agent].prompt().edit('a.txt', 'line 5', 'five');
  shop.byHand('a.txt', 'line 9', 'mine');
  await shop.commit(shop[agent]);
  expect(blob(shop, 'HEAD:a.txt')).toBe(FIRST.replace('line 5', 'five'));
});

test('what else is staged stays staged, in the same file too', async () => {
  const shop = openShop({ 'a.txt': FIRST, 'b.txt': FIRST });
  for (const name of ['a.txt', 'b.txt']) shop.byHand(name, 'line 15', 'staged');
  git(shop.repo, 'add', '.');
  shop.byHand('a.txt', 'line 18', 'unstaged');
  shop.claude.prompt().edit('a.txt', 'line 5', 'five').write('new.txt', 'new\n');
  git(shop.repo, 'add', '-N', 'new.txt');
  await shop.commit(shop.claude);
  const five = FIRST.replace('line 5', 'five');
  expect([blob(shop, 'HEAD:a.txt'), blob(shop, ':a.txt')]).toEqual([five, five.replace('line 15', 'staged')]);
  expect(status(shop)).toBe('MM a.txt\nM  b.txt\n');
});

test('new, deleted, moved and rewritten files are committed with their modes', async () => {
  const shop = openShop({
    'old.sh': FIRST,
    'gone.txt': 'gone\n',
    'over.txt': 'old\n',
    '.gitignore': '.env\n',
  });
  chmodSync(join(shop.repo, 'old.sh'), 0o755);
  commit(shop.repo);
  shop.codex
    .prompt()
    .edit('old.sh', 'line 2\n', 'two\n', 'lib/new.sh')
    .add('old.sh', 'other\n')
    .delete('gone.txt');
  shop.codex
    .add(':odd "é" *.sh', 'run\n')
    .add('over.txt', 'new\n')
    .add('.env', 'SECRET=1\n')
    .add('../outside.txt', 'x\n');
  chmodSync(join(shop.repo, ':odd "é" *.sh'), 0o755);
  chmodSync(join(shop.repo, 'lib/new.sh'), 0o755);
  chmodSync(join(shop.repo, 'old.sh'), 0o755);
  const { leftOut, files } = await shop.commit(shop.codex);
  expect([status(shop), files.length]).toEqual(['', 5]);
  expect(leftOut).toEqual(['.env', join(shop.root, 'outside.txt')]);
});

test('a second commit has only what is new, and one turn can go alone', async () => {
  const shop = openShop({ 'a.txt': FIRST });
  shop.claude.prompt().edit('a.txt', 'line 5\n', 'five\nmore\n').prompt().edit('a.txt', 'line 15\n', '');
  shop.byHand('a.txt', 'line 10', 'mine');
  await shop.commit(shop.claude, 2);
  expect(blob(shop, 'HEAD:a.txt')).toBe(FIRST.replace('line 15\n', ''));
  await shop.commit(shop.claude);
  await expect(shop.commit(shop.claude)).rejects.toThrow('its edits are committed already');
  shop.claude.prompt().edit('a.txt', 'five\n', 'V\n');
  expect((await shop.commit(shop.claude)).files).toMatchObject([{ added: 1, removed: 1 }]);
  expect(blob(shop, 'HEAD:a.txt')).toBe(shop.text('a.txt').replace('mine', 'line 10'));
});

test('edits that were undone, discarded, or committed and since rewritten are left out', async () => {
  const shop = openShop({ 'a.txt': FIRST });
  shop.codex.prompt().edit('a.txt', 'line 2\n', 'two\n');
  commit(shop.repo, { 'a.txt': FIRST.replace('line 2\n', 'theirs\n') });
  shop.codex.prompt().edit('a.txt', 'line 6\n', 'six\n').edit('a.txt', 'six', 'VI');
  git(shop.repo, 'checkout', '.');
  shop.codex.prompt().edit('a.txt', 'line 10', 'ten').prompt().edit('a.txt', 'line 15', 'fifteen');
  await shop.undo(shop.codex, 3);
  await shop.commit(shop.codex);
  expect(blob(shop, 'HEAD:a.txt')).toBe(FIRST.replace('line 2\n', 'theirs\n').replace('line 15', 'fifteen'));
});

test('the first commit of a repository can be made', async () => {
  const shop = openShop();
  rmSync(join(shop.repo, '.git'), { recursive: true });
  shop.claude.prompt().write('a.txt', 'a\n');
  await expect(shop.commit(shop.claude)).rejects.toThrow('in no Git repository');
  git(shop.repo, 'init');
  write(shop.repo, { 'mine.txt': 'mine' });
  await shop.commit(shop.claude);
  expect([git(shop.repo, 'log', '--format=%s'), status(shop)]).toEqual(['Its work', '?? mine.txt\n']);
});

test('hooks run, see only its edits, and may tidy a file that is all its own', async () => {
  const shop = openShop({ 'a.txt': FIRST, 'b.txt': FIRST });
  shop.byHand('b.txt', 'line 9', 'mine');
  git(shop.repo, 'add', '.');
  shop.claude.prompt().edit('a.txt', 'line 5', 'five');
  hook(shop, 'pre-commit', 'git diff --cached --name-only > ../seen; echo tidy >> a.txt; git add a.txt');
  hook(shop, 'commit-msg', 'echo "Checked" >> "$1"');
  hook(shop, 'post-commit', 'echo after >> ../seen');
  await shop.commit(shop.claude);
  expect([read(shop.root, 'seen'), git(shop.repo, 'log', '-1', '--format=%B')]).toEqual([
    'a.txt\nafter\n',
    'Its work\nChecked',
  ]);
  expect([blob(shop, 'HEAD:a.txt').endsWith('tidy\n'), status(shop)]).toEqual([true, 'M  b.txt\n']);
});

test.for<[string, (shop) => unknown, string]>([
  [
    'a hook says no',
    (shop) => hook(shop, 'pre-commit', 'echo "Lint failed"; exit 1'),
    'Nothing was committed. Lint failed',
  ],
  [
    "a hook adds another's lines",
    (shop) => hook(shop, 'pre-commit', 'git add b.txt'),
    "not this agent's, in b.txt",
  ],
  [
    "it edited another's new line",
    (shop) => shop.codex.edit('b.txt', 'mine', 'ours'),
    'b.txt, turn 1: it builds on other changes',
  ],
  [
    "it edited another's new file",
    (shop) => {
      write(shop.repo, { 'c.txt': FIRST });
      shop.codex.edit('c.txt', 'line 5', 'five');
    },
    'c.txt, turn 1: it builds on other changes',
  ],
  [
    'it edited a copy of committed lines',
    (shop) => {
      write(shop.repo, { 'a.txt': `copy\n${FIRST.slice('line 1\n'.length)}${shop.text('a.txt')}` });
      shop.codex.edit('a.txt', 'line 12', 'twelve');
    },
    'a.txt, turn 1: its lines have been changed since, or cannot be told',
  ],
  ['its file is gone', (shop) => rmSync(join(shop.repo, 'a.txt')), 'a.txt, turn 1: the file is gone'],
  [
    'the same line is staged otherwise',
    (shop) => {
      shop.byHand('a.txt', 'five', 'staged');
      git(shop.repo, 'add', 'a.txt');
      shop.byHand('a.txt', 'staged', 'five');
    },
    'other changes to the same lines are staged',
  ],
  [
    'a merge is under way',
    (shop) => write(shop.repo, { '.git/MERGE_HEAD': git(shop.repo, 'rev-parse', 'HEAD') }),
    'Finish the merge',
  ],
])('nothing is committed if %s', async ([, happen, words]) => {
  const shop = openShop({ 'a.txt': FIRST, 'b.txt': FIRST });
  shop.byHand('b.txt', 'line 9', 'mine');
  shop.codex.prompt().edit('a.txt', 'line 5', 'five').edit('b.txt', 'line 5', 'five');
  happen(shop);
  const state = () =>
    ['rev-parse HEAD', 'diff', 'diff --cached'].map((line) => git(shop.repo, ...line.split(' ')));
  const before = state();
  await expect(shop.commit(shop.codex)).rejects.toThrow(words);
  expect(state()).toEqual(before);
});

test('a commit that another makes at the same moment is not reverted', async () => {
  const shop = openShop({ 'a.txt': FIRST });
  shop.codex.prompt().edit('a.txt', 'line 5', 'five');
  const plan = await shop.changes.planCommit(
    await shop.changes.subjectOf(await shop.stored(shop.codex)),
    undefined,
  );
  write(shop.repo, { 'b.txt': 'theirs' });
  git(shop.repo, 'add', 'b.txt');
  git(shop.repo, 'commit', '-m', 'Theirs');
  const { commit: carryOut } = await import('../../../extension/changes/commit');
  await expect(carryOut(plan, 'Ours')).rejects.toThrow('another commit was made at the same moment');
  expect([git(shop.repo, 'log', '-1', '--format=%s'), status(shop)]).toEqual(['Theirs', ' M a.txt\n']);
});
