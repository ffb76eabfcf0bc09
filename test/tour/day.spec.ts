// The scene of the manual's pictures.
import path from 'node:path';
import { Product } from '../e2e/product';
import { expect, test } from '../support/fixtures';
import { subscribeClaude } from '../support/models/accounts';
import { inSeconds } from '../support/models/quota';
import { Camera } from './camera';
import { makeRepositories, startAgents } from './day';
import { writePast } from './past';

test.use({ builtIns: true });

test("a day's work", async ({ editor, machine }, { outputDir }) => {
  const repositories = await makeRepositories(machine);
  const { shop } = repositories;
  const session = writePast(machine, Object.values(repositories));
  const [resetsAt, week] = [inSeconds(7000), { percent: 8, resetsAt: inSeconds(300_000) }];
  await subscribeClaude(path.join(machine.home, '.claude'), 'own');
  machine.models.claude.setQuota({ fiveHours: { percent: 42, resetsAt }, week });
  machine.models.codex.setQuota({ fiveHours: { percent: 13, resetsAt }, week });
  const product = await Product.open(editor, shop);
  const { window, dashboard } = product;
  const camera = new Camera(window, outputDir);
  await window.commandResult('workbench.action.closeSidebar');
  await expect(dashboard.getByText('306 conversations')).toBeVisible();
  await camera.sidebar('first-run', dashboard);

  await startAgents(product, machine, repositories);
  for (const name of ['dev', 'logs', 'scratch']) await product.run('newPlainTerminal', { name, cwd: shop });
  await product.run('setStartCommand', { terminal: 'dev', command: 'npm run dev' });
  for (const name of ['scratch', 'logs']) await window.closeTab(name);
  await product.titled('Round the cart').locator('.name').click();
  const more = 'Mention guests too.';
  const answer = 'It now opens with guest checkout. Shall I publish it on Monday?';
  machine.models.claude.script(more, '', [{ kind: 'text', text: answer }]);
  await product.run('reply', { terminal: 'blog 2', text: more });
  await expect(product.titled('Draft the release')).toContainText('unread');
  await camera.sidebar('Workspaces', dashboard);
  await product.titled('Review the refund').hover();
  await expect(dashboard.getByRole('tooltip')).toBeVisible();
  await camera.everything('hover');

  await product.begin('newAgent');
  await window.quickInput.widget.getByPlaceholder('What should it do?').fill('Let a guest track an order');
  await camera.everything('new-agent');
  await window.quickInput.cancel();
  await product.begin('goToSession');
  await expect(window.quickInput.rows.first()).toContainText('Migrate');
  await camera.everything('switcher');
  await window.quickInput.cancel();

  await product.showTab('Sessions');
  await dashboard.getByRole('button', { name: 'History' }).click();
  await product.run('openTranscript', { session });
  await window.webview('.viewer .message');
  await camera.sidebar('Sessions', dashboard);
  await camera.publish('sessions');

  await window.commandResult('workbench.action.closeAuxiliaryBar');
  await product.run('openDashboardInEditor');
  const wide = (product.dashboard = await window.webview('.agent-detail'));
  await expect(wide.getByRole('button', { name: 'Allow', exact: true })).toBeEnabled();
  await camera.editorTab('waiting', wide);
  await product.titled('Rewrite the checkout').locator('.name').click();
  await wide.getByPlaceholder('Queue the next task').fill('Then add Apple Pay.');
  await wide.getByRole('button', { name: 'Queue' }).click();
  await expect(wide.locator('.pending')).toBeVisible();
  await camera.editorTab('queued', wide);
  await product.titled('Round the cart').locator('.name').click();
  await expect(wide.locator('.conversation')).toContainText('a fraction of a cent');
  await wide.getByRole('textbox', { name: /^Reply to/ }).fill('Yes, and one for a free cart.');
  await camera.editorTab('finished', wide);
  await camera.publish('dashboard');
  await wide.getByRole('tab', { name: 'Changes 1' }).click();
  await expect(wide.locator('[data-file="src/cart.ts"]')).toBeVisible();
  await camera.editorTab('changes', wide);
  await wide.getByRole('tab', { name: 'Conversation' }).click();
  await product.showTab('Sessions');
  await camera.editorTab('Sessions', wide);

  machine.models.claude.setQuota({ fiveHours: { percent: 100, resetsAt }, week });
  await product.run('reply', { terminal: 'blog 2', text: 'Yes, on Monday.' });
  await product.showTab('Workspaces');
  await product.titled('Draft the release').locator('.name').click();
  await expect(
    wide.locator('.agent-detail').getByRole('button', { name: 'Continue at Reset' }),
  ).toBeEnabled();
  await wide.locator('.quota-line').click();
  await wide.getByRole('tab', { name: 'Usage' }).click();
  await expect(wide.getByRole('table', { name: 'Spending now' })).toBeVisible();
  await camera.editorTab('usage', wide);
});
