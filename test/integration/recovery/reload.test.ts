import { expect, test } from 'vitest';
import { PresenceFiles } from '../../../extension/windows/presence';
import { type AppWindow, ScratchHome } from '../../support/app';
import { until } from '../../support/until';

/** The names of the terminals that a window offers, once it has examined the stop. */
async function offeredBy(window: AppWindow): Promise<string[]> {
  const files = new PresenceFiles(window.places.dataFolder);
  await until('its first record', async () =>
    (await files.readAll()).some((each) => !each.closedAt && each.unsavedSessions),
  );
  window.ui.willAnswer(undefined);
  await window.click('chooseRecovery');
  return window.ui.asked.flatMap(({ items }) => items.map(({ label }) => label));
}

async function kill(...tabs): Promise<void> {
  for (const tab of tabs) tab.close();
  await Promise.all(tabs.map(({ shell }) => shell.ended));
}

test('of a window whose shells partly survived, the dismissed one is not offered again and the other is', async () => {
  const home = new ScratchHome();
  const first = await home.openWindow();
  await first.startClaude('survivor');
  await first.startClaude('lost');
  await first.shutDown();
  const [survivor, lost] = first.tabs.all();
  await kill(lost);
  const second = await home.openWindow();
  expect(await offeredBy(second)).toEqual(['lost']);
  await second.run('dismissRecovery');

  await second.shutDown();
  await kill(survivor);

  expect(await offeredBy(await home.openWindow())).toEqual(['survivor']);
});

test('an agent that the user quit before a reload is not offered after a later stop', async () => {
  const home = new ScratchHome();
  const first = await home.openWindow();
  const api = await first.startClaude('api');
  await first.run('newPlainTerminal', { cwd: home.shop, name: 'dev' });
  api.kill();
  first.tabs.all()[0].endCommand(0);
  await until('its exit', () => first.stateOf('api').phase === 'gone');
  const second = await first.reload();
  await until('the tabs', () => ['api', 'dev'].every((name) => second.stateOf(name).place.kind === 'tab'));

  await second.shutDown();
  await kill(...second.tabs.all());

  expect(await offeredBy(await home.openWindow())).toEqual(['dev']);
});
