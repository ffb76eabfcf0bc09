import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { terminalAgents } from '../../../extension/agents';
import { newSessionCommandOf } from '../../../extension/launch/newTerminalActions';
import { until } from '../../support/until';
import { eventually, openScene, startTalked } from './scene';

test('every action is run by a test of this folder', async () => {
  const { window } = await openScene();
  const sources = readdirSync(import.meta.dirname)
    .filter((name) => name.endsWith('.test.ts') && name !== 'table.test.ts')
    .map((name) => readFileSync(join(import.meta.dirname, name), 'utf8'))
    .join('\n');
  // A refusal alone does not count. One test below runs each agent's own command.
  const calls = sources.matchAll(/(?:\.run\(|\.click\(|(?:answering|escapingFirst)\(\s*\w+,)\s*'(\w+)'/g);
  const tested = new Set([...[...calls].map(([, name]) => name), ...terminalAgents.map(newSessionCommandOf)]);
  expect([...(await window.app.actions.all()).keys()].filter((name) => !tested.has(name))).toEqual([]);
});

test("each agent's own command starts that agent", async () => {
  const { home, window } = await openScene();
  await window.run('createWorkspace', { name: 'shop' });
  for (const agent of terminalAgents) {
    writeFileSync(join(home.folder, 'bin', agent.id), '#!/bin/sh\n', { mode: 0o755 });
    await window.run(newSessionCommandOf(agent), { cwd: home.shop, name: agent.id });
    const { typed } = await until('its line', () =>
      window.tabs.all().find(({ name, typed }) => name === agent.id && typed[0]),
    );
    expect(typed).toEqual([expect.stringContaining(join(home.folder, 'bin', agent.id))]);
  }
});

test('every action refuses an argument that it does not know', async () => {
  const { window } = await openScene();
  for (const name of (await window.app.actions.all()).keys())
    await expect(window.run(name, { colour: 'red' })).rejects.toThrow(
      `Wrong argument for aiWorkspace.${name}.`,
    );
});

test('only the actions of other windows and of the command line can be asked for from outside', async () => {
  const { actions } = (await openScene()).window.app;
  const allowed = [...(await actions.all())].flatMap(([name, { viaSocket }]) => (viaSocket ? name : []));
  expect(allowed.sort()).toEqual([
    'answerNeed',
    'awaitTurn',
    'closeHere',
    'listNeeds',
    'openWorkspace',
    'restoreHere',
    'sendMessage',
    'showHere',
    'startAgent',
    'stopTerminal',
  ]);
  await expect(actions.runForSocket('createWorkspace', { name: 'shop' })).rejects.toThrow(
    'from outside its window',
  );
});

test('a click takes only the ids that its action knows, and shows a refusal as a toast', async () => {
  const { window, ui } = await openScene();
  await window.click('muteWorkspace', { workspace: 'gone', terminal: 'other' });
  expect(ui.toasts).toMatchObject([
    { level: 'error', message: 'AI Workspace: There is no workspace "gone".' },
  ]);
});

test('a double click asks once', async () => {
  const { window, ui } = await openScene();
  ui.willAnswer('shop');
  await Promise.all([window.click('createWorkspace'), window.click('createWorkspace')]);
  expect([ui.asked.length, ui.toasts]).toEqual([1, []]);
});

test('the palette lists a command only once there is something for it to act on', async () => {
  const { window } = await openScene();
  const { actions, palette } = window.app;
  const all = await actions.all();
  const listed = () => {
    const { situation } = palette;
    return [...all].flatMap(([name, { title, inPalette }]) =>
      title && (inPalette === undefined || situation[inPalette]) ? name : [],
    );
  };
  await eventually(() => expect(listed()).toContain('newCodexTerminal'));
  const atFirst = listed();
  expect(atFirst.length).toBeLessThanOrEqual(20);

  await startTalked(window, 'api');
  await eventually(() =>
    expect(
      listed()
        .filter((name) => !atFirst.includes(name))
        .sort(),
    ).toEqual([
      ...[
        'activateWorkspace',
        'addRole',
        'cleanWorktrees',
        'closeWorkspace',
        'createTeam',
        'deleteWorkspace',
      ],
      ...[
        'goToNextWaiting',
        'manageHosts',
        'markRead',
        'muteWorkspace',
        'renameTerminal',
        'renameWorkspace',
        'reply',
        'showUsage',
        'sleepAgent',
      ],
    ]),
  );
  await window.run('muteWorkspace');
  await window.run('initThreads', { path: '.' });
  await eventually(() => expect(listed()).toEqual(expect.arrayContaining(['unmuteWorkspace', 'openThread'])));
  expect(listed()).not.toContain('muteWorkspace');
});
