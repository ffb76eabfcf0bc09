import { expect, it, vi } from 'vitest';
import { AgentsFiles } from '../../../extension/launch/roles/agentsFiles';
import { writeRoleBlock } from '../../../extension/worktrees/agentsFile';
import { ensureWorktree } from '../../../extension/worktrees/create';
import { withBlock } from '../../../extension/worktrees/roleBlock';
import { agentTerminal, workspace } from '../../support/builders';
import { git, read, scratchRepository, write } from './repository';

async function team({ text = 'Rules\n', inWorktree = true, isOpen = true } = {}) {
  const { root, repo } = scratchRepository({ 'AGENTS.md': text });
  const cwd = inWorktree ? await ensureWorktree(repo, 'api') : repo;
  const roles = [{ id: 'hand', name: 'hand', kind: 'worker' }];
  const store = {
    workspaces: [workspace('shop', [agentTerminal('api', { cwd, roleId: 'hand' })], { roles })],
    isReadOnly: () => false,
    update: async (_, edit) => void (store.workspaces = store.workspaces.map(edit)),
  };
  const notices = { offerToWrite: vi.fn(), blockWasEdited: vi.fn() };
  const { refresh } = new AgentsFiles({
    ...{ storage: root, store, notices, reportError: expect.unreachable },
    window: { get: () => isOpen },
    descriptions: { read: async () => 'Owns the API.' },
    questions: { isWindowTrusted: () => true },
  });
  return { repo, cwd, refresh, ...notices };
}

it.each(['Rules\n', '', withBlock('Rules\n', 'Committed')])('leaves a tracked %j alone', async (text) => {
  const { cwd, refresh, offerToWrite } = await team({ text });
  await refresh();
  expect(read(cwd, 'AGENTS.md')).toBe(text);
  expect(offerToWrite).not.toHaveBeenCalled();
});

it('writes into a tracked file once the user, told that it is tracked, asks for it', async () => {
  const { cwd, refresh, offerToWrite } = await team({ inWorktree: false });
  await refresh();
  const [[, , isTracked, accept]] = offerToWrite.mock.calls;
  expect([isTracked, read(cwd, 'AGENTS.md')]).toEqual([true, 'Rules\n']);
  await accept();
  await refresh();
  expect(read(cwd, 'AGENTS.md')).toContain('Owns the API.');
});

it.each([true, false])('takes out a block written unasked, and its filter (open: %s)', async (isOpen) => {
  const { repo, cwd, refresh } = await team({ isOpen });
  await writeRoleBlock(cwd, 'Owns the API.');
  write(cwd, { 'AGENTS.md': `${read(cwd, 'AGENTS.md')}By hand\n` });
  await refresh();
  expect(read(cwd, 'AGENTS.md')).toBe('Rules\nBy hand\n');
  expect(read(repo, '.git', 'config')).not.toContain('includeIf');
});

it('keeps a block that was edited by hand, out of commits, until the user lets it go', async () => {
  const { cwd, refresh, blockWasEdited } = await team();
  await writeRoleBlock(cwd, 'Owns the API.');
  write(cwd, { 'AGENTS.md': read(cwd, 'AGENTS.md').replace('Owns', 'Loves') });
  await refresh();
  expect([read(cwd, 'AGENTS.md'), git(cwd, 'diff')]).toEqual([expect.stringContaining('Loves'), '']);
  await blockWasEdited.mock.calls[0].at(-1)();
  expect([read(cwd, 'AGENTS.md'), git(cwd, 'status', '--short')]).toEqual(['Rules\n', '']);
});
