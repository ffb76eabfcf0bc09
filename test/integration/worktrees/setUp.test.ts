import { chmodSync, existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { readWork } from '../../../extension/teams/work';
import { inspectWorktree, ourWorktrees, removeWorktree } from '../../../extension/worktrees/cleanup';
import { ensureWorktree, findRepository } from '../../../extension/worktrees/create';
import { merge, planMerge } from '../../../extension/worktrees/merge';
import { planCleanup } from '../../../extension/worktrees/planCleanup';
import { WorktreePreparer } from '../../../extension/worktrees/preparer';
import { fakePorts } from '../../support/fakes/ports';
import { commit, git, read, scratchRepository, write } from './repository';

const INCLUDING = { '.gitignore': '.env\nvendor/\n', '.worktreeinclude': '.env\n' };
const NOBODY = { users: [] };

/** A new one for the same dataFolder stands for a reload. */
function preparerIn(root: string) {
  const { settings, editor, ui } = fakePorts({});
  settings.setUpCommandFor = () => 'npm ci';
  const preparer = new WorktreePreparer({
    ...{ dataFolder: join(root, 'storage'), settings, editor, ui },
    trustedCommands: { has: async () => true },
  });
  return { editor, ui, open: (folder: string, name = 'api') => preparer.open(folder, name) };
}

const clean = async (repo: string, path: string) =>
  removeWorktree(repo, await inspectWorktree(repo, path, NOBODY), NOBODY);

describe('a retry after a reload', () => {
  it('runs a failed set-up again, and one that has worked no more', async () => {
    const { root, repo } = scratchRepository();
    const [first, second] = [preparerIn(root), preparerIn(root)];
    first.editor.taskExitCode = 1;
    await expect(first.open(repo)).rejects.toThrow('code 1');
    await second.open(repo);
    await second.open(repo);
    expect(second.editor.tasks).toHaveLength(1);
  });

  it.each([
    ['works now', 'test -e "$HOME/tried" || { touch "$HOME/tried"; exit 1; }', 0],
    ['fails again', 'exit 1', 1],
  ])('runs all set-up after a checkout hook that %s', async (_, ending, warnings) => {
    const { root, repo } = scratchRepository(INCLUDING);
    const hook = '.git/hooks/post-checkout';
    write(repo, { '.env': 'KEY', [hook]: `#!/bin/sh\necho "$PWD $@" >> "$HOME/calls"\n${ending}\n` });
    chmodSync(join(repo, hook), 0o755);
    await expect(preparerIn(root).open(repo)).rejects.toThrow();
    const { open, editor, ui } = preparerIn(root);
    const api = await open(repo);
    await open(repo);
    const [first, ...later] = read(root, 'calls').trim().split('\n');
    expect([later, read(api, '.env'), editor.tasks]).toEqual([
      [first],
      'KEY',
      [{ line: 'npm ci', folder: api }],
    ]);
    expect(ui.toasts.map(({ level }) => level)).toEqual(Array(warnings).fill('warning'));
  });
});

describe('branches', () => {
  function cloned() {
    const { root, repo: origin } = scratchRepository();
    git(origin, 'switch', '-c', 'feature/login');
    commit(origin, { 'login.ts': 'theirs' });
    git(origin, 'switch', 'main');
    git(root, 'clone', origin, 'clone');
    return { origin, repo: join(root, 'clone') };
  }

  it('checks out one that only the remote has, and follows it', async () => {
    const { repo } = cloned();
    const path = await ensureWorktree(repo, 'feature/login');
    expect([path, read(path, 'login.ts')]).toEqual([join(`${repo}-worktrees`, 'feature-login'), 'theirs']);
    expect(git(path, 'rev-parse', '--abbrev-ref', '@{upstream}')).toBe('origin/feature/login');
    expect(await ensureWorktree(repo, 'feature/login')).toBe(path);
    await expect(ensureWorktree(repo, 'feature-login')).rejects.toThrow('has the branch "feature/login"');
  });

  it('does not guess between remotes that differ', async () => {
    const { origin, repo } = cloned();
    git(repo, 'remote', 'add', 'fork', origin);
    git(repo, 'update-ref', 'refs/remotes/fork/feature/login', 'main');
    await expect(ensureWorktree(repo, 'feature/login')).rejects.toThrow('fork, origin');
    git(repo, 'config', 'checkout.defaultRemote', 'origin');
    expect(read(await ensureWorktree(repo, 'feature/login'), 'login.ts')).toBe('theirs');
  });
});

describe('the .bare layout', () => {
  function bare() {
    const { root, repo } = scratchRepository(INCLUDING);
    const project = join(root, 'shop');
    git(root, 'clone', '--bare', repo, join(project, '.bare'));
    write(project, { '.git': 'gitdir: ./.bare\n' });
    git(project, 'worktree', 'add', 'main', 'main');
    write(project, { 'main/.env': 'KEY' });
    return { root, project };
  }

  it.each(['.', 'main'])('is made, set up, merged and cleaned from %s', async (from) => {
    const { root, project } = bare();
    const api = await preparerIn(root).open(join(project, from));
    expect([api, read(api, '.env')]).toEqual([join(root, 'shop-worktrees', 'api'), 'KEY']);
    expect(await findRepository(api)).toBe(project);
    expect(await readWork({ cwd: project })).toEqual({});
    commit(api, { 'api.ts': 'api' });
    await merge(await planMerge(api, undefined));
    expect(await ourWorktrees(project)).toMatchObject([{ path: api }]);
    await clean(project, api);
    expect([existsSync(api), git(project, 'branch', '--list', 'api')]).toEqual([false, '']);
    expect(read(project, 'main', 'api.ts')).toBe('api');
  });

  it('still finds a worktree in the hidden folder', async () => {
    const { project } = bare();
    const path = join(project, '.bare-worktrees', 'api');
    git(project, 'worktree', 'add', path);
    expect(await ensureWorktree(project, 'api')).toBe(path);
    expect(await ourWorktrees(project)).toMatchObject([{ path }]);
  });
});

describe('submodules', () => {
  const UNREACHABLE = 'unreachable://lib';

  /** `lib`, with `deep` inside it. */
  function withSubmodules() {
    const { root, repo } = scratchRepository(INCLUDING);
    const local = ['-c', 'protocol.file.allow=always', 'submodule'];
    for (const name of ['deep', 'lib']) {
      git(root, 'init', '-b', 'main', name);
      if (name === 'lib') git(join(root, name), ...local, 'add', '../deep', 'deep');
      commit(join(root, name), { [`${name}.ts`]: name, '.gitignore': '*.log\n' });
    }
    git(repo, ...local, 'add', '--name', 'the.lib/v1', '../lib', 'lib');
    git(repo, ...local, 'update', '--init', '--recursive');
    git(repo, 'submodule', 'set-url', 'lib', UNREACHABLE);
    git(join(repo, 'lib'), 'remote', 'set-url', 'origin', UNREACHABLE);
    git(repo, 'config', 'submodule.the.lib/v1.url', UNREACHABLE);
    commit(repo);
    return { root, repo };
  }

  it('fills them from the copies on this machine, and cleans them away', async () => {
    const { root, repo } = withSubmodules();
    const config = read(repo, '.git', 'config');
    const { open, ui } = preparerIn(root);
    const api = await open(repo);
    expect([read(api, 'lib/lib.ts'), read(api, 'lib/deep/deep.ts')]).toEqual(['lib', 'deep']);
    expect(git(api, 'submodule', 'status', '--recursive')).toBe(
      git(repo, 'submodule', 'status', '--recursive'),
    );
    expect(git(join(api, 'lib'), 'remote', 'get-url', 'origin')).toBe(UNREACHABLE);
    expect(ui.toasts).toEqual([]);

    write(api, { 'lib/deep/run.log': '' });
    expect((await inspectWorktree(repo, api, NOBODY)).ignored).toEqual(['lib/deep/run.log']);
    await clean(repo, api);
    expect([existsSync(api), git(repo, 'status', '--short')]).toEqual([false, '']);
    expect([read(repo, 'lib/deep/deep.ts'), read(repo, '.git', 'config')]).toEqual(['deep', config]);
  });

  it('offers to download one that this machine lacks', async () => {
    const { root, repo } = withSubmodules();
    git(root, 'clone', repo, 'fresh');
    const { open, editor, ui } = preparerIn(root);
    const api = await open(join(root, 'fresh'));
    expect(readdirSync(join(api, 'lib'))).toEqual([]);
    expect(ui.toasts.map(({ message }) => message)).toEqual([
      `These submodules are empty in ${api}, since no other checkout could supply them: lib`,
    ]);
    await ui.press('Download');
    expect(editor.tasks.at(-1)).toEqual({ line: 'git submodule update --init --recursive', folder: api });
  });

  it('keeps a file that was written into an empty one', async () => {
    const { repo } = withSubmodules();
    const api = await ensureWorktree(repo, 'api');
    write(api, { 'lib/notes.md': 'Mine' });
    await expect(clean(repo, api)).rejects.toThrow('Not committed: lib/notes.md');
    expect(read(api, 'lib/notes.md')).toBe('Mine');
  });

  const onBranch = (folder: string) => {
    git(folder, 'switch', '-c', 'idea');
    commit(folder, { 'idea.ts': '' });
    git(folder, 'switch', '--detach', 'HEAD~');
  };
  it.each([
    ['a new file', 'lib/deep/new.ts', (api) => write(api, { 'lib/deep/new.ts': '' })],
    [
      'a commit that main only points to',
      'nowhere else are in the.lib/v1',
      (api, repo) => {
        commit(join(api, 'lib'), { 'new.ts': '' });
        commit(api);
        git(repo, 'merge', 'api');
      },
    ],
    ['a branch', 'nowhere else', (api) => onBranch(join(api, 'lib', 'deep'))],
    [
      'a stash',
      'nowhere else',
      (api) => {
        write(api, { 'lib/lib.ts': 'draft' });
        git(join(api, 'lib'), 'stash');
      },
    ],
    [
      'a branch of a removed one',
      'nowhere else',
      (api) => {
        onBranch(join(api, 'lib'));
        git(api, 'rm', 'lib');
        commit(api);
      },
    ],
  ])('keeps %s in a filled one', async (_, reason, arrange) => {
    const { root, repo } = withSubmodules();
    const api = await preparerIn(root).open(repo);
    arrange(api, repo);
    await expect(clean(repo, api)).rejects.toThrow(reason);
    expect(existsSync(api)).toBe(true);
  });
});

describe.each(['vendor/tool', 'src'])('a repository in %s', (folder) => {
  it('is named, and holds the worktree up once it has commits of its own', async () => {
    const { repo } = scratchRepository({ ...INCLUDING, 'src/a.ts': '' });
    const api = await ensureWorktree(repo, 'api');
    git(api, 'init', folder);
    expect((await inspectWorktree(repo, api, NOBODY)).ignored).toContain(`${folder}/.git`);
    commit(join(api, folder));
    expect(planCleanup(await inspectWorktree(repo, api, NOBODY))).toEqual({
      action: 'refuse',
      state: expect.stringContaining(`nowhere else are in ${folder}.`),
    });
  });
});
