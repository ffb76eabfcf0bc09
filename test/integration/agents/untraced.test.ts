// Agents whose conversation only our plugin can tell.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { terminalAgents } from '../../../extension/agents';
import { reportsFolderIn } from '../../../extension/agents/reporting/protocol';
import { ScratchHome } from '../../support/app';
import { until } from '../../support/until';

const PI = `#!/bin/sh
case "$*" in --help) echo '--extension --session-id --name' ;; esac
`;

test('started by hand in its own terminal, it leaves no earlier conversation to be restored', async () => {
  const home = new ScratchHome();
  writeFileSync(join(home.folder, 'bin', 'pi'), PI, { mode: 0o755 });
  const window = await home.openWindow();
  await window.run('createWorkspace', { name: 'shop' });
  await window.run('newPiTerminal', { workspace: 'shop', cwd: home.shop, name: 'api' });
  const tab = await until('the line', () => window.tabs.all().find(({ typed }) => typed.length > 0));
  tab.endCommand(0);

  for (const line of ['pi --version', 'pip list', tab.typed[0]]) {
    tab.type(line);
    tab.endCommand(0);
  }
  await window.app.store.flush();
  expect(window.terminal('api').session).toBeDefined();

  tab.type('pi -c');
  await until('the session to be dropped', () => window.terminal('api').session === undefined);
  await until('its row', () => window.stateOf('api').hint === 'conversation not identified');
  expect(window.stateOf('api').remedy).toBeUndefined();
  tab.endCommand(0);
  await until('its end', () => window.stateOf('api').hint === 'Pi exited');
});

test('one that has never been used has nothing to watch and no button', async () => {
  const home = new ScratchHome();
  const further = terminalAgents.filter(({ extras }) => extras?.reports);
  expect(further.length).toBeGreaterThan(0);
  for (const agent of further) {
    const folder = join(home.folder, agent.defaultHomeName);
    const reportsFolder = reportsFolderIn(home.folder, agent.id);
    const nothing = { sessions: [], watch: [] };
    expect(await agent.openHome(folder, { reportsFolder }).scan()).toEqual(nothing);
    expect(await agent.openArchive(folder).scanLive(Date.now(), undefined)).toEqual(nothing);
  }

  const window = await home.openWindow();
  await window.run('createWorkspace', { name: 'shop' });
  window.ui.willAnswer(undefined);
  await window.run('newTerminal', { workspace: 'shop' });
  expect(window.ui.asked.at(-1).items.map(({ label }) => label)).toEqual([
    'Claude',
    'Codex',
    'Plain terminal',
  ]);
});
