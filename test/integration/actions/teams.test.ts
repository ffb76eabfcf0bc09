import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { commit, git, read, write } from '../worktrees/repository';
import {
  answering,
  escapingFirst,
  eventually,
  expectRefusals,
  lastToast,
  makeBusy,
  makeRepository,
  namesIn,
  openScene,
  openShop,
  openTeam,
  rowShows,
  startOutside,
  startTalked,
  successorOf,
  teamOf,
} from './scene';

test('a role is added, and its description opens', async () => {
  const { window, ui } = await openScene();
  await escapingFirst(window, 'addRole', {}, 'shop', 'tester', 'Worker');
  await window.run('addRole', { name: 'lead', kind: ' Orchestrator', description: 'Plans.' });
  expect(window.workspace('shop').roles).toMatchObject([
    { name: 'tester', kind: 'worker' },
    { name: 'lead', kind: 'orchestrator' },
  ]);
  expect(read(ui.opened.at(-1).file)).toContain('Plans.');
  await escapingFirst(window, 'editRole', {}, 'tester');
  expect(ui.opened.at(-1)).toEqual(ui.opened[0]);
  await expectRefusals(
    window,
    ['addRole', { name: 'Tester', kind: 'worker' }, 'tester'],
    ['addRole', { name: 'boss', kind: 'king' }, 'Wrong argument'],
    ['editRole', { role: 'boss' }, 'boss'],
    ['manageRoles', { role: 'boss' }, 'boss'],
  );
});

test('a role is made, edited, renamed and deleted from one list', async () => {
  const { window, ui } = await openShop();
  await escapingFirst(window, 'manageRoles', {}, 'New role…', 'tester', 'Worker');
  await window.startClaude('api', { role: 'tester' });
  await escapingFirst(window, 'manageRoles', {}, 'tester', 'Edit description');
  expect(ui.opened).toEqual([ui.opened[0], ui.opened[0]]);
  await escapingFirst(window, 'manageRoles', {}, 'tester', 'Rename…', 'checker');
  await rowShows(window, 'api', { role: 'checker' });
  await escapingFirst(window, 'manageRoles', { role: 'checker' }, 'Delete…', 'Delete');
  expect([window.terminal('api').roleId, existsSync(ui.opened[0].file)]).toEqual([undefined, false]);
});

test('a role is given to an agent and taken away, and a team has one orchestrator', async () => {
  const { window } = await openShop('logs');
  await window.startClaude('api');
  await window.startClaude('web');
  await escapingFirst(window, 'assignRole', {}, 'api', 'New role…', 'lead', 'Orchestrator');
  await rowShows(window, 'api', { role: 'lead' });
  await expectRefusals(
    window,
    ['assignRole', { terminal: 'logs' }, '"logs" runs no agent, so it cannot have a role.'],
    ['assignRole', { terminal: 'web', role: 'boss' }, 'boss'],
    ['assignRole', { terminal: 'web', role: 'lead' }, 'orchestrator'],
    ['newClaudeTerminal', { cwd: '.', role: 'lead' }, 'orchestrator'],
  );
  await answering(window, 'assignRole', { terminal: 'api' }, 'No role');
  expect(window.terminal('api').roleId).toBeUndefined();
});

test('a new team starts with an orchestrator, whose proposal opens for review', async () => {
  const { home, window } = await openScene();
  await escapingFirst(window, 'createTeam', {}, 'shop', 'Build the cart', 'Claude', home.shop);
  expect(window.ui.asked.map(({ title }) => title)).toEqual(
    expect.arrayContaining([
      'What should the team of "shop" do?',
      'The team of "shop" needs an orchestrator. Which agent should it be?',
    ]),
  );
  const lead = await window.claudeIn('lead');
  expect(await lead.takeMessage()).toMatch(/propose_team[^]*Build the cart/);
  await expectRefusals(window, ['reviewTeam', {}, 'No team is waiting for review.']);

  await lead.callTool('propose_team', { members: [{ name: 'api', description: 'The API.' }] });
  await eventually(() => expect(window.frames.tabs).toHaveLength(1));
  window.frames.tabs[0].close();
  await window.run('reviewTeam');
  // With a proposal waiting, it asks nothing.
  await window.run('createTeam');
  expect(window.frames.tabs[1]).toMatchObject({ page: 'review', title: 'Team for shop', revealed: 1 });
});

