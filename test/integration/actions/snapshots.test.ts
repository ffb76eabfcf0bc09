import { join } from 'node:path';
import { expect, test } from 'vitest';
import { read, write } from '../worktrees/repository';
import {
  answering,
  escapingFirst,
  eventually,
  expectEscape,
  expectRefusals,
  lastToast,
  namesIn,
  openScene,
  openShop,
  openTabs,
  runCli,
  startTalked,
  writeRecent,
} from './scene';
import { automaticSnapshotIn, lastAsked, openSaved } from './snapshotScene';

const first = ({ items }) => items[0].label;

test('there is nothing to save, delete or read on an empty machine', async () => {
  const { home, window } = await openScene();
  write(home.folder, { 'bad.json': '{' });
  await expectRefusals(
    window,
    ['takeSnapshot', {}, 'No session is live or recent, so nothing was saved.'],
    ['deleteSnapshot', {}, 'No snapshot has been taken by hand.'],
    ['restoreSnapshot', { file: '~/none.json' }, 'none.json'],
    ['snapshotToWorkspace', { file: '~/bad.json' }, 'bad.json'],
  );
});

test('a snapshot is taken, and stays until it is deleted', async () => {
  const { home, window } = await openScene();
  writeRecent(home, 'Fix the cart');
  await window.run('takeSnapshot');
  expect(lastToast(window)).toBe('Sessions saved: 1. The snapshot stays until you delete it.');
  await escapingFirst(window, 'deleteSnapshot', {}, first, 'Delete');
  await expectRefusals(window, ['deleteSnapshot', {}, 'No snapshot has been taken by hand.']);
});

test('an automatic snapshot cannot be deleted', async () => {
  const { window } = await openScene();
  await startTalked(window, 'api');
  await automaticSnapshotIn(window);
  await expectRefusals(window, ['deleteSnapshot', {}, 'No snapshot has been taken by hand.']);
});

test('a snapshot is saved where the user says', async () => {
  const { home, window, ids, file } = await openSaved();
  expect(lastToast(window)).toBe(`Sessions saved to ${file}: 2.`);
  await escapingFirst(window, 'saveSnapshotAs', {}, join(home.shop, 'copy.json'));
  for (const id of ids) expect(read(home.shop, 'copy.json')).toContain(id);
});

test('the chosen sessions of a snapshot are restored, once', async () => {
  const { window, ids, file } = await openSaved();
  await escapingFirst(window, 'restoreSnapshot', {}, ['Fix the cart']);
  expect((await window.claudeIn(namesIn(window)[0])).id).toBe(ids[0]);
  await window.run('restoreSnapshot', { file, sessions: [ids[0]] });
  expect(lastToast(window)).toContain('Not restored: "Fix the cart"');
  expect(openTabs(window)).toHaveLength(1);
});

test.each([
  ['Leave them out', false],
  ['Trust them', true],
])('flags that were added to a snapshot are asked about: %s', async (answer, isPassed) => {
  const { home, window, ids, file } = await openSaved();
  const snapshot = JSON.parse(read(file));
  for (const row of snapshot.groups.flatMap(({ sessions }) => sessions))
    row.flags = ['--dangerously-skip-permissions'];
  write(home.folder, { 'saved.json': JSON.stringify(snapshot) });
  await escapingFirst(window, 'restoreSnapshot', { file, sessions: [ids[0]] }, answer);
  const { args } = await window.claudeIn(namesIn(window)[0]);
  expect(args.includes('--dangerously-skip-permissions')).toBe(isPassed);
});

test("a snapshot's project becomes a workspace, without opening", async () => {
  const { window, ids, file } = await openSaved();
  await expectRefusals(window, [
    'snapshotToWorkspace',
    { file, project: 'wiki' },
    'The snapshot has no such project.',
  ]);
  await escapingFirst(window, 'snapshotToWorkspace', {}, 'Another file…', file, 'blog');
  expect(window.workspace('blog').terminals).toMatchObject([{ session: { id: ids[1] } }]);
  expect([lastToast(window), openTabs(window)]).toEqual(['Made the workspace "blog".', []]);
});

