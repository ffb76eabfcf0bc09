import { expect, onTestFinished, test, vi } from 'vitest';
import { PresenceFiles } from '../../../extension/windows/presence';
import { ScratchHome } from '../../support/app';
import { presence, presentTerminal, runningProcess } from '../../support/builders';
import { until } from '../../support/until';

/** A window whose first terminal shows its prompt only when `showPrompt` is called. */
async function withSlowPrompt() {
  const home = new ScratchHome();
  let showPrompt;
  const window = await home.openWindow(undefined, ({ tabs }) => {
    tabs.whenReady = (tab) =>
      tab === tabs.ever[0] ? new Promise((resolve) => (showPrompt = resolve)) : Promise.resolve();
  });
  await window.run('createWorkspace', { name: 'shop' });
  const launched = window.run('newClaudeTerminal', { workspace: 'shop', cwd: home.shop, name: 'api' });
  await until('the wait for a prompt', () => showPrompt);
  return { window, finish: () => (showPrompt(), launched) };
}

test('a launch that wakes after its terminal was opened again leaves the new one alone', async () => {
  const { window, finish } = await withSlowPrompt();
  window.tabs.ever[0].close();
  await until('the row to close', () => !window.stateOf('api').isOpen);
  await window.run('activateTerminal', { terminal: window.terminal('api').id });
  await window.claudeIn('api');

  await finish();

  expect(window.tabs.all()).toEqual([window.tabs.ever[1]]);
  expect(window.stateOf('api')).toMatchObject({ status: 'idle', isOpen: true });
});

test('closing a workspace in mid-launch is no failure', async () => {
  const { window, finish } = await withSlowPrompt();
  window.ui.willAnswer('Close Workspace');
  await window.run('closeWorkspace', { workspace: 'shop' });

  await finish();

  expect(window.stateOf('api').status).toBe('closed');
});

test('a terminal that closes by itself in mid-launch is a failure', async () => {
  const { window, finish } = await withSlowPrompt();
  window.tabs.ever[0].close();
  await until('the row to close', () => !window.stateOf('api').isOpen);

  await finish();

  expect(window.stateOf('api')).toMatchObject({
    status: 'error',
    detail: 'Its terminal closed before the agent started.',
  });
});

test('a launch gives way to a claim that slipped past the lock', async () => {
  const home = new ScratchHome();
  const [window, rival] = [await home.openWindow(), await runningProcess()];
  await window.run('createWorkspace', { name: 'shop' });
  const { write } = PresenceFiles.prototype;
  const spy = vi.spyOn(PresenceFiles.prototype, 'write').mockImplementation(async function (own) {
    const terminals = own.terminals.map(({ id }) => presentTerminal(id));
    if (terminals.length > 0)
      await write.call(this, presence('rival', { host: rival.id, socket: 'its own', terminals }));
    return write.call(this, own);
  });
  onTestFinished(() => spy.mockRestore());

  await window.run('newPlainTerminal', { workspace: 'shop', cwd: home.shop, name: 'dev' });

  expect([window.tabs.ever, window.stateOf('dev').place.kind]).toEqual([[], 'window']);
});
