// Agents whose conversation only our plugin can tell.
import { spawn } from 'node:child_process';
import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { terminalAgents } from '../../../extension/agents';
import { reportsFolderIn } from '../../../extension/agents/reporting/protocol';
import { sortByNeed } from '../../../extension/attention/byNeed';
import { alertsFor } from '../../../extension/attention/planAlerts';
import { hasUntracedWriter } from '../../../extension/sessions/untracedRuns';
import { ScratchHome } from '../../support/app';
import { uuid } from '../../support/builders';
import { commandLineIn } from '../../support/cli';
import { until } from '../../support/until';
import { fileOf, reply, sessionText, user } from './piFiles';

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

/** A conversation whose last turn has just failed. */
function justWritten(home: ScratchHome): string {
  const [id, timestamp] = [uuid('a'), new Date().toISOString()];
  const entries = [user('one'), { ...reply('', { stopReason: 'error' }), timestamp }];
  const file = fileOf(join(home.folder, '.pi', 'agent'), id);
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, sessionText(id, entries, { cwd: home.shop }));
  writeFileSync(join(home.folder, 'bin', 'pi'), PI, { mode: 0o755 });
  return id;
}

test('what one that was started by hand may have raises no alert, and is resumed only if the user says so', async () => {
  const home = new ScratchHome();
  symlinkSync('/bin/sleep', join(home.shop, 'pi'));
  const byHand = spawn(join(home.shop, 'pi'), ['60'], { env: home.env });
  onTestFinished(() => void byHand.kill());
  const session = justWritten(home);
  const window = await home.openWindow();
  const state = await until('the session', () => window.app.agentStates.ofSession(session));
  expect([state.status, alertsFor(state, 0, Date.now())]).toEqual(['error', []]);
  expect(sortByNeed([state], Boolean, Boolean).needing).toEqual([]);
  await window.run('createWorkspace', { name: 'shop' });
  await window.run('addSessionToWorkspace', { session, workspace: 'shop' });

  window.ui.willAnswer(undefined);
  await window.click('activateWorkspace', { workspace: 'shop' });
  expect([window.stateOf('one').detail, window.tabs.all()]).toEqual([expect.stringContaining('by hand'), []]);

  window.ui.willAnswer('Resume it anyway');
  void window.click('retryRestore', { workspace: 'shop' });
  const tab = await until('the line', () => window.tabs.all().find(({ typed }) => typed.length > 0));
  expect(tab.typed[0]).toContain(`--session ${session}`);
  tab.endCommand(0);
});

test.each([
  ['it ran in that folder before the last write', {}, true],
  ['it is another program', { name: 'pip' }, false],
  ['it began later', { start: 9000 }, false],
  ['it is in another folder', { folder: '/other' }, false],
  ["it is another user's", { HOME: '/other' }, false],
  ['its session is known', { pid: 2 }, false],
])('a process may have a conversation that is quiet, or not: %s', async (_, fields, expected) => {
  const found = { pid: 1, name: 'pi', start: 0, folder: '/shop', HOME: '/home', ...fields };
  const processes = {
    all: async () => [found],
    environment: async () => found,
    workingFolder: async () => found.folder,
  };
  const running = [{ owner: { pid: 2 }, ancestors: [] }];
  const quiet = { cwd: '/shop', writtenAt: 1000, isInferred: false };
  const parts = { processes, platform: 'darwin', userHome: '/home' };
  expect(await hasUntracedWriter({ executable: 'pi' }, quiet, running, parts)).toBe(expected);
});

test('a dry run hides a key that is passed as a word of its own', async () => {
  const home = new ScratchHome();
  const flags = ['--model=m', '--api-key=secret'];
  const sessions = [{ agent: 'pi', sessionId: justWritten(home), projectPath: home.shop, flags }];
  const file = join(home.folder, 'snapshot.json');
  writeFileSync(file, JSON.stringify({ groups: [{ sessions }] }));
  const { run } = commandLineIn(home.shop, home.env);
  const { stdout } = await run('restore', '--file', file, '--dry-run', '--trust', '--in', 'tmux');
  expect(stdout).toMatch(/^tmux .* --api-key '…'/m);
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
