import { expect, test } from '../support/fixtures';
import { Product } from './product';

test('rows follow both agents through their states, also while the dashboard is hidden @extended', async ({
  editor,
  machine,
  models,
}) => {
  const shop = await machine.addProject('shop', { branch: 'main' });
  const product = await Product.open(editor, shop);
  const { window } = product;
  await product.run('createWorkspace', { name: 'shop' });

  for (const [agent, model] of [
    ['Claude', models.claude],
    ['Codex', models.codex],
  ] as const) {
    await test.step(agent, async () => {
      // Only Codex's screen tells of a retry, and the editor passes output on only once its animation pauses.
      const args = agent === 'Codex' ? ['--config=tui.animations=false'] : [];
      await product.newAgent(agent, { name: agent, cwd: shop, args });
      await product.send(agent, 'hold');
      await product.expectStatus(agent, 'working');
      await expect(product.card('shop')).toContainText('1 working');
      await model.release();
      await product.expectStatus(agent, 'idle');

      await product.send(agent, 'busy 4');
      await expect(product.row(agent).locator('.status')).toHaveText('retrying');
      model.recover();
      await product.expectStatus(agent, 'idle');

      await product.send(agent, 'ask');
      await expect(product.row(agent)).toContainText('Has a question');
      await window.terminal.press('Escape');
      await product.expectStatus(agent, 'idle');

      await product.send(agent, 'fail');
      await product.expectStatus(agent, 'error');

      await window.commandResult('workbench.action.closeAuxiliaryBar');
      await window.commandResult('workbench.action.closeSidebar');
      await window.terminal.submitPrompt('run touch approved');
      await window.terminal.waitFor(/1\. Yes/);
      await product.showDashboard();
      await expect(product.row(agent)).toContainText('WAITING FOR YOU');
      await expect(product.row(agent)).toContainText('touch approved');
    });
  }

  await test.step('after a reload only files are left to read', async () => {
    await product.reload();
    await expect(product.row('Claude')).toContainText('WAITING FOR YOU');
    await expect(product.row('Codex')).toContainText('PROBABLY WAITING');
    await product.expectTabs(['Claude', 'Codex']);
    await product.approve('Codex');
    await product.expectStatus('Codex', 'idle');
  });

  await test.step('just after a reload, "1 waiting" leads to the terminal', async () => {
    await window.reload();
    await window.statusBar.getByText('1 waiting').click();
    await window.terminal.waitFor('Do you want to proceed?');
    await product.expectTabs(['Claude', 'Codex']);
    await product.showDashboard();
  });

  await machine.run('git', ['switch', '--create', 'refunds'], shop);
  // Both rows are on it, so their header says it once.
  await expect(product.dashboard.locator('.card .branch')).toHaveText(['refunds']);
});
