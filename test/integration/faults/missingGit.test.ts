import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, vi } from 'vitest';
import { AgentsFiles } from '../../../extension/launch/roles/agentsFiles';
import { WorktreeCleanup } from '../../../extension/teams/worktreeCleanup';
import { ensureWorktree } from '../../../extension/worktrees/create';
import { agentTerminal, workspace } from '../../support/builders';
import { git, read, scratchRepository } from '../worktrees/repository';

it('a role is written into its worktree once Git is there, after one warning', async () => {
  const { root, repo } = scratchRepository();
  const cwd = await ensureWorktree(repo, 'api');
  const roles = [{ id: 'hand', name: 'hand', kind: 'worker' }];
  const blockNotWritten = vi.fn();
  const agentsFiles = new AgentsFiles({
    storage: root,
    store: { workspaces: [workspace('shop', [agentTerminal('api', { cwd, roleId: 'hand' })], { roles })] },
    window: { get: () => ({}) },
    descriptions: { read: async () => 'Owns the API.' },
    questions: { isWindowTrusted: () => true },
    notices: { blockNotWritten },
  });
  const { PATH } = process.env;
  vi.stubEnv('PATH', root);
  await agentsFiles.refresh();
  await agentsFiles.refresh();
  expect(blockNotWritten).toHaveBeenCalledExactlyOnceWith(expect.stringContaining('Git was not found'));
  expect(existsSync(join(cwd, 'AGENTS.md'))).toBe(false);

  vi.stubEnv('PATH', PATH);
  await agentsFiles.refresh();
  expect([read(cwd, 'AGENTS.md'), git(cwd, 'status', '--short')]).toEqual([
    expect.stringContaining('Owns the API.'),
    '',
  ]);
});

it('cleaning says that Git is missing, and not that there is nothing to clean', async () => {
  const { root, repo } = scratchRepository();
  vi.stubEnv('PATH', root);
  await expect(new WorktreeCleanup({}).list([repo])).rejects.toThrow('Git was not found');
});
