import { execFileSync } from 'node:child_process';
import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { numbered } from '../../support/editing';
import { git, write } from '../worktrees/repository';
import { openShop } from './shop';

const FIRST = numbered(20);
const blob = ({ repo }, name: string) => execFileSync('git', ['show', name], { cwd: repo, encoding: 'utf8' });
const status = ({ repo }) => execFileSync('git', ['status', '--short'], { cwd: repo, encoding: 'utf8' });
const below = (line: number, text: string) => [`line ${line}\n`, `line ${line}\n${text}\n`] as const;
const make = (agent, name: string, text: string) => (agent.write ?? agent.add).call(agent, name, text);

/** Its first commit is older than every edit, as in any real repository. */
function open() {
  const shop = openShop({ 'a.txt': FIRST, 'b.txt': FIRST });
  vi.stubEnv('GIT_COMMITTER_DATE', '2020-01-01T00:00:00Z');
  git(shop.repo, 'commit', '--amend', '--no-edit');
  vi.stubEnv('GIT_COMMITTER_DATE', undefined);
  return shop;
}

function preCommit({ repo }, script: string): void {
  write(repo, { '.git/hooks/pre-commit': `#!/bin/sh\n${script}\n` });
  chmodSync(join(repo, '.git/hooks/pre-commit'), 0o755);
}

describe.for(['claude', 'codex'])('%s', (name) => {
  test('a new file whose every line a formatter has changed is committed or named', async () => {
    const shop = open();
    make(shop[name].prompt().edit('a.txt', 'line 5', 'five'), 'new.ts', 'export const a = "x"\n');
    write(shop.repo, { 'new.ts': "export const a = 'x';\n" });
    const { files, leftOut } = await shop.commit(shop[name]);
    expect([...leftOut, ...files.map(({ path }) => path)].join()).toContain('new.ts');
  });

  test("a turn's commit has its new file, though the next turn rewrote that", async () => {
    const shop = open();
    make(shop[name].prompt().edit('a.txt', 'line 5', 'five'), 'new.ts', 'const a = 1;\n');
    shop[name].prompt().edit('new.ts', '1', '2');
    await shop.commit(shop[name], 1);
    expect(blob(shop, 'HEAD:new.ts')).toBe('const a = 1;\n');
  });

  test('turns that are committed in order each have their lines', async () => {
    const shop = open();
    shop[name].prompt().edit('a.txt', 'line 15', 'fifteen');
    shop[name]
      .prompt()
      .edit('a.txt', ...below(5, 'new'))
      .edit('b.txt', 'line 5', 'five');
    shop[name].prompt().edit('a.txt', 'new', 'newer');
    for (const turn of [1, 2]) await shop.commit(shop[name], turn);
    expect(blob(shop, 'HEAD:a.txt')).toBe(shop.text('a.txt').replace('newer', 'new'));
  });

  test.for(['log();', ''])('an earlier turn that added %j is committed after a later one', async (line) => {
    const shop = open();
    shop[name]
      .prompt()
      .edit('a.txt', ...below(5, line))
      .edit('b.txt', 'line 5', 'five');
    shop[name].prompt().edit('a.txt', ...below(15, 'log();'));
    for (const turn of [2, 1]) await shop.commit(shop[name], turn);
    expect(status(shop)).toBe('');
  });

  describe('a new line that a person has touched', () => {
    const addLine = (shop) =>
      shop[name]
        .prompt()
        .edit('a.txt', ...below(5, 'new'))
        .edit('b.txt', 'line 5', 'five');

    test("is committed after another agent's commit of that file", async () => {
      const shop = open();
      const other = name === 'claude' ? shop.codex : shop.claude;
      addLine(shop);
      await shop.commit(other.prompt().edit('a.txt', 'line 15', 'fifteen'));
      shop.byHand('a.txt', 'new', 'mine');
      await shop.commit(shop[name]);
      expect(blob(shop, 'HEAD:a.txt')).toBe(shop.text('a.txt').replace('mine', 'new'));
    });

    test('is committed though an earlier edit was discarded', async () => {
      const shop = open();
      shop[name].prompt().edit('a.txt', 'line 15', 'fifteen');
      git(shop.repo, 'checkout', '.');
      addLine(shop);
      shop.byHand('a.txt', 'new', 'mine');
      await shop.commit(shop[name]);
      expect(blob(shop, 'HEAD:a.txt')).toBe(FIRST.replace(...below(5, 'new')));
    });

    test('is not staged for removal by its commit', async () => {
      const shop = open();
      shop.byHand('a.txt', 'line 15', 'staged');
      git(shop.repo, 'add', '.');
      addLine(shop);
      shop.byHand('a.txt', 'new', 'mine');
      await shop.commit(shop[name]);
      expect(blob(shop, ':a.txt')).toBe(blob(shop, 'HEAD:a.txt').replace('line 15', 'staged'));
    });
  });

  test('turns that are put back in the wrong order leave no line that was removed', async () => {
    const shop = open();
    shop[name]
      .prompt()
      .edit('a.txt', ...below(5, 'debug'))
      .prompt()
      .edit('a.txt', 'debug\n', '');
    for (const turn of [2, 1]) await shop.undo(shop[name], turn);
    const isRefused = await shop.redo(shop[name], 2).then(
      () => false,
      () => true,
    );
    await shop.redo(shop[name], 1);
    if (isRefused) await shop.redo(shop[name], 2);
    expect(shop.text('a.txt')).toBe(FIRST);
  });
});

