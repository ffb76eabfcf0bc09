import { expect, test } from 'vitest';
import { claude } from '../../support/transcripts';
import {
  answering,
  eventually,
  makeBusy,
  openScene,
  openTabs,
  openTeam,
  rowShows,
  startOutside,
  startTalked,
  successorOf,
  tabOf,
  teamOf,
} from '../actions/scene';

const task = { agent: 'api', task: 'Build the cart' };

test('a reply from another window is on its way only until the transcript shows it', async () => {
  const { home, window } = await openScene();
  const other = await home.openWindow([]);
  const api = await startTalked(window, 'api');
  await rowShows(other, 'api', { menu: { conditions: { canReply: true } } });
  await other.run('reply', { terminal: 'api', text: 'Add tests' });
  const replies = () => [window, other].map(({ dashboard }) => dashboard.marks[api.id]?.reply?.text);
  await eventually(() =>
    expect(replies()).toEqual(['Your reply is on its way.', 'Your reply is on its way.']),
  );
  api.write(claude.user(await api.takeMessage()));
  await eventually(() => expect(replies()).toEqual([undefined, undefined]));
});

test('a sleeping agent has Reply, and replies from two windows wake it once', async () => {
  const { home, window } = await openScene();
  const other = await home.openWindow([]);
  const before = await startTalked(window, 'api');
  await answering(window, 'sleepAgent', { terminal: 'api' }, 'Sleep');
  for (const each of [window, other])
    await rowShows(each, 'api', { asleep: true, menu: { conditions: { canReply: true } } });
  await Promise.all([window, other].map((each) => each.run('reply', { terminal: 'api', text: 'Add tests' })));

  const api = await successorOf(window, 'api', before);
  expect(api.id).toBe(before.id);
  expect(await api.takeMessage()).toContain('Add tests');
  // The one that it slept in, and the one that it woke in.
  expect([...window.tabs.ever, ...other.tabs.ever]).toHaveLength(2);
});

/** Its conversation goes on in a shell that no window has, as after `restore --in tmux`. */
async function moveOutside({ home, window, api }) {
  tabOf(window, 'api').close();
  await rowShows(window, 'api', { status: 'closed' });
  await startOutside(home, window, api.id);
}

test('a dispatch to a worker outside the editor is refused, with the reason', async () => {
  const team = await openTeam();
  await moveOutside(team);
  await expect(team.lead.callTool('dispatch', task)).rejects.toThrow('"api" runs outside the editor.');
  expect(teamOf(team.window).dispatches).toEqual([]);
});

test('a queued dispatch gives the reason once its worker has left the editor', async () => {
  const team = await openTeam();
  const { window, lead, api } = team;
  await makeBusy(window, 'api', api);
  expect(await lead.callTool('dispatch', task)).toMatchObject({ state: 'queued' });
  await moveOutside(team);
  const held = { state: 'held', detail: '"api" runs outside the editor.' };
  await eventually(() => expect(teamOf(window).dispatches).toMatchObject([held]));
  expect(await lead.callTool('wait', { timeout_seconds: 0 })).toMatchObject({ dispatches: [held] });
});

test('a dispatch to a worker that is falling asleep gives the reason, and then wakes it', async () => {
  const { window, lead, api } = await openTeam();
  // The agent outlives its tab until the test ends it.
  const tab = tabOf(window, 'api');
  tab.close = () => {
    tab.closed = true;
    window.tabs.closed.fire(tab);
  };
  await answering(window, 'sleepAgent', { terminal: 'api' }, 'Sleep');
  expect(await lead.callTool('dispatch', task)).toMatchObject({
    state: 'held',
    detail: '"api" wakes once its conversation has stopped running.',
  });
  process.kill(-tab.shell.pid, 'SIGKILL');
  expect(await (await successorOf(window, 'api', api)).takeMessage()).toContain('Build the cart');
  expect(openTabs(window)).toEqual(['lead', 'api']);
});
