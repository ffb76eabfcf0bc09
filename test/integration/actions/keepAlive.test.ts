import { expect, test } from 'vitest';
import type { AppWindow, ScratchHome } from '../../support/app';
import { killTrees } from '../../support/machine/processes';
import { claude } from '../../support/transcripts';
import { until } from '../../support/until';
import {
  answering,
  escapingFirst,
  eventually,
  lastToast,
  makeBusy,
  makeRepository,
  openScene,
  openTabs,
  rowOf,
  rowShows,
  sessionRowOf,
  startTalked,
  successorOf,
  tabOf,
} from './scene';

const keeping = ({ settings, tabs }) => {
  settings.keepsAlive = () => true;
  tabs.haveTtys = true;
};
const NO_TAB = { hint: 'no tab', menu: { conditions: { unseen: true } } };

const untilShown = (home: ScratchHome, window: AppWindow, name: string) =>
  until(`a client in the tab of ${name}`, async () => {
    const holder = (await home.held.holders()).find(
      ({ terminalId }) => terminalId === window.terminal(name).id,
    );
    const below = await window.processes.descendants(tabOf(window, name)?.shell.pid ?? 0);
    return below.includes(holder?.clientPid) && window.stateOf(name).unseenIn === undefined && holder;
  });

/** With the held Claude `api`. */
async function openHeld() {
  const scene = await openScene(keeping);
  return { ...scene, api: await startTalked(scene.window, 'api') };
}

/** The editor goes with all its tabs, and tells of none. */
async function quit(window: AppWindow) {
  await window.shutDown();
  await killTrees(window.tabs.all().map(({ shell }) => shell.pid));
}

/** In a window of another folder, which gives it no tab. */
async function openUnseen() {
  const { home, window: first, api } = await openHeld();
  await quit(first);
  const window = await home.openWindow([], keeping);
  await rowShows(window, 'api', { ...NO_TAB, status: 'idle' });
  return { home, window, api };
}

const noneLeft = (home: ScratchHome) =>
  until('the holders to end', async () => (await home.held.holders()).length === 0);

test('after a quit the same process is back in a tab, with no offer, and the user is told what it did', async () => {
  const { home, window: first, api } = await openHeld();
  await quit(first);
  api.write(claude.user('Go on'), claude.reply('All done.'));
  api.register({ status: 'idle' });
  const window = await home.openWindow([home.shop], keeping);
  await untilShown(home, window, 'api');
  expect((await window.claudeIn('api')).pid).toBe(api.pid);
  expect(window.dashboard).toMatchObject({ recovery: null, workspaces: [{ active: true }] });
  expect(window.ui.toasts.map(({ message }) => message)).toContain(
    'Agents have worked on without the editor. Finished: "api".',
  );

  tabOf(window, 'api').close();
  await noneLeft(home);
});

test('an agent without a tab takes messages, and two windows that attach at once give it one tab', async () => {
  const { home, window, api } = await openUnseen();
  const other = await home.openWindow([home.folder], keeping);
  await rowShows(other, 'api', NO_TAB);
  await other.run('reply', { terminal: 'api', text: 'Add tests' });
  expect(await api.takeMessage()).toContain('Add tests');

  await Promise.all([
    other.click('attachAgent', { terminal: 'api' }),
    window.click('activateWorkspace', { workspace: 'shop' }),
  ]);
  await eventually(() => expect([...openTabs(window), ...openTabs(other)]).toEqual(['api']));
  await untilShown(home, openTabs(window).length > 0 ? window : other, 'api');
  expect((await window.claudeIn('api')).pid).toBe(api.pid);
});

test('a tab whose shell fails before it shows the agent leaves the agent running', async () => {
  const { home, window, api } = await openUnseen();
  window.tabs.whenReady = async (tab) => tab.close();
  await window.click('attachAgent', { terminal: 'api' });
  await rowShows(window, 'api', { ...NO_TAB, status: 'idle' });
  expect([(await window.claudeIn('api')).pid, (await home.held.holders())[0].stopping]).toEqual([
    api.pid,
    false,
  ]);
});

