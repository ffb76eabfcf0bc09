import { expect, it } from 'vitest';
import { AgentsFiles } from '../../../extension/launch/roles/agentsFiles';
import { Emitter } from '../../../extension/system/events';
import { writeRoleBlock } from '../../../extension/worktrees/agentsFile';
import { ensureWorktree } from '../../../extension/worktrees/create';
import { withBlock } from '../../../extension/worktrees/roleBlock';
import { agentTerminal, workspace } from '../../support/builders';
import { fakePorts } from '../../support/fakes/ports';
import { git, read, scratchRepository, write } from './repository';

async function team({ text = 'Rules\n', inWorktree = true, isOpen = true } = {}) {
  const { root, repo } = scratchRepository({ 'AGENTS.md': text });
  const cwd = inWorktree ? await ensureWorktree(repo, 'api') : repo;
  const roles = [{ id: 'hand', name: 'hand', kind: 'worker' }];
  const onDidChange = new Emitter().event;
  const store = {
    onDidChange,
    workspaces: [workspace('shop', [agentTerminal('api', { cwd, roleId: 'hand' })], { roles })],
    isReadOnly: () => false,
    update: async (_, edit) => void (store.workspaces = store.workspaces.map(edit)),
  };
  const { ui, editor } = fakePorts({});
  const { refresh } = new AgentsFiles({
    ...{ dataFolder: root, store, editor, ui, reportError: expect.unreachable },
    window: { get: () => isOpen },
    descriptions: { onDidChange, read: async () => 'Owns the API.' },
  });
  return { repo, cwd, refresh, ui };
}

it.each(['Rules\n', '', withBlock('Rules\n', 'Committed')])('leaves a tracked %j alone', async (text) => {
  const { cwd, refresh, ui } = await team({ text });
  await refresh();
  expect(read(cwd, 'AGENTS.md')).toBe(text);
  expect(ui.toasts).toEqual([]);
});

it('writes into a tracked file once the user, told that it is tracked, asks for it', async () => {
  const { cwd, refresh, ui } = await team({ inWorktree: false });
  await refresh();
  expect(ui.toasts).toMatchObject([{ message: expect.stringContaining('The file is tracked') }]);
  expect(read(cwd, 'AGENTS.md')).toBe('Rules\n');
  await ui.press('Write');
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
  const { cwd, refresh, ui } = await team();
  await writeRoleBlock(cwd, 'Owns the API.');
  write(cwd, { 'AGENTS.md': read(cwd, 'AGENTS.md').replace('Owns', 'Loves') });
  await refresh();
  expect([read(cwd, 'AGENTS.md'), git(cwd, 'diff')]).toEqual([expect.stringContaining('Loves'), '']);
  await ui.press('Remove block');
  expect([read(cwd, 'AGENTS.md'), git(cwd, 'status', '--short')]).toEqual(['Rules\n', '']);
});
