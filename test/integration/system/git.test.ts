import { mkdir, symlink, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect } from 'vitest';
import { findHeadFile, readBranch } from '../../../extension/system/git';
import { run } from '../../support/setup/programs';
import { cleanEnvironment, test as base } from './scratch';

const test = base.extend<{ git: (...args: string[]) => Promise<string> }>({
  /** Runs git in `repo`, which has one commit on `main`. */
  git: async ({ folder }, use) => {
    const options = {
      cwd: join(folder, 'repo'),
      env: { ...cleanEnvironment(folder), GIT_CONFIG_NOSYSTEM: '1' },
    };
    const git = (...args: string[]): Promise<string> =>
      run('git', ['-c', 'user.name=Test', '-c', 'user.email=test@example.com', ...args], options);
    await mkdir(join(folder, 'repo/src/deep'), { recursive: true });
    await git('init', '--initial-branch', 'main');
    await git('commit', '--allow-empty', '--message', 'Start');
    await use(git);
  },
});

async function branchAt(...path: string[]): Promise<string | undefined> {
  const head = await findHeadFile(join(...path));
  return head && readBranch(head);
}

test.for(['repo', 'repo/src/deep', 'repo/removed', 'link'])(
  'the branch is seen from %s',
  async (path, { folder, git }) => {
    await symlink('repo/src/deep', join(folder, 'link'));
    await git('switch', '--create', 'feature/tiếng-việt');
    expect(await branchAt(folder, path)).toBe('feature/tiếng-việt');
  },
);

test('a detached HEAD gives its short commit', async ({ folder, git }) => {
  await git('switch', '--detach');
  expect(await branchAt(folder, 'repo')).toBe((await git('rev-parse', 'HEAD')).slice(0, 7));
});

test('a worktree has its own branch, even inside the main checkout', async ({ folder, git }) => {
  await git('worktree', 'add', '-b', 'side', 'trees/two words');
  expect(await branchAt(folder, 'repo/trees/two words')).toBe('side');
  expect(await branchAt(folder, 'repo/trees')).toBe('main');
});

test('a submodule has its own branch', async ({ folder, git }) => {
  await git('-c', 'protocol.file.allow=always', 'submodule', 'add', join(folder, 'repo'), 'module');
  await git('-C', 'module', 'switch', '--create', 'inner');
  expect(await branchAt(folder, 'repo/module')).toBe('inner');
});

test('a folder outside any checkout has no HEAD', async ({ folder }) => {
  expect(await findHeadFile(folder)).toBeUndefined();
});

test.for(['ref: refs/heads/.invalid\n', 'nonsense', ''])(
  'the HEAD %j names no branch',
  async (text, { folder }) => {
    await writeFile(join(folder, 'HEAD'), text);
    expect(await readBranch(join(folder, 'HEAD'))).toBeUndefined();
  },
);