test('the review of a team names a member whose agent is not installed', async () => {
  const { home, window } = await openShop();
  makeRepository(home);
  rmSync(join(home.folder, 'bin', 'codex'));
  await window.run('addRole', { name: 'lead', kind: 'orchestrator' });
  const lead = await window.startClaude('lead', { role: 'lead' });
  const members = ['claude', 'codex'].map((agent) => ({ name: agent, agent, description: 'Builds.' }));
  await lead.callTool('propose_team', { members });

  await eventually(() => expect(window.frames.tabs).toHaveLength(1));
  const [page] = window.frames.tabs;
  page.send({ type: 'ready' });
  const problems = () => page.state.review.members.map(({ problem }) => problem);
  await eventually(() => expect(problems()).toEqual([undefined, 'Codex is not installed.']));
});

test.each([
  ['closed', 'closeWorkspace', {}, 'Close Workspace'],
  ['asleep', 'sleepAgent', { terminal: 'lead' }, 'Sleep'],
])('an orchestrator that is %s is opened, once, for a new team', async (_, action, argument, answer) => {
  const { window } = await openShop();
  await window.run('addRole', { name: 'lead', kind: 'orchestrator' });
  const before = await startTalked(window, 'lead', { role: 'lead' });
  await answering(window, action, argument, answer);
  await window.run('createTeam', { workspace: 'shop', goal: '' });
  expect(await (await successorOf(window, 'lead', before)).takeMessage()).toContain(
    'the work in this conversation',
  );
  expect(window.tabs.ever).toHaveLength(2);
});

test('a request for a team names its workspace', async () => {
  const { window } = await openTeam();
  await window.run('createTeam', { goal: '' });
  expect(lastToast(window)).toContain('"lead" in "shop" gets the request');
});

test('a request for a team says so if the orchestrator runs outside the editor', async () => {
  const { home, window, ui } = await openShop();
  await window.run('addRole', { name: 'lead', kind: 'orchestrator' });
  const { id } = await startTalked(window, 'lead', { role: 'lead' });
  await answering(window, 'closeWorkspace', {}, 'Close Workspace');
  await rowShows(window, 'lead', { status: 'closed' });
  await startOutside(home, window, id);
  const earlier = ui.toasts.length;
  await window.run('createTeam', { workspace: 'shop', goal: '' });
  await eventually(() => expect(ui.inProgress).toEqual([]));
  expect(ui.toasts.slice(earlier).map(({ message }) => message)).toEqual([
    '"lead" runs outside the editor. The request waits until it is open in a window.',
  ]);
});

test('a dispatch is cancelled, and the audit log has it', async () => {
  const { window, ui, lead, api } = await openTeam();
  await expectRefusals(
    window,
    ['cancelDispatch', {}, '"shop" has no open dispatch.'],
    ['cancelDispatch', { dispatch: 'none' }, '"shop" has no dispatch none.'],
  );
  await makeBusy(window, 'api', api);
  await lead.callTool('dispatch', { agent: 'api', task: 'Build the cart' });
  await escapingFirst(window, 'cancelDispatch', {}, 'api');
  await eventually(() =>
    expect(teamOf(window).dispatches).toMatchObject([
      { state: 'cancelled', detail: 'The user cancelled it.' },
    ]),
  );
  await window.run('showAuditLog');
  expect(read(ui.opened.at(-1).auditLog)).toMatch(/Build the cart[^]*The user cancelled it/);
});

