import { execFileSync } from 'node:child_process';
import { chmodSync, existsSync, lstatSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { claudeResult, claudeWritten, numbered, unifiedDiff } from '../../support/editing';
import { codex } from '../../support/transcripts';
import { commit, git, write } from '../worktrees/repository';
import { openShop } from './shop';

const FIRST = numbered(20);
const TOP = numbered(5, (n) => `// ${n}\n`);
const GUARD = '  if (!cart) {\n    return null;\n  }\n';

const blob = ({ repo }, name: string) => execFileSync('git', ['show', name], { cwd: repo, encoding: 'utf8' });
const isDone = (work: Promise<unknown>) =>
  work.then(
    () => true,
    () => false,
  );

/** A function for each word. One with `?` begins with a guard, and `=x` makes it return x. */
const functions = (words: string) =>
  words.replace(
    /(\w+)(\?)?(?:=(\w+))? ?/g,
    (_, name, guard, value = name) =>
      `function ${name}(cart) {\n${guard ? GUARD : ''}  return ${value};\n}\n\n`,
  );
const code = (words: string) => TOP + functions(words);
const patchTo = (shop, words: string) =>
  shop.codex.edit('a.js', /function.*/s.exec(shop.text('a.js'))[0], functions(words));

function hook({ repo }, name: string, script: string): void {
  write(repo, { [`.git/hooks/${name}`]: `#!/bin/sh\n${script}\n` });
  chmodSync(join(repo, '.git', 'hooks', name), 0o755);
}

describe('one agent, in code whose functions end alike', () => {
  test('a function that is committed already is not committed a second time', async () => {
    const shop = openShop({ 'a.js': code('a b c') });
    shop.codex.prompt();
    patchTo(shop, 'a added? b c');
    patchTo(shop, 'added? b c');
    commit(shop.repo);
    shop.codex.prompt();
    patchTo(shop, 'added? b c last?');
    await shop.commit(shop.codex);
    expect(blob(shop, 'HEAD:a.js')).toBe(shop.text('a.js'));
  });

  test('nor is one that was moved', async () => {
    const shop = openShop({ 'a.js': code('a b c') });
    const [a, b] = [functions('a'), functions('b')];
    shop.claude
      .prompt()
      .edit('a.js', a, '')
      .edit('a.js', b, a + b);
    shop.claude
      .prompt()
      .edit('a.js', b, '')
      .edit('a.js', a, b + a);
    commit(shop.repo);
    shop.claude.prompt().edit('a.js', 'return c;', 'return total;');
    await shop.commit(shop.claude);
    expect(blob(shop, 'HEAD:a.js')).toBe(shop.text('a.js'));
  });

  test('a commit does not lose a function that was moved twice', async () => {
    const shop = openShop({ 'a.js': code('a b? c d?') });
    shop.byHand('a.js', '// 1', '// mine\n// 1');
    shop.codex.prompt();
    patchTo(shop, 'a d? b? c');
    patchTo(shop, 'a b? d? c');
    await shop.commit(shop.codex);
    expect(blob(shop, 'HEAD:a.js')).toBe(code('a b? d? c'));
  });

  test('the last turn is undone exactly, after a commit by shell', async () => {
    const shop = openShop({ 'a.js': code('a? b c') });
    shop.codex.prompt();
    patchTo(shop, 'a? b added c');
    patchTo(shop, 'b added a? c');
    commit(shop.repo);
    shop.codex.prompt();
    patchTo(shop, 'b added a? c=total');
    patchTo(shop, 'b a? added c=total');
    await shop.undo(shop.codex, 2);
    expect(shop.text('a.js')).toBe(code('b added a? c'));
  });

  test.for(['commit', 'undo'])('two functions that changed places do not bar %s', async (act) => {
    const shop = openShop({ 'a.js': code('a b? c?') });
    shop.byHand('a.js', '// 1', '// mine\n// 1');
    shop.codex.prompt();
    patchTo(shop, 'a c? b?');
    await shop[act](shop.codex);
    expect(git(shop.repo, 'diff', '--numstat')).toBe('1\t0\ta.js');
  });
});

describe("Codex's add over a file", () => {
  test("is not undone by dropping a person's committed line", async () => {
    const shop = openShop();
    shop.codex.prompt().add('a.txt', FIRST);
    commit(shop.repo, { 'a.txt': FIRST.replace('line 5', 'mine') });
    shop.codex.prompt().add('a.txt', `${shop.text('a.txt')}more\n`);
    await isDone(shop.undo(shop.codex, 2));
    expect(shop.text('a.txt')).toContain('mine');
  });

  test('nor an uncommitted one', async () => {
    const shop = openShop({ 'a.txt': FIRST });
    shop.byHand('a.txt', 'line 15', 'mine');
    shop.codex.prompt().edit('a.txt', 'line 5', 'five');
    shop.codex.prompt().add('a.txt', `${shop.text('a.txt')}more\n`);
    await isDone(shop.undo(shop.codex, 2));
    expect(shop.text('a.txt')).toContain('mine');
  });
});

describe('a commit', () => {
  test.for(['core.autocrlf=true', 'core.autocrlf=input', 'text=auto'])(
    'with %s, leaves the other lines of a file that is stored with CRLF',
    async (setting) => {
      const shop = openShop({ 'a.txt': FIRST.replaceAll('\n', '\r\n') });
      if (setting === 'text=auto') write(shop.repo, { '.git/info/attributes': '* text=auto\n' });
      else git(shop.repo, 'config', ...setting.split('='));
      shop.claude.prompt().edit('a.txt', 'line 5', 'five');
      const byGit = git(shop.repo, 'diff', '--numstat');
      await shop.commit(shop.claude);
      expect(git(shop.repo, 'show', '--numstat', '--format=')).toBe(byGit);
    },
  );

  test('leaves out a new file that was discarded, though another has taken its name', async () => {
    const shop = openShop({ 'a.txt': FIRST });
    shop.claude.prompt().write('notes.txt', 'discarded\n');
    rmSync(join(shop.repo, 'notes.txt'));
    shop.codex.prompt().add('notes.txt', 'theirs\n');
    shop.claude.prompt().edit('a.txt', 'line 5', 'five');
    await isDone(shop.commit(shop.claude));
    expect(git(shop.repo, 'ls-files')).toBe('a.txt');
  });

  test('leaves out a move that was discarded', async () => {
    const shop = openShop({ 'a.txt': FIRST, 'c.txt': FIRST });
    shop.codex.prompt().edit('a.txt', 'line 5', 'line 5', 'b.txt');
    git(shop.repo, 'checkout', '.');
    git(shop.repo, 'clean', '--force');
    shop.codex.prompt().edit('c.txt', 'line 5', 'five');
    await shop.commit(shop.codex);
    expect(git(shop.repo, 'ls-files')).toBe('a.txt\nc.txt');
  });

  test('is not barred for good by a discarded move that had edits', async () => {
    const shop = openShop({ 'a.txt': FIRST, 'c.txt': FIRST });
    shop.codex.prompt().edit('a.txt', 'line 5', 'five', 'b.txt');
    git(shop.repo, 'checkout', '.');
    git(shop.repo, 'clean', '--force');
    shop.codex.prompt().edit('c.txt', 'line 5', 'five');
    await shop.commit(shop.codex);
    expect(git(shop.repo, 'status', '--short')).toBe('');
  });

  test("does not take a person's deletion for one that the agent committed long ago", async () => {
    const shop = openShop({ 'a.txt': FIRST, 'c.txt': FIRST });
    shop.codex.prompt().delete('a.txt');
    commit(shop.repo);
    commit(shop.repo, { 'a.txt': 'theirs\n' });
    rmSync(join(shop.repo, 'a.txt'));
    shop.codex.prompt().edit('c.txt', 'line 5', 'five');
    await isDone(shop.commit(shop.codex));
    expect(git(shop.repo, 'ls-files')).toBe('a.txt\nc.txt');
  });

  test('has the later edits of a file whose move was undone', async () => {
    const shop = openShop({ 'a.txt': FIRST, 'c.txt': FIRST });
    shop.codex.prompt().edit('a.txt', 'line 5', 'five', 'b.txt');
    shop.codex.prompt().edit('b.txt', 'line 15', 'fifteen').edit('c.txt', 'line 5', 'five');
    await isDone(shop.undo(shop.codex, 1));
    await shop.commit(shop.codex);
    expect(git(shop.repo, 'status', '--short')).toBe('');
  });

  test('does not pass over, without a word, a new file that a command has renamed', async () => {
    const shop = openShop({ 'c.txt': FIRST });
    shop.claude.prompt().write('a.txt', FIRST).edit('c.txt', 'line 5', 'five');
    execFileSync('mv', ['a.txt', 'b.txt'], { cwd: shop.repo });
    const said = await shop.commit(shop.claude).then(({ leftOut }) => leftOut.join(), String);
    expect(said).toContain('a.txt');
  });

  test("does not settle a conflict that is still open, nor stage a person's side of it", async () => {
    const shop = openShop({ 'a.txt': FIRST });
    shop.byHand('a.txt', 'line 15', 'mine');
    git(shop.repo, 'stash');
    commit(shop.repo, { 'a.txt': FIRST.replace('line 15', 'theirs') });
    expect(() => git(shop.repo, 'stash', 'pop')).toThrow();
    shop.claude.prompt().edit('a.txt', 'line 5', 'five');
    await isDone(shop.commit(shop.claude));
    expect(git(shop.repo, 'status', '--short')).toBe('UU a.txt');
  });

  test('keeps a file hidden from Git that was', async () => {
    const shop = openShop({ 'a.txt': FIRST });
    git(shop.repo, 'update-index', '--skip-worktree', 'a.txt');
    shop.byHand('a.txt', 'line 15', 'my password');
    shop.claude.prompt().edit('a.txt', 'line 5', 'five');
    await isDone(shop.commit(shop.claude));
    expect(git(shop.repo, 'ls-files', '-t')).toBe('S a.txt');
  });

  test('that is taken back has not been published by a later hook', async () => {
    const shop = openShop({ 'a.txt': FIRST, 'b.txt': FIRST });
    shop.byHand('b.txt', 'line 9', 'mine');
    shop.claude.prompt().edit('a.txt', 'line 5', 'five');
    hook(shop, 'pre-commit', 'git add --update');
    hook(shop, 'post-commit', 'git branch published');
    await expect(shop.commit(shop.claude)).rejects.toThrow('Nothing was committed');
    expect(git(shop.repo, 'branch', '--list', 'published')).toBe('');
  });

  test("stands if a hook formats only the agent's line of a shared file, as lint-staged does", async () => {
    const shop = openShop({ 'a.txt': FIRST });
    shop.byHand('a.txt', 'line 15', 'mine');
    shop.claude.prompt().edit('a.txt', 'line 5', 'five');
    const formatted = '$(git show :a.txt | sed s/five/FIVE/ | git hash-object -w --stdin)';
    hook(shop, 'pre-commit', `git update-index --cacheinfo 100644,${formatted},a.txt`);
    await shop.commit(shop.claude);
    expect(blob(shop, 'HEAD:a.txt')).toBe(FIRST.replace('line 5', 'FIVE'));
  });

  test('can turn a file into a folder', async () => {
    const shop = openShop({ config: FIRST });
    shop.codex.prompt().delete('config').add('config/main', FIRST);
    await shop.commit(shop.codex);
    expect(git(shop.repo, 'ls-files')).toBe('config/main');
  });
});

describe('an undo', () => {
  test('keeps a committed file that was empty, which Claude says that it created', async () => {
    const shop = openShop({ '__init__.py': '' });
    write(shop.repo, { '__init__.py': 'x = 1\n' });
    shop.claude.prompt().call('Write', claudeWritten(join(shop.repo, '__init__.py'), undefined, 'x = 1\n'));
    await shop.undo(shop.claude);
    expect(git(shop.repo, 'status', '--short')).toBe('');
  });

  test('is not barred by a scratch file that the agent made, edited and removed', async () => {
    const shop = openShop({ 'a.txt': FIRST });
    shop.claude.prompt().write('try.js', FIRST).edit('try.js', 'line 5', 'five');
    shop.claude.edit('a.txt', 'line 5', 'five');
    rmSync(join(shop.repo, 'try.js'));
    await shop.undo(shop.claude);
    expect(shop.text('a.txt')).toBe(FIRST);
  });

  test('takes back a move whose old name the same turn has given to a new file', async () => {
    const shop = openShop({ 'a.txt': FIRST });
    shop.codex.prompt().edit('a.txt', 'line 5', 'five', 'b.txt').add('a.txt', 'see b.txt\n');
    await shop.undo(shop.codex);
    expect(git(shop.repo, 'status', '--short')).toBe('');
  });

  test('of two turns leaves no line of either', async () => {
    const shop = openShop({ 'a.txt': FIRST });
    shop.claude.prompt().edit('a.txt', 'line 5\n', 'line 5\ndebug\n').edit('a.txt', 'line 15', 'fifteen');
    shop.claude.prompt().edit('a.txt', 'debug\n', '');
    const wasInOrder = await isDone(shop.undo(shop.claude, 1));
    await shop.undo(shop.claude, 2);
    if (!wasInOrder) await shop.undo(shop.claude, 1);
    expect(shop.text('a.txt')).toBe(FIRST);
  });

  test('does not bring a deleted link back as a copy', async () => {
    const shop = openShop({ 'AGENTS.md': FIRST });
    const link = join(shop.repo, 'CLAUDE.md');
    symlinkSync('AGENTS.md', link);
    commit(shop.repo);
    shop.codex.prompt().delete('CLAUDE.md');
    const isUndone = await isDone(shop.undo(shop.codex));
    expect(existsSync(link) && lstatSync(link).isSymbolicLink()).toBe(isUndone);
  });
});

test.for(['commit', 'undo'])('a file that Claude made with Edit allows a whole %s', async (act) => {
  const shop = openShop();
  write(shop.repo, { 'new.txt': 'x\n' });
  shop.claude.prompt().call('Edit', claudeResult(join(shop.repo, 'new.txt'), '', 'x\n', '', 'x\n'));
  await shop[act](shop.claude);
  expect(git(shop.repo, 'status', '--short')).toBe('');
});

test('a file that gave way to a link is not mistaken for what the link leads to', async () => {
  const shop = openShop({ 'CLAUDE.md': FIRST, 'AGENTS.md': 'rules\n' });
  shop.codex.prompt().edit('AGENTS.md', 'rules\n', `rules\n${FIRST}`).delete('CLAUDE.md');
  symlinkSync('AGENTS.md', join(shop.repo, 'CLAUDE.md'));
  expect((await shop.describe(shop.codex)).files).toMatchObject([
    { path: 'AGENTS.md', change: 'update' },
    { path: 'CLAUDE.md', change: 'delete' },
  ]);
});

test('a turn is not called undone while part of a patch that failed halfway is in the files', async () => {
  const shop = openShop({ 'a.txt': FIRST, 'b.txt': FIRST });
  shop.codex.prompt().edit('b.txt', 'line 5', 'five');
  shop.byHand('a.txt', 'line 5', 'five');
  const changes = {
    [join(shop.repo, 'a.txt')]: { type: 'update', unified_diff: unifiedDiff(FIRST, shop.text('a.txt')) },
    [join(shop.repo, 'a.txt', 'x')]: { type: 'add', content: 'x\n' },
  };
  const item = { type: 'FileChange', id: 'half', status: 'failed', changes, stderr: 'Failed to write file' };
  shop.codex.record(codex.event({ type: 'item_completed', item }));
  const { problems } = await shop.describe(shop.codex);
  await shop.undo(shop.codex);
  expect(problems.length > 0 || shop.text('a.txt') === FIRST).toBe(true);
});
