import { chmodSync, existsSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { writeRoleBlock } from '../../../extension/worktrees/agentsFile';
import { readChanges } from '../../../extension/worktrees/changes';
import { inspectWorktree, ourWorktrees, removeWorktree } from '../../../extension/worktrees/cleanup';
import { ensureWorktree } from '../../../extension/worktrees/create';
import { copyIncluded } from '../../../extension/worktrees/include';
import { merge, planMerge } from '../../../extension/worktrees/merge';
import { planCleanup } from '../../../extension/worktrees/planCleanup';
import { readCommitted, substituteFor } from '../../../extension/worktrees/versions';
import { commit, git, read, scratchRepository, write } from './repository';

async function member(files = {}) {
  const { root, repo } = scratchRepository({
    '.gitignore': '.env*\nnode_modules/\n',
    'a.ts': 'a\n',
    ...files,
  });
  const api = await ensureWorktree(repo, 'api');
  const occupancy = { users: [] };
  const inspect = () => inspectWorktree(repo, api, occupancy);
  const remove = async () => removeWorktree(repo, await inspect(), occupancy);
  const branches = () => git(repo, 'branch', '--format=%(refname:short)').split('\n');
  return { root, repo, api, occupancy, inspect, remove, branches };
}

it.each(['.env*\nnotes.md\n', '\ufeff.env*\r\nnotes.md\r\n'])(
  'copies the ignored files that %j names',
  async (list) => {
    const { repo, api } = await member({ '.worktreeinclude': list });
    write(repo, { '.env': 'A', 'src/.env.é': 'B', '.env.kept': 'new', 'notes.md': '', 'node_modules/x': '' });
    write(api, { '.env.kept': 'old' });
    await copyIncluded(join(repo, 'src'), api);
    expect(['.env', 'src/.env.é', '.env.kept'].map((file) => read(api, file))).toEqual(['A', 'B', 'old']);
    expect(['notes.md', 'node_modules'].filter((file) => existsSync(join(api, file)))).toEqual([]);
  },
);

it('copies no secret into a worktree that would commit it', async () => {
  const { repo, api } = await member({ '.worktreeinclude': 'key.pem' });
  write(repo, { '.gitignore': '*.pem', 'key.pem': 'KEY' });
  expect(await copyIncluded(repo, api)).toEqual(['key.pem']);
  expect(existsSync(join(api, 'key.pem'))).toBe(false);
});

it('merges although the index was locked when the role was written', async () => {
  const { repo, api } = await member({ 'AGENTS.md': 'Rules\n' });
  commit(api, { 'b.ts': 'b\n' });
  write(repo, { '.git/index.lock': '' });
  await writeRoleBlock(repo, 'Lead the team');
  rmSync(join(repo, '.git', 'index.lock'));
  await merge(await planMerge(api, 'main'));
  expect(read(repo, 'b.ts')).toBe('b\n');
});

it('does not reuse a worktree whose checkout was cut short', async () => {
  const { repo, api } = await member();
  git(repo, 'worktree', 'lock', '--reason=initializing', api);
  await expect(ensureWorktree(repo, 'api')).rejects.toThrow('was stopped');
});

it('counts what a member has changed, committed or not, and not what the base has', async () => {
  const { repo, api } = await member({ 'gone.ts': '' });
  commit(api, { 'new file.ts': '' });
  commit(repo, { 'base.ts': '' });
  commit(repo);
  write(api, { 'a.ts': 'changed', 'src/loose.ts': '', '.env': '' });
  rmSync(join(api, 'gone.ts'));
  expect(await readChanges(api, 'deleted-branch')).toMatchObject({
    base: 'main',
    ahead: 1,
    behind: 2,
    files: [
      { path: 'a.ts', change: 'modified' },
      { path: 'gone.ts', change: 'deleted' },
      { path: 'new file.ts', change: 'added' },
      { path: 'src/loose.ts', change: 'added' },
    ],
  });
});

describe('the diff', () => {
  it('has text for a binary file, a link and a submodule', async () => {
    const { repo, api } = await member({ 'logo.png': Buffer.from([0, 1]) });
    git(api, '-c', 'protocol.file.allow=always', 'submodule', 'add', repo, 'lib');
    symlinkSync('nowhere', join(api, 'link'));
    commit(api, { 'logo.png': Buffer.from([0, 2, 3]) });
    for (const [path, text] of [
      ['logo.png', '3 bytes'],
      ['link', 'nowhere'],
      ['lib', git(repo, 'rev-parse', 'HEAD')],
    ]) {
      expect(await substituteFor(api, path)).toContain(text);
      expect(await readCommitted(api, 'HEAD', path)).toBe(await substituteFor(api, path));
    }
    expect(await readCommitted(api, 'main', 'logo.png')).toContain('2 bytes');
    expect([await readCommitted(api, 'main', 'a.ts'), await substituteFor(api, 'a.ts')]).toEqual([
      'a\n',
      undefined,
    ]);
  });

  it('leaves out the role block, which is not merged', async () => {
    const { api } = await member({ 'AGENTS.md': 'Règles\n' });
    await writeRoleBlock(api, 'Role');
    write(api, { 'AGENTS.md': `${read(api, 'AGENTS.md')}More\n` });
    expect(await substituteFor(api, 'AGENTS.md')).toBe('Règles\nMore\n');
  });

  it('has a committed change that was put back in the folder, which is merged', async () => {
    const { api } = await member();
    commit(api, { 'a.ts': 'committed\n' });
    write(api, { 'a.ts': 'a\n' });
    expect((await readChanges(api, 'main')).files).toEqual([
      { path: 'a.ts', change: 'modified', onlyIn: git(api, 'rev-parse', 'HEAD') },
    ]);
  });
});

describe('merge', () => {
  it('lands the commit that was shown, and no later one', async () => {
    const { repo, api } = await member();
    commit(repo, { 'base.ts': '' });
    commit(api, { 'api.ts': '' });
    write(api, { 'later.ts': '' });
    const planned = await planMerge(api, 'main');
    expect(planned).toMatchObject({ into: repo, commits: 1 });
    commit(api);
    await merge(planned);
    expect(git(repo, 'ls-files').split('\n')).toEqual(['.gitignore', 'a.ts', 'api.ts', 'base.ts']);
  });

  it.each([
    ['would conflict with main in a.ts', (repo) => commit(repo, { 'a.ts': 'ours\n' })],
    ['not committed', (repo) => write(repo, { '.gitignore': '.env*\n' })],
    ['would overwrite .env', (repo) => write(repo, { '.env': 'KEY=real' })],
    ['would overwrite lib', (repo) => write(repo, { lib: '', '.git/info/exclude': 'lib' })],
    ['Check out main first', (repo) => git(repo, 'switch', '-c', 'other')],
    [
      'hook says no',
      (repo) => {
        commit(repo, { 'base.ts': '' });
        write(repo, { '.git/hooks/pre-merge-commit': '#!/bin/sh\necho hook says no >&2; exit 1\n' });
        chmodSync(join(repo, '.git/hooks/pre-merge-commit'), 0o755);
      },
    ],
  ])('changes nothing where it %s', async (reason, arrange) => {
    const { repo, api } = await member();
    write(api, { '.env': 'KEY=fake' });
    git(api, 'add', '--force', '.env');
    commit(api, { 'a.ts': 'theirs\n', 'lib/b.ts': '' });
    arrange(repo);
    const look = () => [git(repo, 'rev-parse', 'HEAD'), git(repo, 'status', '--ignored'), read(repo, 'a.ts')];
    const before = look();
    await expect(planMerge(api, 'main').then(merge)).rejects.toThrow(reason);
    expect(look()).toEqual(before);
  });
});

describe('cleaning', () => {
  it.each([{}, { 'AGENTS.md': 'Rules\n' }])(
    'removes a merged one with its branch, past its role block',
    async (files) => {
      const { root, repo, api, inspect, remove, branches } = await member(files);
      git(repo, 'worktree', 'add', '--detach', join(root, 'not-ours'));
      await writeRoleBlock(api, 'Role');
      expect((await ourWorktrees(repo)).map(({ path }) => path)).toEqual([api]);
      expect((await inspect()).ignored).toEqual([]);
      await remove();
      expect([existsSync(api), branches()]).toEqual([false, ['main']]);
      expect(read(repo, '.git', 'config')).not.toContain('includeIf');
    },
  );

  it('keeps a branch with unmerged commits, and names what Git would delete unasked', async () => {
    const { api, inspect, remove, branches } = await member();
    await writeRoleBlock(api, 'Role');
    commit(api, { 'api.ts': '', '.env': 'KEY' });
    git(api, 'update-index', '--assume-unchanged', 'a.ts');
    write(api, { 'a.ts': 'local', 'AGENTS.md': read(api, 'AGENTS.md').replace('Role\n', 'Edited\n') });
    expect((await inspect()).ignored).toEqual(['.env', 'AGENTS.md', 'a.ts']);
    expect(planCleanup(await inspect()).state).toBe('The branch stays. Commits not in main: 1.');
    await remove();
    expect(branches()).toEqual(['api', 'main']);
  });

  it('is not held up by a hand edit in the block of a tracked file, and names it', async () => {
    const { api, inspect } = await member({ 'AGENTS.md': 'Rules\n' });
    await writeRoleBlock(api, 'Role');
    write(api, { 'AGENTS.md': read(api, 'AGENTS.md').replace('Role\n', 'Edited\n') });
    expect(await inspect()).toMatchObject({ uncommitted: [], ignored: ['AGENTS.md'] });
  });

  it('keeps a squash-merged branch, with the reason', async () => {
    const { repo, api, inspect, remove, branches } = await member();
    commit(api, { 'api.ts': '' });
    git(repo, 'merge', '--squash', 'api');
    commit(repo, { 'later.ts': '' });
    expect(planCleanup(await inspect()).state).toContain('Squash-merged');
    await remove();
    expect([existsSync(api), branches()]).toEqual([false, ['api', 'main']]);
  });

  async function withSubmodule() {
    const scene = await member();
    const { repo, api } = scene;
    const local = ['-c', 'protocol.file.allow=always', 'submodule'];
    git(repo, ...local, 'add', scratchRepository({ 'lib.ts': '' }).repo, 'lib');
    commit(repo);
    git(api, 'merge', 'main');
    git(api, ...local, 'update', '--init');
    const lib = join(api, 'lib');
    const pinned = git(lib, 'rev-parse', 'HEAD');
    git(lib, '-c', 'user.name=A', '-c', 'user.email=a@b.c', 'commit', '--allow-empty', '-m', 'Try it');
    const tried = git(lib, 'rev-parse', 'HEAD');
    git(lib, 'switch', '--detach', pinned);
    return { ...scene, lib, tried };
  }

  it("counts a submodule's commit as safe only if a ref of another copy reaches it", async () => {
    const { repo, lib, tried, inspect } = await withSubmodule();
    git(lib, 'branch', 'fix', tried);
    git(join(repo, 'lib'), 'fetch', lib, 'fix');
    expect((await inspect()).unpushed).toEqual(['lib']);
    git(join(repo, 'lib'), 'branch', 'fix', tried);
    expect((await inspect()).unpushed).toEqual([]);
  });

  it("names a commit that only a submodule's reflog has, and does not refuse", async () => {
    const { tried, inspect } = await withSubmodule();
    const facts = await inspect();
    expect(facts.reflogOnly).toEqual([`lib ${tried.slice(0, 7)} Try it`]);
    expect(planCleanup(facts).action).toBe('remove');
  });

  it('says that a merged branch stays while its upstream lacks its commits', async () => {
    const { repo, api, inspect, remove, branches } = await member();
    git(repo, 'remote', 'add', 'origin', repo);
    git(repo, 'fetch', 'origin');
    git(api, 'branch', '--set-upstream-to=origin/api');
    commit(api, { 'api.ts': '' });
    git(repo, 'merge', 'api');
    const state = expect.stringContaining('origin/api');
    expect(planCleanup(await inspect())).toMatchObject({ deletesBranch: false, state });
    expect([await remove(), branches()]).toEqual([undefined, ['api', 'main']]);
  });

  it('spares what a linked node_modules leads to', async () => {
    const { repo, api, remove } = await member();
    write(repo, { 'node_modules/left-pad/index.js': 'pad' });
    symlinkSync(join(repo, 'node_modules'), join(api, 'node_modules'), 'junction');
    await remove();
    expect([existsSync(api), read(repo, 'node_modules/left-pad/index.js')]).toEqual([false, 'pad']);
  });

  it('forgets one whose folder is gone', async () => {
    const { repo, api, remove } = await member();
    rmSync(api, { recursive: true });
    await remove();
    expect(await ourWorktrees(repo)).toEqual([]);
  });

  it.each([
    [
      'In use by "Fix the cart"',
      ({ api, occupancy }) => occupancy.users.push({ name: '"Fix the cart"', folder: join(api, 'src') }),
    ],
    ['Locked', ({ repo, api }) => git(repo, 'worktree', 'lock', api)],
    [
      'Holds another worktree',
      ({ repo, api }) => git(repo, 'worktree', 'add', '--detach', join(api, 'node_modules', 'x')),
    ],
    [
      'Not committed: draft.ts',
      ({ api }) => {
        git(api, 'config', 'status.showUntrackedFiles', 'no');
        write(api, { 'draft.ts': '' });
      },
    ],
    [
      'on no branch',
      ({ api }) => {
        git(api, 'switch', '--detach');
        commit(api);
      },
    ],
    [
      'Not committed: .gitmodules, lib',
      ({ repo, api }) => git(api, '-c', 'protocol.file.allow=always', 'submodule', 'add', repo, 'lib'),
    ],
    ['changed since it was listed', ({ api }) => write(api, { '.env': 'KEY' })],
  ])('refuses at the last moment: %s', async (reason, arrange) => {
    const scene = await member();
    const seen = await scene.inspect();
    arrange(scene);
    await expect(removeWorktree(scene.repo, seen, scene.occupancy)).rejects.toThrow(reason);
    expect(existsSync(join(scene.api, 'a.ts'))).toBe(true);
  });
});
