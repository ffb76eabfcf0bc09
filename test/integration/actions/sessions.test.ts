import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { read } from '../worktrees/repository';
import {
  answering,
  deleteAsClaudeWould,
  escapingFirst,
  eventually,
  expectEscape,
  expectRefusals,
  lastToast,
  makeBusy,
  namesIn,
  openScene,
  openShop,
  openTabs,
  sessionRowOf,
  standInFor,
  startOutside,
  startTalked,
  writePast,
} from './scene';

test('an action on a session refuses one that is not there, and can be left at the choice of one', async () => {
  const { home, window } = await openShop();
  writePast(home, 'Fix the cart');
  const names = [
    'goToSession',
    'addSessionToWorkspace',
    'forkSession',
    'copyResumeCommand',
    'closeSession',
    'openTranscript',
    'exportTranscript',
    'openSessionFile',
    'deleteKeptConversation',
    'pinSession',
    'unpinSession',
    'hideSession',
    'unhideSession',
  ];
  for (const name of names) {
    await expectRefusals(window, [name, { session: 'none' }, 'There is no session none.']);
    await expectEscape(window, name, {});
  }
});

test('a session without a message has no transcript to act on', async () => {
  const { window } = await openScene();
  const { id: session } = await window.startClaude('api');
  for (const name of ['openTranscript', 'exportTranscript', 'openSessionFile', 'forkSession'])
    await expectRefusals(window, [name, { session }, 'Nothing has been said in this session yet.']);
});

test('a past session is resumed once, and then gone to', async () => {
  const { home, window } = await openScene();
  const { id } = writePast(home, 'Fix the cart');
  await escapingFirst(window, 'goToSession', {}, 'Fix the cart', 'shop');
  expect((await window.claudeIn(namesIn(window)[0])).args.join(' ')).toContain(`--resume ${id}`);
  window.tabs.focused = undefined;
  await window.run('goToSession', { session: id });
  expect(window.tabs.all()).toEqual([window.tabs.focused]);
});

test('a session whose folder is gone is resumed in another', async () => {
  const { home, window, ui } = await openShop();
  const { id } = writePast(home, 'Fix the cart', join(home.folder, 'gone'));
  await escapingFirst(window, 'goToSession', { session: id }, home.shop);
  expect(ui.asked[0].title).toContain('The folder of "Fix the cart" is gone');
  expect(window.tabs.all()).toMatchObject([{ cwd: home.shop }]);
});

test('a past session joins a workspace once, without opening', async () => {
  const { home, window } = await openScene();
  const { id } = writePast(home, 'Fix the cart');
  await escapingFirst(window, 'addSessionToWorkspace', {}, 'Fix the cart', 'shop');
  await window.run('addSessionToWorkspace', { session: id });
  expect(window.workspace('shop').terminals).toMatchObject([{ session: { id }, cwd: home.shop }]);
  expect([lastToast(window), openTabs(window)]).toEqual(['The conversation comes back with "shop".', []]);
});

test('a fork opens in a terminal of its own', async () => {
  const { home, window } = await openScene();
  const { id } = writePast(home, 'Fix the cart');
  await escapingFirst(window, 'forkSession', {}, 'Fix the cart', 'shop');
  expect(namesIn(window)).toEqual(['Fork of Fix the cart']);
  const { args } = await window.claudeIn('Fork of Fix the cart');
  expect(args).toEqual(expect.arrayContaining(['--resume', id, '--fork-session']));
});

test("a past session's command, transcript, export and file are all at hand", async () => {
  const { home, window, ui } = await openScene();
  const { id: session, file } = writePast(home, 'Fix the cart');
  await window.run('copyResumeCommand', { session });
  expect(ui.clipboard).toMatch(new RegExp(`${home.shop}.*claude.* --resume ${session}$`));
  expect(ui.statuses).toEqual(['Copied the resume command']);

  await window.run('openTranscript', { session });
  await window.run('openTranscript', { session, position: 0 });
  expect(window.frames.tabs).toMatchObject([{ page: 'transcript', title: 'Fix the cart', revealed: 1 }]);

  await window.run('openSessionFile', { session });
  expect(ui.opened.at(-1)).toEqual({ file });

  await escapingFirst(
    window,
    'exportTranscript',
    {},
    'Fix the cart',
    'Conversation',
    join(home.shop, 'cart.md'),
  );
  await ui.press('Open');
  expect(read(ui.opened.at(-1).file)).toMatch(/Fix the cart[^]*Done\./);
  await window.run('exportTranscript', { session, file: '~/cart.md' });
  expect(existsSync(join(home.folder, 'cart.md'))).toBe(true);
});

