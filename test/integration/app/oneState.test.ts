import { expect, test } from 'vitest';
import { claude } from '../../support/transcripts';
import {
  answering,
  deleteAsClaudeWould,
  eventually,
  makeBusy,
  makeRepository,
  makeWait,
  openScene,
  openShop,
  openTabs,
  rowOf,
  rowShows,
  runCli,
  sessionRowOf,
  startTalked,
  tabOf,
  teamOf,
  writePast,
} from '../actions/scene';
import { commit } from '../worktrees/repository';

test('an agent has one status and one age in both lists, in both windows and in the command line', async () => {
  const { home, window } = await openScene();
  const other = await home.openWindow([]);
  const api = await startTalked(window, 'api');
  const changes = {
    working: () => api.register({ status: 'busy' }),
    waiting: () => api.register({ status: 'waiting', waitingFor: 'permission prompt' }),
    idle: () => api.register({ status: 'idle' }),
    // It is later than the registry's last change, so the two give different ages.
    error: () => api.write(claude.reply('API Error: 500', {}, { isApiErrorMessage: true })),
  };
  for (const [status, change] of Object.entries(changes)) {
    change();
    await rowShows(window, 'api', { status });
    await rowShows(other, 'api', { status });
    const [listed] = JSON.parse(await runCli(home, 'sessions', '--json'));
    expect(listed).toMatchObject({ id: api.id, status });
    const expected = { status, since: Date.parse(listed.since) };
    await eventually(() => {
      const rows = [window, other].flatMap((each) => [rowOf(each, 'api'), sessionRowOf(each, api.id)]);
      expect(rows).toMatchObject([expected, expected, expected, expected]);
    });
  }
});

test('an agent has the same menu in every list', async () => {
  const { window } = await openScene();
  const api = await startTalked(window, 'api');
  await rowShows(window, 'api', { menu: { conditions: { canReply: true, canSleep: true, unread: true } } });
  expect(sessionRowOf(window, api.id).menu).toEqual(rowOf(window, 'api').menu);

  await makeWait(window, 'api', api);
  const { menu } = rowOf(window, 'api');
  expect(menu.conditions).toMatchObject({ canReply: false, editable: true, live: true });
  expect([sessionRowOf(window, api.id).menu, window.dashboard.needs[0].menu]).toEqual([menu, menu]);
});

test('an agent at a trust dialog needs the user, in every window, until it has started', async () => {
  const { home, window } = await openScene();
  const other = await home.openWindow([]);
  const release = home.holdAgents();
  await window.run('createWorkspace', { name: 'shop' });
  await window.run('newClaudeTerminal', { cwd: '.', name: 'api' });
  tabOf(window, 'api').print('Do you trust the files in this folder?\r\nEnter to confirm · Esc to cancel');
  for (const { dashboard } of [window, other])
    await eventually(() =>
      expect(dashboard.needs).toMatchObject([{ name: 'api', detail: expect.stringContaining('trust') }]),
    );
  await eventually(() => expect(window.ui.inProgress).toEqual([]));
  await other.run('goToNextWaiting');
  expect([window.tabs.focused?.name, openTabs(other)]).toEqual(['api', []]);

  await release();
  for (const { dashboard } of [window, other]) await eventually(() => expect(dashboard.needs).toEqual([]));
});

const request = { type: 'api-request', querySource: 'repl_main_thread' };

test.each([
  ['an error on record', (api) => api.write({ type: 'system', subtype: 'api_error' })],
  ['a second request on record', (api) => api.write(request, request)],
  ['its screen alone', (_, tab) => tab.print('429 Too many requests · Retrying in 4s · attempt 2/10')],
])('an agent reads as retrying after a 429, by %s, until it answers', async (_, fail) => {
  const { home, window } = await openScene();
  const api = await window.startClaude('api');
  api.write(claude.user('Go', { origin: { kind: 'human' } }));
  await makeBusy(window, 'api', api);
  await rowShows(window, 'api', { unanswered: true });
  fail(api, tabOf(window, 'api'));
  await rowShows(window, 'api', { status: 'working', retrying: true });
  expect(sessionRowOf(window, api.id).retrying).toBe(true);
  await eventually(async () =>
    expect(JSON.parse(await runCli(home, 'sessions', '--json'))).toMatchObject([{ retrying: true }]),
  );

  api.write(claude.call('call', 'Bash', { command: 'make' }));
  await eventually(() => expect(rowOf(window, 'api').retrying).toBeFalsy());
});

test('an agent whose window was closed says so in both lists', async () => {
  const { home, window } = await openScene();
  const other = await home.openWindow([]);
  const api = await startTalked(window, 'api');
  await rowShows(other, 'api', { status: 'idle', hint: expect.stringContaining('in another window') });
  await window.shutDown();
  await rowShows(other, 'api', { hint: expect.stringContaining('its window is closed') });
  expect(sessionRowOf(other, api.id).where).toBe('its window is closed');
});

test("History's count follows a deletion, and its Undo", async () => {
  const { home, window, ui } = await openScene();
  writePast(home, 'Fix the cart');
  const api = await startTalked(window, 'api');
  await answering(window, 'closeWorkspace', {}, 'Close Workspace');
  await rowShows(window, 'api', { status: 'closed' });
  await deleteAsClaudeWould(window, api);
  window.sidebar.send({ type: 'showHistory', shown: true });
  const counts = (count) => eventually(() => expect(window.dashboard.history.count).toBe(count));
  await counts(2);
  await answering(window, 'deleteKeptConversation', { session: api.id }, 'Delete');
  await counts(1);
  await ui.press('Undo');
  await counts(2);
});

test('the Teams tab follows its own merge', async () => {
  const { home, window, ui } = await openShop();
  makeRepository(home);
  await window.run('addRole', { name: 'builder', kind: 'worker' });
  await window.startClaude('api', { role: 'builder', worktree: 'cart' });
  const { id: terminal, cwd } = window.terminal('api');
  commit(cwd, { 'cart.ts': 'cart' });
  window.sidebar.send({ type: 'showTeams', shown: true });
  await eventually(() => expect(teamOf(window).members[0].work).toMatchObject({ ahead: 1, files: 1 }));
  ui.willAnswer('Merge');
  window.sidebar.send({ type: 'command', command: 'mergeChanges', target: { terminal } });
  await eventually(() => expect(teamOf(window).members[0].work).toMatchObject({ ahead: 0, files: 0 }));
});

test('a context alert fires again after a compaction', async () => {
  const { window, ui } = await openScene();
  window.settings.wantsAlert = (kind) => kind === 'contextFull';
  const api = await window.startClaude('api');
  await api.runHook('Stop', { context_window: { context_window_size: 1000 } });
  const uses = async (used) => {
    api.write(claude.user('Go on'), claude.reply('Done.', { usage: { input_tokens: used } }));
    await eventually(() => expect(sessionRowOf(window, api.id).context.used).toBe(used));
  };
  const alerts = () => ui.toasts.map(({ message }) => /used (\d+)% of its context/.exec(message)?.[1]);
  await uses(850);
  await eventually(() => expect(alerts()).toEqual(['85']));
  await uses(100);
  await uses(900);
  await eventually(() => expect(alerts()).toEqual(['85', '90']));
});