test('with several teams, the user picks whose audit log opens, even if it is empty', async () => {
  const { window, ui } = await openShop();
  await window.run('createWorkspace', { name: 'blog' });
  for (const workspace of ['shop', 'blog'])
    await window.run('addRole', { workspace, name: 'tester', kind: 'worker' });
  await escapingFirst(window, 'showAuditLog', {}, 'blog');
  expect(read(ui.opened.at(-1).auditLog)).toBe('');
});

async function openWorktree() {
  const scene = await openShop('logs');
  makeRepository(scene.home);
  await scene.window.startClaude('api', { worktree: 'cart' });
  return { ...scene, worktree: scene.window.terminal('api').cwd };
}

test("an agent's changes are shown and merged", async () => {
  const { home, window, ui, worktree } = await openWorktree();
  await window.run('showChanges', { terminal: 'api' });
  expect(lastToast(window)).toBe('"api" has nothing that main lacks.');
  commit(worktree, { 'cart.ts': 'cart' });
  write(worktree, { 'notes.md': 'notes' });
  await window.run('showChanges', { terminal: 'api' });
  expect(ui.opened).toMatchObject([{ title: 'api against main', diff: [{}, {}] }]);
  await escapingFirst(window, 'mergeChanges', {}, 'api', 'Merge');
  expect(ui.asked.at(-1).detail).toContain('left out: notes.md');
  expect(lastToast(window)).toMatch(/^Merged .*cart into main\.$/);
  expect(read(home.shop, 'cart.ts')).toBe('cart');
});

test('nothing is merged with a conflict, without an agent or in Restricted Mode', async () => {
  const { home, window, worktree } = await openWorktree();
  commit(worktree, { 'README.md': 'Theirs\n' });
  commit(home.shop, { 'README.md': 'Ours\n' });
  await expectRefusals(
    window,
    ['mergeChanges', { terminal: 'api' }, 'README.md'],
    ['mergeChanges', { terminal: 'logs' }, '"logs" runs no agent.'],
    ['showChanges', { terminal: 'logs' }, '"logs" runs no agent.'],
  );
  window.editor.trusted = false;
  for (const name of ['mergeChanges', 'cleanWorktrees'])
    await expectRefusals(window, [name, {}, 'Restricted Mode']);
  await expectRefusals(window, ['showChanges', { terminal: 'api' }, 'Restricted Mode']);
  expect(git(home.shop, 'status', '--porcelain')).toBe('');
});

test('a worktree is removed with its terminal, but not while it has unsaved work', async () => {
  const { window, worktree } = await openWorktree();
  await answering(window, 'closeWorkspace', {}, 'Close Workspace');
  await rowShows(window, 'api', { status: 'closed' });
  write(worktree, { 'cart.ts': 'cart' });
  await answering(window, 'cleanWorktrees', {}, ['cart']);
  expect(lastToast(window)).toContain(`${worktree} was not removed.`);
  expect(existsSync(join(worktree, 'cart.ts'))).toBe(true);

  commit(worktree);
  await escapingFirst(window, 'cleanWorktrees', {}, ['cart'], 'Remove');
  expect([existsSync(worktree), namesIn(window)]).toEqual([false, ['logs']]);
  await window.run('cleanWorktrees');
  expect(lastToast(window)).toBe('There is no worktree to clean.');
});

test('more ignored files than a dialog can hold are listed before they go', async () => {
  const { home, window, ui } = await openShop();
  makeRepository(home);
  commit(home.shop, { '.gitignore': '*.log\n' });
  await window.startClaude('api', { worktree: 'cart' });
  const worktree = window.terminal('api').cwd;
  await answering(window, 'closeWorkspace', {}, 'Close Workspace');
  await rowShows(window, 'api', { status: 'closed' });
  write(worktree, Object.fromEntries(Array.from({ length: 31 }, (_, n) => [`${n}.log`, ''])));
  await escapingFirst(window, 'cleanWorktrees', {}, ['cart'], '0.log', 'Remove');
  expect([ui.asked.at(-2).items.length, existsSync(worktree)]).toEqual([31, false]);
});
