import { chmodSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { writeRoleBlock } from '../../../extension/worktrees/agentsFile';
import { commitAll, readLooseWork } from '../../../extension/worktrees/commitAll';
import { ensureWorktree } from '../../../extension/worktrees/create';
import { commit, git, read, scratchRepository, write } from './repository';

async function member(files = {}) {
  const { repo } = scratchRepository({ '.gitignore': '.env\nnode_modules/\n', 'a.ts': 'a\n', ...files });
  const api = await ensureWorktree(repo, 'api');
  const commitLoose = async (message = 'Work') => commitAll(api, await readLooseWork(api), message);
  return { repo, api, commitLoose };
}

it('commits every file that it names, and no link or repository that it names apart', async () => {
  const { repo, api, commitLoose } = await member({ 'gone.ts': '' });
  const odd = [':(top)x', '--all', 'src/tài liệu *.md'];
  write(api, {
    'a.ts': 'b\n',
    '.env': 'KEY',
    'inner/x': '',
    ...Object.fromEntries(odd.map((name) => [name, 'x'])),
  });
  rmSync(join(api, 'gone.ts'));
  git(join(api, 'inner'), 'init');
  symlinkSync(join(repo, 'node_modules'), join(api, 'node_modules'));
  symlinkSync('a.ts', join(api, 'alias'));
  expect(await readLooseWork(api)).toMatchObject({
    changed: ['a.ts', 'gone.ts'],
    added: ['--all', ':(top)x', 'alias', 'src/tài liệu *.md'],
    uncommittable: ['inner/', 'node_modules'],
  });
  expect(await commitLoose('#12 --amend $(x)')).toBe(git(api, 'rev-parse', 'HEAD'));
  expect(git(api, 'log', '-1', '--format=%B')).toBe('#12 --amend $(x)');
  expect(git(api, 'status', '--short')).toBe('?? inner/\n?? node_modules');
});

it('leaves the index and the files as they were if a hook refuses', async () => {
  const { repo, api, commitLoose } = await member();
  write(api, { 'a.ts': 'staged\n' });
  git(api, 'add', 'a.ts');
  write(api, { 'a.ts': 'later\n', 'new.ts': 'new\n' });
  write(repo, { '.git/hooks/pre-commit': '#!/bin/sh\ngit diff --cached --name-only; exit 1\n' });
  chmodSync(join(repo, '.git/hooks/pre-commit'), 0o755);
  const look = () => [git(api, 'ls-files', '--stage'), git(api, 'status', '--short'), read(api, 'new.ts')];
  const before = look();
  await expect(commitLoose()).rejects.toThrow(/Nothing was committed.*a\.ts\nnew\.ts/s);
  expect(look()).toEqual(before);
});

it('commits nothing once there is a file that the user has not seen', async () => {
  const { api } = await member();
  write(api, { 'seen.ts': '' });
  const seen = await readLooseWork(api);
  write(api, { 'secret.pem': '' });
  await expect(commitAll(api, seen, 'Work')).rejects.toThrow('changed since it was listed');
});

it.each(['merge', 'rebase'])('commits no conflict markers of a %s', async (verb) => {
  const { repo, api, commitLoose } = await member();
  commit(repo, { 'a.ts': 'ours\n' });
  commit(api, { 'a.ts': 'theirs\n' });
  expect(() => git(api, verb, 'main')).toThrow();
  await expect(commitLoose()).rejects.toThrow('not resolved: a.ts');
  write(api, { 'a.ts': 'both\n' });
  git(api, 'add', 'a.ts');
  if (verb === 'rebase') return expect(commitLoose()).rejects.toThrow('A rebase is under way');
  await commitLoose();
  expect(git(api, 'rev-list', '--count', 'HEAD..main')).toBe('0');
});

it('commits no role block', async () => {
  const alone = await member();
  await writeRoleBlock(alone.api, 'Role');
  expect(await readLooseWork(alone.api)).toMatchObject({ changed: [], added: [] });

  const { api, commitLoose } = await member({ 'AGENTS.md': 'Rules\n' });
  await writeRoleBlock(api, 'Role');
  write(api, { 'AGENTS.md': `${read(api, 'AGENTS.md')}More\n` });
  await commitLoose();
  expect(git(api, 'show', 'HEAD:AGENTS.md')).toBe('Rules\nMore');
  write(api, { 'AGENTS.md': read(api, 'AGENTS.md').replace('<!-- ai-workspace:end -->', '') });
  await expect(commitLoose()).rejects.toThrow('role block');
});
