import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { meterFolderOf } from '../../../extension/agents';
import type { AppWindow, ScratchHome } from '../../support/app';
import { claude } from '../../support/transcripts';
import {
  answering,
  eventually,
  openScene,
  openTabs,
  openTeam,
  startTalked,
  successorOf,
} from '../actions/scene';

/** As the mod does. */
function measure(home: ScratchHome, window: AppWindow, sessionId: string, percentUsed: number, ms = 600_000) {
  const folder = meterFolderOf(window.places.dataFolder, { agent: 'claude', folder: home.claudeFolder });
  const rateLimits = [{ kind: 'five_hour', percentUsed, resetsAt: new Date(Date.now() + ms).toISOString() }];
  const reading = { version: 1, sessionId, contextWindow: 200_000, at: Date.now(), rateLimits };
  writeFileSync(join(folder, 'readings', `${sessionId}.json`), JSON.stringify(reading));
  return eventually(() => expect(window.dashboard.quotas[0]?.windows[0].usedPercent).toBe(percentUsed));
}

test('two windows raise one alert, also on the desktop, and know the context as a percentage', async () => {
  const { home, window } = await openScene();
  const other = await home.openWindow([]);
  for (const { settings, editor } of [window, other]) {
    settings.wantsAlert = (kind) => kind === 'quota';
    editor.isFocused = () => false;
  }
  const api = await startTalked(window, 'api');
  const reply = claude.reply('Full');
  api.write({ ...reply, message: { ...reply.message, usage: { input_tokens: 170_000, output_tokens: 0 } } });
  await measure(home, window, api.id, 85);
  const told = () => [window, other].flatMap(({ ui }) => ui.toasts.map(({ message }) => message));
  const shown = () => [window, other].flatMap(({ notifier }) => notifier.shown.map(({ title }) => title));
  await eventually(() => expect(shown()).toEqual(['Claude has used 85% of its 5-hour quota.']));
  await measure(home, window, api.id, 90);
  await eventually(() => expect(other.dashboard.quotas[0].windows[0].usedPercent).toBe(90));
  expect(told()).toEqual([expect.stringContaining('85% of its 5-hour quota. Next reset')]);
  expect(window.dashboard.marks[api.id].contextFull).toBe(85);
  expect(window.dashboard.sessions[0].context).toEqual({ used: 170_000, window: 200_000 });
});

test('the reserve holds every task and lets a sleeper sleep, until the reset', async () => {
  const { home, window, lead, api } = await openTeam();
  window.settings.change({ quotaReservePercent: () => 10 });
  await measure(home, window, api.id, 95);
  await answering(window, 'sleepAgent', { terminal: 'api' }, 'Sleep');
  await eventually(() => expect(window.stateOf('api').canOpen).toBe(true));
  const held = {
    state: 'held',
    delivered: false,
    detail: expect.stringContaining('95% of its 5-hour quota'),
  };
  for (const task of ['First', 'Second'])
    expect(await lead.callTool('dispatch', { agent: 'api', task })).toMatchObject(held);
  expect(await lead.callTool('wait')).toMatchObject({ dispatches: [held, held] });
  expect(window.dashboard.marks[api.id].held).toEqual(held.detail);
  expect(openTabs(window)).toEqual(['lead']);

  await measure(home, window, api.id, 96, 2000);
  expect(await (await successorOf(window, 'api', api)).takeMessage()).toContain('First');
  expect(window.dashboard.quotas).toEqual([]);
});

test('a window that has just opened sends no task before it has read the quota', async () => {
  const { home, window } = await openScene();
  await measure(home, window, (await startTalked(window, 'api')).id, 95);
  const next = await home.openWindow([], ({ settings }) => (settings.quotaReservePercent = () => 10));
  expect(next.stateOf('api').reserve).toBeDefined();
  await eventually(() => expect(next.stateOf('api').reserve).toContain('95%'));
});

test('the reserve is read when the settings change, not for each terminal', async () => {
  const { home, window } = await openScene();
  const quotaReservePercent = vi.fn(() => 10);
  window.settings.change({ quotaReservePercent });
  await measure(home, window, (await startTalked(window, 'api')).id, 95);
  await eventually(() => expect(window.stateOf('api').reserve).toContain('95%'));
  // The second is for the copy that the background peer goes by.
  expect(quotaReservePercent).toHaveBeenCalledTimes(2);
  window.settings.change({ quotaReservePercent: () => 0 });
  await eventually(() => expect(window.stateOf('api').reserve).toBeUndefined());
});
