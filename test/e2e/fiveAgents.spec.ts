import { existsSync } from 'node:fs';
import path from 'node:path';
import { furtherAgents } from '../support/agents';
import { expect, test } from '../support/fixtures';
import { Product, savedTerminal } from './product';
import { call, everythingSent, reporting, resultMessage } from './team';

const further = furtherAgents.map(({ id }) => id);
test.use({ furtherAgents: further });

test('a team of five different agents works, and comes back after a crash @extended', async ({
  editor,
  machine,
  models,
}) => {
  test.setTimeout(600_000);
  const shop = await machine.addProject('shop', { branch: 'main' });
  const workers = ['codex', ...further];
  for (const name of workers) await machine.trust(path.join(`${shop}-worktrees`, name));
  let product = await Product.open(editor, shop);
  const dispatch = async (agent: string, task: string) =>
    (await call(product, 'lead', models.claude, 'dispatch', { agent, task })).dispatch_id;
  const firstTasks = new Map<string, string>();

  await test.step('the orchestrator proposes one of each', async () => {
    await product.run('createWorkspace', { name: 'shop' });
    await product.run('addRole', { name: 'boss', kind: 'orchestrator', description: 'Lead the rewrite.' });
    await product.newAgent('Claude', { name: 'lead', cwd: shop, role: 'boss' });
    await product.pressInToast('into AGENTS.md', 'No');
    const members = workers.map((agent) => ({ name: agent, agent, description: `Own the ${agent} part.` }));
    await product.run('createTeam', { goal: `A checkout\ncall propose_team ${JSON.stringify({ members })}` });
    const review = await product.window.webview('.review');
    await review.getByRole('button', { name: 'Create team' }).click();
    for (const name of workers)
      await expect(product.row(name)).toHaveAttribute('data-status', 'idle', { timeout: 90_000 });
    await product.expectStatus('lead', 'idle');
  });

  await test.step('each has its role, takes its first task and reports it', async () => {
    for (const agent of workers) {
      const id = await dispatch(agent, reporting(`${agent} done`));
      firstTasks.set(agent, id);
      expect(await resultMessage(models.claude, id)).toMatchObject({ agent, summary: `${agent} done` });
      expect(await everythingSent(models[agent], `dispatch_id: ${id}`)).toContain(`Own the ${agent} part.`);
    }
  });

  await test.step('what opencode asks is answered in the dashboard', async () => {
    await dispatch('opencode', 'run touch made');
    await expect(product.needs).toContainText('touch made');
    await product.goTo('opencode');
    await product.window.screenshot(test.info().outputPath('five.png'));
    await product.needs.getByRole('button', { name: 'Allow', exact: true }).dblclick();
    await product.expectStatus('opencode', 'idle');
    expect(existsSync(path.join(`${shop}-worktrees`, 'opencode', 'made'))).toBe(true);
  });

  await test.step('after a crash each is in its own conversation, with its role and its tools', async () => {
    const sessions = () => Promise.all(workers.map((name) => product.sessionOf(name)));
    const before = await sessions();
    await editor.restart();
    product = await Product.open(editor, shop);
    await product.run('activateWorkspace', { workspace: 'shop' });
    for (const name of ['lead', ...workers])
      await expect(product.row(name)).toHaveAttribute('data-status', 'idle', { timeout: 90_000 });
    expect(await sessions()).toEqual(before);
    for (const agent of workers) {
      const id = await dispatch(agent, reporting(`${agent} again`));
      expect(await resultMessage(models.claude, id)).toMatchObject({ summary: `${agent} again` });
      expect(models[agent].historyOf(`dispatch_id: ${id}`)[0]).toContain(firstTasks.get(agent));
      expect(await everythingSent(models[agent], `dispatch_id: ${id}`)).toContain(`Own the ${agent} part.`);
      expect(await savedTerminal(editor, 'shop', agent)).toMatchObject({ agent, flags: [] });
    }
  });
});
