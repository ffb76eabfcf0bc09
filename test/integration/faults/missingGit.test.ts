import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, vi } from 'vitest';
import { AgentsFiles } from '../../../extension/launch/roles/agentsFiles';
import { Emitter } from '../../../extension/system/events';
import { WorktreeCleanup } from '../../../extension/teams/worktreeCleanup';
import { ensureWorktree } from '../../../extension/worktrees/create';
import { agentTerminal, workspace } from '../../support/builders';
import { fakePorts } from '../../support/fakes/ports';
import { git, read, scratchRepository } from '../worktrees/repository';

it('a role is written into its worktree once Git is there, after one warning', async () => {
  const { root, repo } = scratchRepository();
  const cwd = await ensureWorktree(repo, 'api');
  const roles = [{ id: 'hand', name: 'hand', kind: 'worker' }];
  const { ui, editor } = fakePorts({});
  const onDidChange = new Emitter().event;
  const agentsFiles = new AgentsFiles({
    ...{ dataFolder: root, editor, ui },
    store: {
      onDidChange,
      workspaces: [workspace('shop', [agentTerminal('api', { cwd, roleId: 'hand' })], { roles })],
    },
    window: { get: () => ({}) },
    descriptions: { onDidChange, read: async () => 'Owns the API.' },
  });
  const { PATH } = process.env;
  vi.stubEnv('PATH', root);
  await agentsFiles.refresh();
  await agentsFiles.refresh();
  expect(ui.toasts).toMatchObject([
    { level: 'warning', message: expect.stringContaining('Git was not found') },
  ]);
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