test("a window of another folder checks a held team's work as the team's own window did", async () => {
  const { home, window: first } = await openScene((ports) => {
    keeping(ports);
    ports.settings.checkFor = () => ({ command: 'npm test', seconds: 60 });
  });
  makeRepository(home);
  await first.run('createWorkspace', { name: 'shop' });
  await first.run('addRole', { name: 'lead', kind: 'orchestrator' });
  await first.run('addRole', { name: 'builder', kind: 'worker' });
  const lead = await first.startClaude('lead', { role: 'lead' });
  const api = await startTalked(first, 'api', { role: 'builder' });
  await quit(first);
  const window = await home.openWindow([], keeping);
  await rowShows(window, 'api', NO_TAB);
  const { dispatch_id } = await lead.callTool('dispatch', { agent: 'api', task: 'Build' });
  api.write(claude.user(await api.takeMessage()));
  await api.callTool('report_done', { dispatch_id, outcome: 'succeeded', summary: 'Built', files: [] });
  expect((await lead.callTool('wait')).dispatches).toMatchObject([{ check: { command: 'npm test' } }]);
});

test('Stop asks in mid-turn, and the conversation then opens again', async () => {
  const { home, window, api } = await openUnseen();
  await makeBusy(window, 'api', api);
  await escapingFirst(window, 'stopAgent', { session: api.id }, 'Stop');
  await rowShows(window, 'api', { status: 'closed' });
  await window.run('stopAgent', { terminal: 'api' });
  expect(await home.held.holders()).toEqual([]);
  await window.run('activateTerminal', { terminal: 'api' });
  expect((await successorOf(window, 'api', api)).args).toContain('--resume');
});

test('closing a workspace stops an agent that another window keeps without a tab', async () => {
  const { home } = await openUnseen();
  const other = await home.openWindow([home.folder], keeping);
  await rowShows(other, 'api', NO_TAB);
  await answering(other, 'closeWorkspace', { workspace: 'shop' }, 'Close Workspace');
  expect(await home.held.holders()).toEqual([]);
});

test('one whose workspace is deleted stays listed, and can be attached', async () => {
  const { window, api } = await openUnseen();
  await answering(window, 'deleteWorkspace', { workspace: 'shop' }, 'Delete');
  await eventually(() =>
    expect(sessionRowOf(window, api.id)).toMatchObject({
      where: 'no tab',
      menu: { conditions: { saved: false } },
    }),
  );
  await window.run('attachAgent', { session: api.id });
  await eventually(() => expect(sessionRowOf(window, api.id)).toMatchObject({ where: undefined }));
  expect(openTabs(window)).toHaveLength(1);
});

test('a killed holder is an error on its row, and Retry resumes the conversation', async () => {
  const { home, window, api } = await openUnseen();
  process.kill((await home.held.holders())[0].process.pid, 'SIGKILL');
  await rowShows(window, 'api', {
    status: 'error',
    remedy: 'retry',
    detail: expect.stringContaining('was killed'),
  });
  await window.run('activateTerminal', { terminal: 'api' });
  expect((await successorOf(window, 'api', api)).id).toBe(api.id);
});

test('Restart gives a held agent a new holder, and never runs it twice', async () => {
  const { home, window, api } = await openHeld();
  const before = await untilShown(home, window, 'api');
  await window.run('restartAgent', { terminal: 'api' });
  expect((await successorOf(window, 'api', api)).id).toBe(api.id);
  expect((await home.held.holders()).map(({ id }) => id === before.id)).toEqual([false]);
  expect(await window.processes.find(api.pid)).toBeUndefined();
});

test("a workspace's switch outranks the setting, also for an agent that runs already", async () => {
  const { home, window: first } = await openHeld();
  await escapingFirst(first, 'workspaceSettings', { workspace: 'shop' }, 'Agents stop');
  expect(first.workspace('shop')).toMatchObject({ keepAlive: false });
  await startTalked(first, 'web');
  expect(await home.held.holders()).toHaveLength(1);
  await quit(first);
  await noneLeft(home);
  const window = await home.openWindow([home.shop], keeping);
  await eventually(() => expect(window.dashboard.recovery).toMatchObject({ count: 2 }));
});

test('where no holder can run, an agent starts plainly and says so', async () => {
  const { home, window } = await openScene(({ settings }) => (settings.keepsAlive = () => true));
  await startTalked(window, 'api');
  await rowShows(window, 'api', { hint: 'not kept alive' });
  expect(await home.held.holders()).toEqual([]);
  await window.run('workspaceSettings', { keepAlive: false });
  await eventually(() => expect(rowOf(window, 'api').hint).toBeUndefined());
});

test('nothing of Restricted Mode is held', async () => {
  const { home, window } = await openScene((ports) => (keeping(ports), (ports.editor.trusted = false)));
  await startTalked(window, 'api');
  expect([await home.held.holders(), lastToast(window)]).toEqual([[], undefined]);
});
