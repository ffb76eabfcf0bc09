import { randomUUID } from 'node:crypto';
import { stat } from 'node:fs/promises';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { createProcesses } from '../../../extension/system/processes';
import { Product } from '../../e2e/product';
import { expect, test } from '../../support/fixtures';
import { registerClaude } from '../../support/registry';
import { gauged, report, reportStall } from './rig';

test('a new session appears', async ({ editor, machine, models }) => {
  const shop = await machine.addProject('shop');
  const product = await Product.open(editor, shop);
  await product.showTab('Sessions');
  await product.dashboard.locator('.live').evaluate((list) => {
    const stamp = () =>
      list.querySelector('.session:not([data-at])')?.setAttribute('data-at', `${Date.now()}`);
    new MutationObserver(() => requestAnimationFrame(stamp)).observe(list, {
      childList: true,
      subtree: true,
    });
  });
  const delays: number[] = [];
  for (let round = 0; round < 5; round++) {
    const { pid } = machine.spawn('claude', ['--print', 'hold'], { cwd: shop, stdio: 'ignore' });
    const row = product.dashboard.locator('.session[data-at]');
    const shown = Number(await row.getAttribute('data-at'));
    const registered = await stat(path.join(machine.home, '.claude', 'sessions', `${pid}.json`));
    delays.push(shown - registered.birthtimeMs);
    await models.claude.release();
    await row.waitFor({ state: 'hidden' });
  }
  report('A new session, slowest of 5', Math.max(...delays), ' ms', 1000);
});

// A real agent would take hours, so the bench writes the records, for 20 processes that only sleep.
test('ten thousand changes of status', async ({ editor, machine }) => {
  const { window, dashboard } = await Product.open(editor).then(async (product) => {
    await product.showTab('Sessions');
    return product;
  });
  const processes = createProcesses(process.platform);
  const agents = await Promise.all(
    Array.from({ length: 20 }, async () => ({
      owner: await processes.find(machine.spawn('sleep', ['3600']).pid),
      sessionId: randomUUID(),
    })),
  );
  async function change(times: number): Promise<void> {
    for (let round = 0; round < times / agents.length; round++) {
      const [status, shown] = round % 2 ? ['idle', 'idle'] : ['busy', 'working'];
      for (const { owner, sessionId } of agents)
        registerClaude(path.join(machine.home, '.claude'), owner, { sessionId, status });
      await dashboard.waitForFunction(
        ([shown, count]) => document.querySelectorAll(`.session[data-status="${shown}"]`).length === count,
        [shown, agents.length],
      );
    }
  }
  const weigh = async () => (await sleep(5000), (await window.companion.call('weigh')).liveMb);

  await change(1000);
  const before = await weigh();
  const changing = await gauged(window, 'changes', () => change(10_000));
  await expect(dashboard.locator('.session[data-status="idle"]')).toHaveCount(agents.length);
  report('Growth of live memory over 10,000 changes', (await weigh()) - before, ' MB');
  reportStall('20 changes at a time', changing);
});
