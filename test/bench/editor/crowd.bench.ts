// Fifteen real agents and the 1 GB history, in an extension host without the product and then with it.
import { readdir, readFile } from 'node:fs/promises';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Product, runningAgents } from '../../e2e/product';
import { expect, test } from '../../support/fixtures';
import type { Machine } from '../../support/machine/machine';
import { until } from '../../support/until';
import { NEEDLE } from '../history';
import {
  gauged,
  giveHistory,
  holdBack,
  openHistory,
  PRODUCT_ID,
  report,
  reportActivation,
  reportStall,
  search,
  timeFirstRows,
} from './rig';
import { reportStatusDelays } from './statusDelays';

const AGENTS = 15;
/** Past the minute for which a change keeps the rescans quick. */
const SETTLE_MS = 70_000;
const IDLE_MS = 60_000;
const RENAMING_MS = 15_000;

async function idleAgents({ home }: Machine): Promise<{ pid: number }[]> {
  const folder = path.join(home, '.claude', 'sessions');
  const names = (await readdir(folder)).filter((name) => name.endsWith('.json'));
  const texts = await Promise.all(names.map((name) => readFile(path.join(folder, name), 'utf8')));
  return texts.map((text) => JSON.parse(text)).filter(({ status }) => status === 'idle');
}

// Node's own cache, with which the flows start sooner. A user's editor has none.
test.use({ compileCache: false });

test('a crowd of agents', async ({ editor, machine }) => {
  const shop = await machine.addProject('shop', { branch: 'main' });
  await Promise.all([giveHistory(machine), holdBack(editor)]);
  const untilIdle = (count: number) =>
    until(`${count} idle agents`, async () => (await idleAgents(machine)).length === count, 240_000);
  const untilGone = () => until('the agents to end', async () => (await runningAgents(machine)).length === 0);

  const window = await editor.open(shop);
  await window.companion.call('activate', PRODUCT_ID);
  const first = await Product.show(window);
  await first.run('createWorkspace', { name: 'shop' });
  for (let index = 0; index < AGENTS; index++)
    await first.newAgent('Claude', { name: `agent ${index}`, cwd: shop, args: [`hello ${index}`] });
  await untilIdle(AGENTS);
  const lines = await Promise.all(
    (await idleAgents(machine)).map(async ({ pid }) =>
      (await machine.run('ps', ['-ww', '-o', 'args=', '-p', `${pid}`]))
        .trim()
        .replace('--session-id', '--resume')
        .replace(/ --name[= ]agent \d+| (-- )?hello \d+/g, ''),
    ),
  );
  await first.closeWorkspace('shop');
  await untilGone();
  await window.commandResult('workbench.action.closeAuxiliaryBar');
  await window.reload();
  expect(await window.companion.call('isActive', PRODUCT_ID)).toBe(false);

  const typed = await gauged(window, 'typed', async () => {
    for (const line of lines)
      await window.sendText(await window.createTerminal({ cwd: shop, location: 'editor' }), line);
    await untilIdle(AGENTS);
  });
  const idle = async (name: string) => {
    await sleep(SETTLE_MS);
    const { cpuMs, ms, spawned } = await gauged(window, name, () => sleep(IDLE_MS), { stalls: false });
    return { share: (100 * cpuMs) / ms, spawned, ...(await window.companion.call('weigh')) };
  };
  const alone = await idle('alone');
  await window.commandResult('workbench.action.terminal.killAll');
  await untilGone();

  await reportActivation(window, 'activation');
  const { product, ms } = await timeFirstRows(window);
  report('First rows after the view began to load', ms, ' ms', 300);

  const restored = await gauged(window, 'restore', async () => {
    await product.begin('activateWorkspace', { workspace: 'shop' });
    await untilIdle(AGENTS);
  });
  report(
    `Restoring ${AGENTS}, to typing their commands (${Math.round(typed.ms)} ms)`,
    restored.ms / typed.ms,
    '×',
    1.2,
  );
  reportStall('typing their commands', typed);
  reportStall('restoring', restored);
  await expect(product.dashboard.locator('.row[data-status="idle"]')).toHaveCount(AGENTS);

  const ours = await idle('idle');
  report(
    `Idle, over the editor alone (${alone.share.toFixed(2)}%)`,
    ours.share - alone.share,
    '% of a core',
    0.5,
  );
  report('Processes spawned while idle', ours.spawned, '');
  report('Memory added, live', ours.liveMb - alone.liveMb, ' MB', 60);
  report('Memory added, resident', ours.residentMb - alone.residentMb, ' MB', 60);

  await product.showTab('Sessions');
  const listing = await gauged(window, 'history', () => openHistory(product.dashboard));
  const searching = await gauged(window, 'search', () => search(product.dashboard, NEEDLE));
  reportStall('first listing', listing);
  reportStall('first search', searching);

  await product.showTab('Workspaces');
  for (const agent of ['Claude', 'Codex'] as const) {
    await product.newAgent(agent, { name: agent, cwd: shop });
    await reportStatusDelays(product, machine, agent, `${agent}'s record to its badge`);
  }
  await product.reload();
  await product.expectStatus('Codex', 'idle');
  await sleep(RENAMING_MS);
  await reportStatusDelays(product, machine, 'Codex', 'The same after a reload, from files alone');
});