test('the command line has a window restore its sessions', async () => {
  const { home, window, file } = await openSaved();
  expect(await window.run('restoreHere', { items: [] })).toEqual([]);
  await expectRefusals(window, ['restoreHere', { items: [{ name: 'api' }] }, 'Wrong argument']);
  await runCli(home, 'restore', '--all', '--in', 'vscode', '--file', file);
  expect([namesIn(window), namesIn(window, 'blog')]).toEqual([['Fix the cart'], ['Write a post']]);
  expect(openTabs(window)).toHaveLength(2);
});

/** The editor has stopped, and taken the terminals `a` and `b` with it. */
async function openAfterStop() {
  const { home, window: before } = await openShop('a');
  await startTalked(before, 'b');
  // What is open goes on record before the automatic snapshot is written.
  await automaticSnapshotIn(before);
  await before.shutDown();
  await Promise.all(before.tabs.all().map((tab) => (tab.close(), tab.shell.ended)));
  const window = await home.openWindow();
  await eventually(() => expect(window.dashboard.recovery).toMatchObject({ count: 2 }));
  await eventually(() => expect(lastToast(window)).toContain('2 terminals were open'));
  return window;
}

async function expectNoOffer(window) {
  await eventually(() => expect(window.dashboard.recovery).toBeNull());
  for (const name of ['recoverAll', 'chooseRecovery'])
    await expectRefusals(window, [name, {}, 'Nothing is waiting to be restored.']);
}

test('all that was open comes back', async () => {
  const window = await openAfterStop();
  await window.run('recoverAll');
  expect(openTabs(window)).toEqual(['a', 'b']);
  await expectNoOffer(window);
});

test('some of what was open comes back, and the rest is no longer offered', async () => {
  const window = await openAfterStop();
  await escapingFirst(window, 'chooseRecovery', {}, ['b']);
  expect(openTabs(window)).toEqual(['b']);
  await expectNoOffer(window);
});

test('Choose says what each would do, and leaves the offer if nothing is ticked', async () => {
  const window = await openAfterStop();
  await answering(window, 'chooseRecovery', {}, []);
  expect(lastAsked(window).items).toMatchObject([
    { label: 'a', group: 'shop', description: 'shop', detail: 'Opens a shell.', picked: true },
    { label: 'b', group: 'shop', description: 'shop · Claude', detail: 'Resumes.', picked: true },
  ]);
  await expectEscape(window, 'chooseRecovery', {});
  await window.run('recoverAll');
  expect(openTabs(window)).toEqual(['a', 'b']);
});

test('one that cannot come back yet is not ticked, and stays on offer', async () => {
  const window = await openAfterStop();
  const { executableOf } = window.settings;
  window.settings.executableOf = () => '/nowhere/claude';
  await answering(window, 'chooseRecovery', {}, ['a']);
  expect(lastAsked(window).items[1]).toMatchObject({ label: 'b', picked: false, unavailable: true });
  window.settings.executableOf = executableOf;
  await window.run('recoverAll');
  expect(openTabs(window)).toEqual(['a', 'b']);
});

test('what is on offer is not cleared with the closed rows', async () => {
  const window = await openAfterStop();
  await window.run('newAgent', { task: '' });
  await window.run('clearClosed');
  expect(namesIn(window)).toEqual(['a', 'b', 'shop']);
  await window.run('dismissRecovery');
  await window.run('clearClosed');
  expect(namesIn(window)).toEqual(['shop']);
});

test('the offer is dismissed, and the terminals stay saved', async () => {
  const window = await openAfterStop();
  await window.run('dismissRecovery');
  await expectNoOffer(window);
  expect([openTabs(window), namesIn(window)]).toEqual([[], ['a', 'b']]);
});
