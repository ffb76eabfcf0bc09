import { expect, it, vi } from 'vitest';
import { DaemonClients } from '../../../extension/snapshots/recovery/daemonClients';
import { planRecovery, workspaceToActivate } from '../../../extension/snapshots/recovery/planRecovery';
import { liveSession } from '../../support/builders';

function machine() {
  const running = new Map();
  const run = (pid, args, fields = {}) =>
    running.set(pid, { pid, start: 1, parentPid: 1, name: 'codex', args, cwd: '/shop', ...fields });
  const all = vi.fn(async () => [...running.values()]);
  const clients = new DaemonClients({
    all,
    find: async (pid) => running.get(pid),
    commandLine: async (pid) => ['codex', ...running.get(pid).args],
    workingFolder: async (pid) => running.get(pid).cwd,
  });
  const live = [];
  const load = (id) =>
    live.push(liveSession(id, { agent: 'codex', owner: { kind: 'daemon' }, cwd: '/shop' }));
  run(2, ['app-server', '--managed-daemon']);
  run(3, [], { parentPid: 2, name: 'codex-helper' });
  const closed = (saved = [], now = 0) => clients.closedAmong(live, saved, now);
  return { clients, running, run, all, live, load, closed };
}

it.each(['/shop', undefined])(
  'of two threads, the one whose client quit is closed (folder %s)',
  async (cwd) => {
    const { running, run, all, load, closed } = machine();
    for (const [pid, id] of [
      [10, 'first'],
      [11, 'second'],
    ]) {
      run(pid, [], { cwd });
      load(id);
      expect(await closed()).toEqual([]);
    }
    running.delete(10);
    expect(await closed()).toEqual(['first']);
    expect(all).toHaveBeenCalledTimes(2);
  },
);

it('a thread stays open while any client that may show it runs', async () => {
  const { running, run, load, closed } = machine();
  [10, 11].forEach((pid) => run(pid, []));
  run(12, [], { cwd: '/blog' });
  load('a');
  await closed();
  running.delete(10);
  expect(await closed()).toEqual([]);
  running.delete(11);
  expect(await closed()).toEqual(['a']);
});

it('a thread that a saved terminal has left is closed at once', async () => {
  const { run, load, closed } = machine();
  run(10, []);
  load('a');
  expect([await closed(['a']), await closed([])]).toEqual([[], ['a']]);
});

it('a thread whose terminal was removed from its workspace is open while its client runs', async () => {
  const { clients, running, run, load, closed } = machine();
  run(10, []);
  load('a');
  await closed(['a']);
  clients.noLongerSaved('a');
  expect(await closed()).toEqual([]);
  running.delete(10);
  expect(await closed()).toEqual(['a']);
});

it.each([
  ['a new turn', { turnStartedAt: 5 }, 10],
  ['staying loaded', {}, 100_000],
])('%s shows that a closed thread was resumed', async (_, change, now) => {
  const { run, live, load, closed } = machine();
  load('a');
  expect(await closed()).toEqual(['a']);
  run(10, ['resume']);
  Object.assign(live[0], change);
  expect(await closed([], now)).toEqual([]);
});

it.each([
  ['well before a crash', 0, {}, 0],
  ['as the crash began', 4500, {}, 1],
  ['in a shutdown', 0, { rebooted: true }, 1],
])('a session that ended %s (%d, %j) is offered %d times', (_, goneAt, stop, count) => {
  const open = { terminals: [], sessions: [{ row: { sessionId: 'a' }, inEditor: true, goneAt }] };
  const facts = { lastAliveAt: 5000, orderly: false, rebooted: false, surviving: [], ...stop };
  expect(planRecovery(open, facts).sessions).toHaveLength(count);
});

it.each([
  ['its own', 'here', ['blog', 'shop'], true, 'shop'],
  ['its own, though nothing was open in it', 'here', ['docs'], true, 'shop'],
  ['not one that the user left out', 'here', ['docs'], false, undefined],
  ["another window's, with its terminals", 'new', ['docs', 'blog'], true, 'blog'],
])('a window makes active %s', (_, scope, restored, isEverything, id) => {
  const wereActive = [
    { scope: 'there', id: 'blog' },
    { scope: 'here', id: 'shop' },
  ];
  expect(workspaceToActivate(wereActive, scope, restored, isEverything)).toBe(id);
});
