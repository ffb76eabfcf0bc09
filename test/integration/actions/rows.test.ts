import { expect, test } from 'vitest';
import type { AppWindow } from '../../support/app';
import { claude } from '../../support/transcripts';
import { until } from '../../support/until';
import {
  answering,
  cardOf,
  eventually,
  makeBusy,
  namesIn,
  openShop,
  rowOf,
  rowShows,
  startTalked,
  tabOf,
  writePast,
} from './scene';

test('a row says what its agent does, and then what it said last', async () => {
  const { window } = await openShop();
  const api = await window.startClaude('api');
  api.write(claude.user('Go'), claude.call('a', 'Bash', { command: 'make test' }));
  await makeBusy(window, 'api', api);
  await rowShows(window, 'api', { doing: 'Bash make test', project: 'shop' });
  api.write(
    claude.result('a', 'ok'),
    claude.reply(`${'All of it passes now. '.repeat(30)}Shall I **commit**?`),
  );
  api.register({ status: 'idle' });
  await eventually(() =>
    expect(rowOf(window, 'api').said).toMatch(/^(All of it passes now\. ){6}Shall I commit\?$/),
  );
  await window.run('markRead');
  await rowShows(window, 'api', { said: 'All of it passes now. Shall I commit?', doing: undefined });
});

test('Clear Closed takes only what is done, and Undo puts each back in its place, once', async () => {
  const { window, ui } = await openShop('one', 'open', 'two', 'dev', 'three');
  await window.run('clearClosed');
  expect(ui.statuses).toEqual(['Nothing to clear']);
  await window.run('setStartCommand', { terminal: 'dev', command: 'npm run dev' });
  for (const name of ['one', 'two', 'dev', 'three']) tabOf(window, name).close();
  await eventually(() =>
    expect(cardOf(window).terminals.map(({ isDone }) => isDone)).toEqual([
      true,
      undefined,
      true,
      undefined,
      true,
    ]),
  );
  await window.run('clearClosed');
  expect(namesIn(window)).toEqual(['open', 'dev']);
  await ui.press('Undo');
  await ui.press('Undo');
  expect(namesIn(window)).toEqual(['one', 'open', 'two', 'dev', 'three']);
});

test('a start command that is not running gets a new shell, unless the old one is busy', async () => {
  const { window, ui } = await openShop('dev');
  await window.run('setStartCommand', { terminal: 'dev', command: 'sleep 600' });
  await rowShows(window, 'dev', { status: 'open', remedy: 'run' });
  const first = tabOf(window, 'dev');
  ui.willAnswer('Trust and run');
  await window.run('activateTerminal', { terminal: 'dev' });
  await eventually(() => expect(tabOf(window, 'dev').typed).toEqual(['sleep 600']));
  await eventually(() => expect(rowOf(window, 'dev').remedy).toBeUndefined());
  expect([first.closed, first.typed]).toEqual([true, []]);

  const next = await window.reload();
  await rowShows(next, 'dev', { status: 'open', remedy: undefined });
  await next.run('activateTerminal', { terminal: 'dev' });
  expect(next.tabs.ever).toHaveLength(1);
});

test('a closed row stays in sight while a reply waits for it', async () => {
  const { window } = await openShop();
  await makeBusy(window, 'api', await startTalked(window, 'api'));
  await window.run('reply', { terminal: 'api', text: 'Then the tests' });
  tabOf(window, 'api').close();
  await rowShows(window, 'api', { status: 'closed', isDone: undefined });
  await window.run('clearClosed');
  expect(namesIn(window)).toEqual(['api']);
});

async function resumePast(window: AppWindow, home, title: string) {
  await window.run('goToSession', { session: writePast(home, title).id });
  return window.claudeIn(title);
}

test('a conversation that was resumed only to be read leaves no row, and one that went on does', async () => {
  const { home, window } = await openShop();
  await resumePast(window, home, 'Read');
  (await resumePast(window, home, 'Talked')).write(claude.user('More'), claude.reply('Done.'));
  await resumePast(window, home, 'Replied');
  await window.run('reply', { terminal: 'Replied', text: 'More' });
  await resumePast(window, home, 'Open');
  for (const name of ['Talked', 'Replied', 'Read']) tabOf(window, name).close();
  await eventually(() => expect(namesIn(window)).toEqual(['Talked', 'Replied', 'Open']));
  await answering(window, 'closeWorkspace', {}, 'Close Workspace');
  await rowShows(window, 'Open', { status: 'closed' });
  expect(namesIn(window)).toEqual(['Talked', 'Replied', 'Open']);
});

async function openWide(window: AppWindow) {
  await window.run('openDashboardInEditor');
  const page = window.frames.tabs.at(-1);
  page.send({ type: 'ready' });
  return page;
}

test('the detail follows its terminal from no transcript to one, and reading it there is reading it', async () => {
  const { window } = await openShop();
  const api = await window.startClaude('api');
  const page = await openWide(window);
  page.send({ type: 'select', terminal: window.terminal('api').id });
  await eventually(() => expect(page.state).toMatchObject({ isTab: true, detail: { title: 'api' } }));
  await eventually(() => expect(page.state.transcript).toEqual({}));
  api.write(claude.user('Go'), claude.reply('Done.'));
  await eventually(() =>
    expect(page.state.transcript.window.items).toMatchObject([{ text: 'Go' }, { text: 'Done.' }]),
  );
  await rowShows(window, 'api', { said: 'Done.' });
  expect(window.dashboard.marks[api.id]).toBeUndefined();

  page.visible = false;
  page.visibilityChanged.fire();
  api.write(claude.user('More'), claude.reply('Again.'));
  await eventually(() => expect(window.dashboard.marks[api.id]).toMatchObject({ unread: true }));
});

test('a reply from the detail is said to be taken only once it is saved', async () => {
  const { window } = await openShop('dev');
  const api = await startTalked(window, 'api');
  await makeBusy(window, 'api', api);
  const page = await openWide(window);
  page.send({ type: 'select', terminal: window.terminal('api').id });
  page.send({ type: 'reply', id: 'a', terminal: window.terminal('dev').id, text: 'Hello' });
  await eventually(() => expect(page.state.replied).toEqual({ a: 'refused' }));
  page.send({ type: 'reply', id: 'b', terminal: window.terminal('api').id, text: 'Then the tests' });
  await until('the answer', () => page.state.replied.b === 'taken');
  expect(page.state).toMatchObject({
    replied: { a: 'refused' },
    detail: {
      replies: [{ text: 'Then the tests', fate: 'Your reply waits for this turn to end.', canCancel: true }],
    },
  });
  api.register({ status: 'idle' });
  expect(await api.takeMessage()).toContain('Then the tests');
});

test('a tab that comes back shows its conversation, and closes if that is gone or open already', async () => {
  const { home, window } = await openShop();
  const { id: session } = writePast(home, 'Old work');
  const revive = async (request) => {
    const frame = Object.assign(window.frames.openTab('transcript', ''), {
      load: () => frame.send({ type: 'ready' }),
    });
    await window.app.pages.revive(frame, request);
    return frame;
  };
  const back = await revive({ page: 'transcript', session });
  await eventually(() => expect(back.state).toMatchObject({ header: { id: session, title: 'Old work' } }));
  await revive({ page: 'transcript', session });
  await revive({ page: 'transcript', session: 'gone' });
  await revive(undefined);
  expect(window.frames.tabs.map(({ closed }) => closed)).toEqual([false, true, true, true]);
  expect(back.revealed).toBe(1);
});
