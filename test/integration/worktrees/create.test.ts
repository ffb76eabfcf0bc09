import { mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach, describe, expect, it, vi } from 'vitest';
import { ensureWorktree, findRepository } from '../../../extension/worktrees/create';
import { worktreeNameProblem } from '../../../extension/worktrees/names';
import { commit, git, scratchRepository } from './repository';

let root: string;
let repo: string;

const beside = (name: string): string => join(`${repo}-worktrees`, name);

beforeEach(() => {
  ({ root, repo } = scratchRepository());
});

describe('findRepository', () => {
  it('finds the main checkout from its root, a subfolder, a link and a linked worktree', async () => {
    symlinkSync(repo, join(root, 'link'), 'junction');
    const folders = [repo, join(repo, 'src'), join(root, 'link'), await ensureWorktree(repo, 'api')];
    expect(await Promise.all(folders.map(findRepository))).toEqual([repo, repo, repo, repo]);
  });

  it('takes a submodule for a repository of its own', async () => {
    git(repo, '-c', 'protocol.file.allow=always', 'submodule', 'add', repo, 'lib');
    const lib = join(repo, 'lib');
    expect(await findRepository(lib)).toBe(lib);
    expect(await findRepository(await ensureWorktree(lib, 'api'))).toBe(lib);
  });

  it.each(['.', 'missing'])('finds none in %s, whatever GIT_DIR says', async (folder) => {
    vi.stubEnv('GIT_DIR', join(repo, '.git'));
    expect(await findRepository(join(root, folder))).toBeUndefined();
  });
});

describe('ensureWorktree', () => {
  it.each(['api', 'sửa-lỗi', '修正', "a$b;'c'", 'v1.2'])(
    'makes %s on a branch of that name',
    async (name) => {
      expect(await ensureWorktree(join(repo, 'src'), name)).toBe(beside(name));
      expect(git(beside(name), 'branch', '--show-current')).toBe(name);
    },
  );

  it('branches from the HEAD of the folder given', async () => {
    const first = await ensureWorktree(repo, 'first');
    commit(first);
    expect(await ensureWorktree(first, 'second')).toBe(beside('second'));
    expect(git(repo, 'rev-parse', 'second')).toBe(git(repo, 'rev-parse', 'first'));
  });

  it('checks out an existing branch where it stands, even beside a tag of that name', async () => {
    git(repo, 'branch', 'api');
    commit(repo);
    git(repo, 'tag', 'api');
    const path = await ensureWorktree(repo, 'api');
    expect(git(path, 'branch', '--show-current')).toBe('api');
    expect(git(path, 'rev-parse', 'HEAD')).toBe(git(repo, 'rev-parse', 'main~'));
  });

  it('reuses a worktree with its uncommitted work', async () => {
    writeFileSync(join(await ensureWorktree(repo, 'api'), 'draft'), 'kept');
    expect(readFileSync(join(await ensureWorktree(repo, 'api'), 'draft'), 'utf8')).toBe('kept');
  });

  it.each<[string, string, () => unknown]>([
    ['cannot contain', '../up', () => undefined],
    ['already checked out', 'main', () => undefined],
    ['already exists', 'api', () => mkdirSync(join(beside('api'), 'notes'), { recursive: true })],
    ['no commits', 'api', () => git(repo, 'switch', '--orphan', 'empty')],
    [
      'it is gone',
      'api',
      async () => rmSync(await ensureWorktree(repo, 'api'), { recursive: true, force: true }),
    ],
  ])('says "%s" and changes nothing', async (cause, name, arrange) => {
    await arrange();
    const state = (): string[] => [git(repo, 'branch'), git(repo, 'worktree', 'list')];
    const before = state();
    await expect(ensureWorktree(repo, name)).rejects.toThrow(cause);
    expect(state()).toEqual(before);
  });

  it('says when the folder is in no repository', async () => {
    await expect(ensureWorktree(root, 'api')).rejects.toThrow('not in a Git repository');
  });

  it('says when git is not installed, and works once it is', async () => {
    const { PATH } = process.env;
    vi.stubEnv('PATH', root);
    await expect(findRepository(repo)).rejects.toThrow('Git was not found');
    await expect(ensureWorktree(repo, 'api')).rejects.toThrow('Git was not found');

    vi.stubEnv('PATH', PATH);
    expect(await findRepository(await ensureWorktree(repo, 'api'))).toBe(repo);
  });
});

describe('worktreeNameProblem', () => {
  it.each([
    ['Enter a name', ['']],
    ['spaces or control', ['a b', 'a\u007f']],
    ['cannot contain', ['a\\b', 'a:b', 'a|b', 'a~1', 'a[0]', 'a..b', 'a@{1}']],
    ['on each side', ['/a', 'a/', 'a//b']],
    ['cannot start', ['-f', '.git', 'a/.b']],
    ['cannot end', ['a.', 'a.lock', 'a.lock/b']],
    ['reserved', ['HEAD', '@', 'nul', 'COM1.txt', 'a/nul']],
    ['too long', ['修'.repeat(84)]],
  ])('says "%s"', (problem, names) => {
    expect(names.map(worktreeNameProblem)).toEqual(names.map(() => expect.stringContaining(problem)));
  });
});
