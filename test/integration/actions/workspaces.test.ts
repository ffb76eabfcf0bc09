import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { read } from '../worktrees/repository';
import {
  answering,
  cardOf,
  escapingFirst,
  eventually,
  expectRefusals,
  lastToast,
  namesIn,
  openScene,
  openShop,
  openTabs,
  rowOf,
  startTalked,
} from './scene';

test("a new workspace is offered the folder's name, and the first becomes active", async () => {
  const { window, ui } = await openScene();
  await expectRefusals(window, ['renameWorkspace', {}, 'There is no workspace yet.']);
  await escapingFirst(window, 'createWorkspace', {}, 'shop');
  expect(ui.asked[0].detail).toBe('shop');
  await window.run('createWorkspace', { name: 'blog' });
  await eventually(() =>
    expect([cardOf(window).active, cardOf(window, 'blog').active]).toEqual([true, false]),
  );
});

test('a workspace is renamed, but to no name that is blank or taken', async () => {
  const { window } = await openShop();
  await window.run('createWorkspace', { name: 'blog' });
  await expectRefusals(
    window,
    ['createWorkspace', { name: 'SHOP' }, '"shop" already exists'],
    ['createWorkspace', { name: ' ' }, 'not blank'],
    ['renameWorkspace', { workspace: 'blog', name: 'Shop' }, '"shop" already exists'],
    ['renameWorkspace', { workspace: 'wiki', name: 'x' }, 'There is no workspace "wiki".'],
    ['deleteWorkspace', { workspace: 'wiki' }, 'There is no workspace "wiki".'],
  );
  await escapingFirst(window, 'renameWorkspace', {}, 'blog', 'news');
  await window.run('renameWorkspace', { name: 'Shop' });
  await eventually(() =>
    expect(window.dashboard.workspaces.map(({ name }) => name).sort()).toEqual(['Shop', 'news']),
  );
});

test('a deleted workspace leaves its terminals running, and Undo brings it back', async () => {
  const { window, ui } = await openShop('logs');
  await escapingFirst(window, 'deleteWorkspace', {}, 'shop', 'Delete');
  await eventually(() => expect(window.dashboard.workspaces).toEqual([]));
  expect([lastToast(window), openTabs(window)]).toEqual(['Deleted the workspace "shop".', ['logs']]);
  await ui.press('Undo');
  await eventually(() => expect(cardOf(window).active).toBe(true));
  expect(namesIn(window)).toEqual(['logs']);
});

test("a workspace's terminals open where its settings say", async () => {
  const { home, window } = await openShop();
  await escapingFirst(window, 'workspaceSettings', {}, 'shop', 'Terminal panel');
  await window.run('newPlainTerminal', { cwd: home.shop });
  expect(window.tabs.all()[0].spec).toMatchObject({ location: 'panel' });
  await window.run('workspaceSettings', { terminalLocation: 'global' });
  expect(window.workspace('shop').terminalLocation).toBeUndefined();
});

test("a workspace's info can be copied, and leads to its file", async () => {
  const { window, ui } = await openShop('logs');
  await escapingFirst(window, 'showWorkspaceInfo', {}, 'shop', 'Copy info');
  expect(ui.clipboard).toBe(`shop\n${ui.asked.at(-1).detail}`);
  await answering(window, 'showWorkspaceInfo', { workspace: 'shop' }, 'Open store file');
  expect(JSON.parse(read(ui.opened[0].file))).toMatchObject({ name: 'shop' });
});

async function openDamaged() {
  const { window, ui } = await openShop();
  const { id } = window.workspace('shop');
  await answering(window, 'showWorkspaceInfo', { workspace: id }, 'Open store file');
  writeFileSync(ui.opened[0].file, '{ "version": 1, "id');
  await eventually(() => expect(window.dashboard.notices).toMatchObject([{ recoverable: id }]));
  return { window, workspace: id };
}

test('a damaged workspace comes back as it last was', async () => {
  const { window, workspace } = await openDamaged();
  await window.run('recoverWorkspace', { workspace });
  await eventually(() =>
    expect(window.dashboard).toMatchObject({ notices: [], workspaces: [{ name: 'shop' }] }),
  );
});

test('a damaged workspace that is discarded cannot come back', async () => {
  const { window, workspace } = await openDamaged();
  await window.run('discardDamagedWorkspace', { workspace });
  await eventually(() => expect(window.dashboard).toMatchObject({ notices: [], workspaces: [] }));
  await expectRefusals(window, ['recoverWorkspace', { workspace }, 'No good version']);
});

test('no action changes a workspace that a newer release has saved', async () => {
  const { home, window } = await openShop('logs');
  await startTalked(window, 'api');
  await window.run('createWorkspace', { name: 'blog' });
  await window.app.store.flush();
  const file = join(window.places.dataFolder, 'workspaces', `${window.workspace('shop').id}.json`);
  const newer = JSON.stringify({ ...JSON.parse(read(file)), version: 2 });
  writeFileSync(file, newer);
  await eventually(() => expect(cardOf(window).readOnly).toBe(true));
  expect(rowOf(window, 'api').menu.conditions.editable).toBe(false);

  const cases = Object.entries({
    renameWorkspace: { name: 'store' },
    muteWorkspace: {},
    workspaceSettings: { terminalLocation: 'panel' },
    newPlainTerminal: { cwd: home.shop },
    newClaudeTerminal: { cwd: home.shop },
    renameTerminal: { terminal: 'logs', name: 'tail' },
    setStartCommand: { terminal: 'logs', command: 'make' },
    moveTerminal: { terminal: 'logs', to: 'blog' },
    addRole: { name: 'lead', kind: 'worker' },
  });
  for (const [name, argument] of cases)
    await expectRefusals(window, [name, { workspace: 'shop', ...argument }, 'newer AI Workspace']);
  for (const [name, argument, answer] of [
    ['removeTerminal', { terminal: 'logs' }, 'Close and remove'],
    ['sleepAgent', { terminal: 'api' }, 'Sleep'],
    ['deleteWorkspace', {}, 'Delete'],
  ]) {
    window.ui.willAnswer(answer);
    await expectRefusals(window, [name, { workspace: 'shop', ...argument }, 'newer AI Workspace']);
  }
  expect(read(file)).toBe(newer);
});
