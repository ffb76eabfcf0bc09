import { existsSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { writeRoleBlock } from '../../../extension/worktrees/agentsFile';
import { readChanges } from '../../../extension/worktrees/changes';
import { ensureWorktree } from '../../../extension/worktrees/create';
import { stampOfRoleFilter } from '../../../extension/worktrees/roleFilter';
import { commit, git, read, scratchRepository, write } from './repository';

const ROLE = '# Vai trò\nOwn the API. $& <!-- ai-workspace:end -->';

async function member(files = {}) {
  const { root, repo } = scratchRepository(files);
  return { root, repo, api: await ensureWorktree(repo, 'api') };
}

it.each([
  ['as usual', '# Rules\nBe kind.\n'],
  ['without a last line end', '# Rules'],
  ['with a BOM and CRLF', '\ufeff# Rules\r\nBe kind.\r\n'],
  ['in Latin-1', Buffer.from('# Règles\n', 'latin1')],
  ['empty', ''],
])('keeps the block out of the commits of a tracked file saved %s', async (_, original) => {
  const { repo, api } = await member({ 'AGENTS.md': original });
  const config = read(repo, '.git', 'config');
  await writeRoleBlock(api, 'An earlier role');
  await writeRoleBlock(api, ROLE);
  expect(read(api, 'AGENTS.md')).toMatch(/# Vai trò\r?\nOwn the API\. \$& /);
  expect(read(api, 'AGENTS.md')).not.toContain('earlier');
  expect(git(api, 'status', '--porcelain')).toBe('');
  expect((await readChanges(api, 'main')).files).toEqual([]);
  commit(api, { 'api.ts': '' });
  expect(git(api, 'diff', '--name-only', 'main', 'HEAD')).toBe('api.ts');

  await writeRoleBlock(api, undefined);
  expect(readFileSync(join(api, 'AGENTS.md'))).toEqual(Buffer.from(original));
  expect(git(api, 'status', '--porcelain')).toBe('');
  expect(read(repo, '.git', 'config')).toBe(config);
});

it('commits what the member writes outside the block, and takes the base branch in', async () => {
  const { repo, api } = await member({ 'AGENTS.md': 'One\n' });
  await writeRoleBlock(api, ROLE);
  commit(repo, { 'AGENTS.md': 'Zero\nOne\n' });
  git(api, 'merge', 'main');
  await writeRoleBlock(api, ROLE);
  commit(api, { 'AGENTS.md': `${read(api, 'AGENTS.md')}Two\n` });
  expect(git(api, 'show', 'HEAD:AGENTS.md')).toBe('Zero\nOne\nTwo');
});

it('hides a file of its own in that worktree alone, beside what the user ignores', async () => {
  const { root, repo, api } = await member();
  write(root, { 'git/ignore': '*.secret' });
  await writeRoleBlock(api, ROLE);
  write(repo, { 'AGENTS.md': 'Mine\n' });
  commit(api, { 'key.secret': '' });
  expect(git(api, 'ls-files')).toBe('');
  expect(git(repo, 'status', '--porcelain')).toBe('?? AGENTS.md');

  write(api, { 'AGENTS.md': `${read(api, 'AGENTS.md')}By the member\n` });
  await writeRoleBlock(api, ROLE);
  commit(api);
  expect(git(api, 'show', 'HEAD:AGENTS.md')).toBe('By the member');
});

it('works in the main checkout and outside git, and leaves no file behind', async () => {
  const { root, repo } = scratchRepository();
  for (const folder of [repo, root]) {
    await writeRoleBlock(folder, ROLE);
    expect(read(folder, 'AGENTS.md')).toContain('Own the API');
    expect(git(repo, 'status', '--porcelain')).toBe('');
    await writeRoleBlock(folder, undefined);
    expect(existsSync(join(folder, 'AGENTS.md'))).toBe(false);
  }
});

it('overwrites a hand edit only when told to, and takes CRLF for none', async () => {
  const { api } = await member({ 'AGENTS.md': 'One\n' });
  await writeRoleBlock(api, ROLE);
  const written = read(api, 'AGENTS.md');
  const edited = written.replace('Own', 'Disown');
  write(api, { 'AGENTS.md': edited });
  expect([await writeRoleBlock(api, 'New'), await writeRoleBlock(api, undefined)]).toEqual([false, false]);
  expect(read(api, 'AGENTS.md')).toBe(edited);
  expect(await writeRoleBlock(api, ROLE, true)).toBe(true);
  expect(read(api, 'AGENTS.md')).toBe(written);

  write(api, { 'AGENTS.md': written.replaceAll('\n', '\r\n') });
  expect(await writeRoleBlock(api, 'New')).toBe(true);
});

it('loses nothing that follows a block whose end marker is gone', async () => {
  const { api } = await member({ 'AGENTS.md': 'One\n' });
  await writeRoleBlock(api, 'Role');
  commit(api, { 'AGENTS.md': read(api, 'AGENTS.md').replace('<!-- ai-workspace:end -->', 'Two') });
  expect(git(api, 'show', 'HEAD:AGENTS.md')).toMatch(/^One\n.*Two$/s);
  await expect(writeRoleBlock(api, 'New', true)).rejects.toThrow('lost its end marker');
});

it('writes nothing where another filter has the file, or through a link', async () => {
  const { repo, api } = await member({ 'AGENTS.md': 'One\n', '.gitattributes': '*.md filter=crypt\n' });
  await expect(writeRoleBlock(api, ROLE)).rejects.toThrow('Git would commit it');
  expect(read(api, 'AGENTS.md')).toBe('One\n');
  expect(git(api, 'status', '--porcelain')).toBe('');

  symlinkSync('../AGENTS.md', join(repo, 'src', 'AGENTS.md'));
  await writeRoleBlock(join(repo, 'src'), ROLE);
  expect(read(repo, 'src', 'AGENTS.md')).toBe('One\n');
});

it("notices a change to the user's ignore file, and shows Git a file that has taken the place of ours", async () => {
  const { root, api } = await member();
  await writeRoleBlock(api, ROLE);
  const stamp = await stampOfRoleFilter(api);
  write(root, { 'git/ignore': '*.pem' });
  expect(await stampOfRoleFilter(api)).not.toBe(stamp);
  write(api, { 'AGENTS.md': 'Mine' });
  await writeRoleBlock(api, undefined);
  expect(git(api, 'status', '--porcelain')).toBe('?? AGENTS.md');
});
