// How long a change of status, or a new session, takes from the agent's own record to the dashboard. It prints, and never judges.
import { readdir, readFile, stat } from 'node:fs/promises';
import path from 'node:path';
import { Product } from '../../e2e/product';
import { test } from '../../support/fixtures';
import { until } from '../../support/until';

const TURNS = 15;
const TARGET_MS = 250;

async function onlyFile(folder: string, name: RegExp): Promise<string> {
  const files = await readdir(folder, { recursive: true });
  return readFile(
    path.join(
      folder,
      files.find((file) => name.test(file))!,
    ),
    'utf8',
  );
}

/** When the agent recorded its latest status, or nothing if that is not `status` yet. */
const recordedAt = {
  async Claude(home: string, status: string) {
    const record = JSON.parse(await onlyFile(path.join(home, '.claude', 'sessions'), /^\d+\.json$/));
    return record.status === (status === 'working' ? 'busy' : 'idle') && record.statusUpdatedAt;
  },
  async Codex(home: string, status: string) {
    const lines = (await onlyFile(path.join(home, '.codex', 'sessions'), /\.jsonl$/)).trim().split('\n');
    const record = lines
      .map((line) => JSON.parse(line))
      .findLast(({ payload }) => payload.type?.startsWith('task_'));
    return (
      record.payload.type === (status === 'working' ? 'task_started' : 'task_complete') &&
      Date.parse(record.timestamp)
    );
  },
};

test('status latency', async ({ editor, machine, models }) => {
  const shop = await machine.addProject('shop');
  const product = await Product.open(editor, shop);
  await product.run('createWorkspace', { name: 'shop' });

  async function measure(agent: 'Claude' | 'Codex', label: string): Promise<void> {
    const model = agent === 'Claude' ? models.claude : models.codex;
    await product.row(agent).evaluate((row) => {
      // The frame after the change is the first that can show it.
      const stamp = () =>
        requestAnimationFrame(() => row.setAttribute(`data-${row.dataset.status}-at`, `${Date.now()}`));
      new MutationObserver(stamp).observe(row, { attributeFilter: ['data-status'] });
    });
    const delays: number[] = [];
    for (let turn = 0; turn < TURNS; turn++) {
      for (const status of ['working', 'idle']) {
        const began = Date.now();
        await (status === 'working' ? product.send(agent, 'hold') : model.release());
        const shown = await until(status, async () => {
          const at = Number(await product.row(agent).getAttribute(`data-${status}-at`));
          return at >= began && at;
        });
        delays.push(shown - (await until('the record', () => recordedAt[agent](machine.home, status))));
      }
    }
    delays.sort((a, b) => a - b);
    const figures = [0.5, 0.95].map((share) => delays[Math.ceil(share * delays.length) - 1]);
    const [median, p95] = figures.map(
      (ms) => `${ms} ms (${(ms / TARGET_MS).toFixed(2)}× the target${ms > TARGET_MS ? ', MISSED' : ''})`,
    );
    console.log(`${label}: median ${median}, p95 ${p95}`);
  }

  for (const agent of ['Claude', 'Codex'] as const) {
    await product.newAgent(agent, { name: agent, cwd: shop });
    await measure(agent, agent);
  }
  await product.reload();
  await product.expectTabs(['Claude', 'Codex']);
  await measure('Codex', 'Codex after a reload, from files alone');
});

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
    delays.push(Math.round(shown - registered.birthtimeMs));
    await models.claude.release();
    await row.waitFor({ state: 'hidden' });
  }
  const slowest = Math.max(...delays);
  console.log(
    `A new session, slowest of 5: ${slowest} ms (${(slowest / 1000).toFixed(2)}× the target${slowest > 1000 ? ', MISSED' : ''})`,
  );
});
