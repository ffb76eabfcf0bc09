import path from 'node:path';
import { expect, test } from '../support/fixtures';
import { listedSessions, Product } from './product';

const AGENTS = ['Claude', 'Codex'] as const;

test('two windows and the command line give one account of each agent @extended', async ({
  editor,
  machine,
  models,
}) => {
  test.setTimeout(300_000);
  const shop = await machine.addProject('shop');
  const first = await Product.open(editor, shop);
  await first.run('createWorkspace', { name: 'shop' });
  const second = await Product.open(editor, await machine.addProject('blog'));
  await second.showTab('Sessions');
  await first.window.page.bringToFront();

  /** The row in its own window, the session in the other, and the command line. */
  async function expectEverywhere(name: string, words: string, json: Record<string, unknown>): Promise<void> {
    const id = await first.sessionOf(name);
    const rows = [first.row(name), second.session(id)];
    for (const row of rows) await expect(row.locator('.status')).toHaveText(words);
    await expect(async () => {
      const listed = (await listedSessions(machine)).find((each) => each.id === id);
      expect(listed).toMatchObject(json);
      const since = await first.dashboard.evaluate((at) => new Date(at).toLocaleString(), listed.since);
      for (const row of rows) expect(await row.locator('.since span').getAttribute('title')).toBe(since);
    }).toPass({ timeout: 30_000 });
  }

  for (const agent of AGENTS) {
    await test.step(`${agent} at its trust dialog needs you in both windows`, async () => {
      const cwd = path.join(machine.root, agent);
      // Codex asks only in a repository.
      await machine.run('git', ['init', cwd]);
      await first.run(`new${agent}Terminal`, { name: agent, cwd });
      for (const each of [first, second])
        await expect(each.needs).toContainText(new RegExp(`${agent}.*Asks something before it starts`));
      await first.trustFolder(agent);
      for (const each of [first, second]) await expect(each.needs).toBeHidden();
    });
  }

  for (const [agent, model] of [
    ['Claude', models.claude],
    ['Codex', models.codex],
  ] as const) {
    await test.step(`${agent} retries, rests and waits`, async () => {
      await first.send(agent, 'busy 10');
      await expectEverywhere(agent, 'retrying', { status: 'working', retrying: true });
      model.recover();
      await first.window.terminal.waitFor('echo: busy');
      await expectEverywhere(agent, 'idle', { status: 'idle' });
      await first.send(agent, 'run touch cart.ts');
      await expectEverywhere(agent, 'WAITING FOR YOU', { status: 'waiting' });
    });
  }

  await test.step('an agent whose window was closed says so', async () => {
    await first.approve('Codex');
    await first.expectStatus('Codex', 'idle');
    const ids = await Promise.all(AGENTS.map((name) => first.sessionOf(name)));
    await first.window.close();
    for (const id of ids) await expect(second.session(id)).toContainText('its window is closed');
    await expect(second.needs).toContainText(/Claude.*Its window is closed\./s);
    await second.showTab('Workspaces');
    for (const name of AGENTS) await expect(second.row(name)).toContainText('its window is closed');
    await second.needs.getByRole('button', { name: 'Allow', exact: true }).click();
    await second.expectStatus('Claude', 'idle');
  });
});
