import { join } from 'node:path';
import { expect, test } from 'vitest';
import { write } from '../worktrees/repository';
import {
  answering,
  escapingFirst,
  eventually,
  expectRefusals,
  lastToast,
  namesIn,
  openScene,
  openShop,
  openTabs,
  rowShows,
  tabOf,
} from './scene';

test('a renamed terminal has the name in its row and on its tab', async () => {
  const { window } = await openShop('logs');
  await escapingFirst(window, 'renameTerminal', {}, 'logs', 'server');
  await rowShows(window, 'server', { title: 'server' });
  await eventually(() => expect(openTabs(window)).toEqual(['server']));
});

test('an action on a terminal refuses one that is not there', async () => {
  const { window } = await openShop();
  const names = [
    'renameTerminal',
    'showTerminalPath',
    'setStartCommand',
    'moveTerminal',
    'removeTerminal',
    'activateTerminal',
    'focusTerminal',
    'assignClaudeSession',
    'assignRole',
    'reply',
    'continueAgent',
    'sleepAgent',
    'restartAgent',
    'mergeChanges',
  ];
  for (const name of names)
    await expectRefusals(
      window,
      [name, {}, 'There is no terminal yet.'],
      [name, { terminal: 'logs' }, 'There is no terminal "logs".'],
      [name, { workspace: 'blog', terminal: 'logs' }, 'There is no workspace "blog".'],
    );
});

test("a terminal's path can be copied or opened", async () => {
  const { home, window, ui } = await openShop('logs');
  await escapingFirst(window, 'showTerminalPath', {}, 'logs', 'Copy path');
  await answering(window, 'showTerminalPath', { terminal: 'logs' }, 'Open folder');
  expect([ui.clipboard, ui.opened]).toEqual([home.shop, [{ inNewWindow: home.shop }]]);
});

test('a start command is set and cleared', async () => {
  const { window } = await openShop('logs');
  await escapingFirst(window, 'setStartCommand', {}, 'logs', ' npm start ');
  await rowShows(window, 'logs', { startCommand: 'npm start' });
  await expectRefusals(window, ['setStartCommand', { terminal: 'logs', command: 'a\nb' }, 'one line']);
  await window.run('setStartCommand', { terminal: 'logs', command: '' });
  expect(window.terminal('logs').startCommand).toBeUndefined();
});

test("a start command takes an agent's place only once that has exited", async () => {
  const { window } = await openScene();
  const api = await window.startClaude('api');
  await expectRefusals(window, [
    'setStartCommand',
    { terminal: 'api', command: 'make' },
    'exit the agent in it first',
  ]);
  api.kill();
  tabOf(window, 'api').endCommand(0);
  await rowShows(window, 'api', { remedy: 'resume' });
  await window.run('setStartCommand', { terminal: 'api', command: 'make' });
  expect(window.terminal('api')).toMatchObject({ kind: 'plain', startCommand: 'make' });
});

test('a terminal that a program has opened joins a workspace, once', async () => {
  const { home, window, ui } = await openShop();
  await expectRefusals(
    window,
    ['addOpenTerminalToWorkspace', {}, 'No open terminal is outside a workspace.'],
    ['addOpenTerminalToWorkspace', { pid: process.pid }, 'No terminal of this window has the shell'],
  );
  const [, two] = ['one', 'two'].map((name) => window.tabs.open({ name, cwd: home.shop }, 'program'));
  // Each is offered by a toast, at a time of its own.
  await eventually(() => expect(ui.toasts).toHaveLength(2));
  await escapingFirst(window, 'addOpenTerminalToWorkspace', {}, 'two');
  await window.run('addOpenTerminalToWorkspace', { pid: two.shell.pid });
  expect(lastToast(window)).toBe('"two" is in "shop" already.');
  expect(window.workspace('shop').terminals).toMatchObject([{ name: 'two', cwd: home.shop }]);
});

test('a terminal moves within its workspace and to another, and stays open', async () => {
  const { window } = await openShop('a', 'b', 'c');
  await window.run('createWorkspace', { name: 'blog' });
  await window.run('moveTerminal', { terminals: [window.terminal('c').id], before: 'a' });
  expect(namesIn(window)).toEqual(['c', 'a', 'b']);
  await expectRefusals(window, [
    'moveTerminal',
    { terminal: 'a', to: 'wiki' },
    'There is no workspace "wiki".',
  ]);
  await escapingFirst(window, 'moveTerminal', {}, 'a', 'blog');
  expect([namesIn(window), namesIn(window, 'blog'), openTabs(window)]).toEqual([
    ['c', 'b'],
    ['a'],
    ['a', 'b', 'c'],
  ]);
});

test('a member that moves to a workspace without its role is told of', async () => {
  const { window } = await openShop();
  await window.run('createWorkspace', { name: 'blog' });
  await window.run('addRole', { name: 'tester', kind: 'worker' });
  await window.startClaude('api', { role: 'tester' });
  await window.run('moveTerminal', { terminal: 'api', to: 'blog' });
  expect(lastToast(window)).toBe('"api" moved without a role: "blog" has no free role of that name.');
});

test('an open terminal is removed with or without its tab', async () => {
  const { window } = await openShop('a', 'b');
  await escapingFirst(window, 'removeTerminal', {}, 'a', 'Remove only');
  await answering(window, 'removeTerminal', { terminal: 'b' }, 'Close and remove');
  expect([namesIn(window), openTabs(window)]).toEqual([[], ['a']]);
});

test('a closed terminal is removed without a question, and Undo brings it back', async () => {
  const { window, ui } = await openShop('logs');
  await answering(window, 'closeWorkspace', {}, 'Close Workspace');
  await window.run('removeTerminal', { terminal: 'logs' });
  expect(namesIn(window)).toEqual([]);
  await ui.press('Undo');
  expect(namesIn(window)).toEqual(['logs']);
});

test('an import holds back a start command that may have a secret, until the user takes it', async () => {
  const { home, window, ui } = await openScene();
  const terminals = [
    { id: 't1', name: 'logs', cwd: home.shop, kind: 'plain', startCommand: 'TOKEN=abc ./serve' },
  ];
  write(home.folder, {
    'good.json': JSON.stringify({ workspaces: [{ id: 'w1', name: 'blog', terminals }] }),
    'bad.json': '{',
  });
  await expectRefusals(
    window,
    ['importWorkspaces', { file: '~/none.json' }, `There is no file ${home.folder}/none.json.`],
    ['importWorkspaces', { file: '~/bad.json' }, 'JSON'],
  );
  await escapingFirst(window, 'importWorkspaces', {}, join(home.folder, 'good.json'));
  expect(lastToast(window)).toContain('Workspaces imported: 1.');
  expect(window.terminal('logs').startCommand).toBeUndefined();
  await ui.press('Remember');
  expect([window.terminal('logs').startCommand, openTabs(window)]).toEqual(['TOKEN=abc ./serve', []]);

  await window.run('importWorkspaces', { file: '~/good.json' });
  expect(lastToast(window)).toContain('Workspaces imported: 0.');
});