test('a turn is committed alone though the next deleted its files', async () => {
  const shop = open();
  shop.codex.prompt().edit('a.txt', 'line 5', 'five').add('new.ts', 'new\n');
  shop.codex.prompt().delete('a.txt').delete('new.ts');
  await shop.commit(shop.codex, 1);
  expect([blob(shop, 'HEAD:a.txt'), blob(shop, 'HEAD:new.ts')]).toEqual([
    FIRST.replace('line 5', 'five'),
    'new\n',
  ]);
});

test("the commit of a deletion keeps a person's staged lines, or is refused", async () => {
  const shop = open();
  shop.byHand('a.txt', 'line 15', 'mine');
  git(shop.repo, 'add', '.');
  await shop.commit(shop.codex.prompt().delete('a.txt')).catch(() => undefined);
  expect(blob(shop, ':a.txt')).toContain('mine');
});

test("a hook's formatting is not staged for reversal in a file that has staged lines", async () => {
  const shop = open();
  shop.byHand('a.txt', 'line 15', 'mine');
  git(shop.repo, 'add', '.');
  shop.claude.prompt().edit('a.txt', 'line 5', 'five');
  preCommit(
    shop,
    'git update-index --cacheinfo 100644,$(git show :a.txt | sed s/five/FIVE/ | git hash-object -w --stdin),a.txt',
  );
  await shop.commit(shop.claude);
  expect(blob(shop, ':a.txt')).toBe(blob(shop, 'HEAD:a.txt').replace('line 15', 'mine'));
});

test('what is staged while a hook runs stays staged', async () => {
  const shop = open();
  shop.claude.prompt().edit('a.txt', 'line 5', 'five');
  shop.byHand('a.txt', 'line 15', 'mine');
  preCommit(shop, 'env -u GIT_INDEX_FILE git add a.txt');
  await shop.commit(shop.claude).catch(() => undefined);
  expect(blob(shop, ':a.txt')).toContain('mine');
});

test.for(['commit', 'undo'])(
  "Codex's last function takes a %s after Claude's below it is committed",
  async (action) => {
    const code = (...names: string[]) =>
      names.map((name) => `\nfunction ${name}() {\n  return ${name};\n}\n`).join('');
    const shop = open();
    write(shop.repo, { 'a.txt': code('z') });
    git(shop.repo, 'commit', '-am', 'Code');
    shop.codex.prompt().edit('a.txt', code('z'), code('z', 'a'));
    await shop.commit(shop.claude.prompt().edit('a.txt', code('a'), code('a', 'b')));
    await shop[action](shop.codex);
    expect([shop.text('a.txt'), status(shop)]).toEqual([
      action === 'undo' ? code('z', 'b') : code('z', 'a', 'b'),
      '',
    ]);
  },
);