test('only a kept copy can be deleted, and Undo brings it back', async () => {
  const { window, ui } = await openScene();
  const api = await startTalked(window, 'api');
  const session = api.id;
  await expectRefusals(window, ['deleteKeptConversation', { session }, 'is running. Close it first.']);
  await answering(window, 'closeWorkspace', {}, 'Close Workspace');
  await eventually(() => expect(window.dashboard.sessions).toEqual([]));
  await expectRefusals(window, ['deleteKeptConversation', { session }, 'is not a kept copy.']);

  await deleteAsClaudeWould(window, api);
  await escapingFirst(window, 'deleteKeptConversation', { session }, 'Delete');
  await expectRefusals(window, ['openSessionFile', { session }, 'There is no session']);
  await ui.press('Undo');
  await window.run('copyResumeCommand', { session });
  expect(read(api.transcript)).toContain('Work on api');
});

test('closing asks only in the middle of a turn, and reaches into another window', async () => {
  const { home, window } = await openScene();
  const [api, web] = [await window.startClaude('api'), await window.startClaude('web')];
  await makeBusy(window, 'api', api);
  await escapingFirst(window, 'closeSession', { session: api.id }, 'Close');
  expect(openTabs(window)).toEqual(['web']);

  const other = await home.openWindow([]);
  await eventually(() => expect(sessionRowOf(other, web.id).where).toBe('another window'));
  await other.run('closeSession', { session: web.id });
  expect([openTabs(window), namesIn(window)]).toEqual([[], ['api', 'web']]);
});

test('a session outside the editor cannot be shown, and is dismissed without being stopped', async () => {
  const { home, window } = await openScene();
  const { id: session, pid } = await startOutside(home, window);
  await window.run('goToSession', { session });
  expect(lastToast(window)).toContain('This session runs outside the editor');
  await window.run('closeSession', { session });
  await eventually(() => expect(window.dashboard.sessions).toEqual([]));
  expect(process.kill(pid, 0)).toBe(true);
});

test('a window shows and closes its own terminals for another', async () => {
  const { window } = await openShop('logs');
  const { id: session } = await window.startClaude('api');
  expect(await window.run('showHere', { terminals: ['none', window.terminal('logs').id] })).toMatchObject({
    raised: true,
  });
  expect(window.tabs.focused.name).toBe('logs');
  await window.run('showHere', { session });
  expect(window.tabs.focused.name).toBe('api');
  expect(await window.run('closeHere', { session: 'none' })).toBe(false);
  expect(await window.run('closeHere', { session })).toBe(true);
  expect(openTabs(window)).toEqual(['logs']);
});

test('a terminal is given a conversation that no other has', async () => {
  const { home, window } = await openShop('logs');
  await window.startClaude('api');
  await expectRefusals(
    window,
    ['assignClaudeSession', { terminal: 'api' }, 'The conversation that runs in "api" is known.'],
    ['assignClaudeSession', { terminal: 'logs' }, 'No conversation is free'],
  );
  const { id } = await startOutside(home, window);
  await escapingFirst(window, 'assignClaudeSession', {}, 'logs', id);
  expect(window.terminal('logs')).toMatchObject({ agent: 'claude', session: { id } });
});

test('a Bob session starts only where Bob is installed', async () => {
  const { window } = await openScene();
  await expectRefusals(window, ['newBobSession', {}, 'Bob is not installed in this editor.']);
  window.apps.installed = ['bob'];
  await window.run('newBobSession');
  expect(window.apps.calls).toEqual(['new bob']);
});

test('the diagnostics name the config folder and the program', async () => {
  const { home, window, ui } = await openScene();
  writePast(home, 'Fix the cart');
  standInFor(home, 'claude', 'echo 2.1.0');
  standInFor(home, 'codex', 'echo 0.1.0');
  await window.run('showDiagnostics');
  expect(ui.opened[0].text).toContain('Claude: ~/.claude (1 stored, 0 live)');
  expect(ui.opened[0].text).toContain('Claude: found, as ~/bin/claude (2.1.0)');
});
