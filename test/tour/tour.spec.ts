// Every view, empty and full, with the real agents. The pictures go to test-results/, and the manual's to docs/images/.
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { Product } from '../e2e/product';
import { call, reporting, resultMessage } from '../e2e/team';
import { expect, test } from '../support/fixtures';
import { Camera } from './camera';
import { unreachableByTab } from './keyboard';
import { writePast } from './past';

const TABS = ['Workspaces', 'Sessions', 'Teams', 'Threads'] as const;

test.use({ builtIns: true });

test('a tour of every view', async ({ editor, machine, models }, { outputDir }) => {
  const shop = await machine.addProject('shop', { branch: 'main' });
  const product = await Product.open(editor, shop);
  const { window, dashboard } = product;
  const camera = new Camera(window, outputDir);
  await window.commandResult('workbench.action.closeSidebar');

  for (const tab of TABS) {
    await product.showTab(tab);
    await expect(dashboard.getByRole('status').filter({ hasText: '…' })).toHaveCount(0);
    await camera.sidebar(`empty-${tab}`, dashboard);
  }

  await test.step('a team', async () => {
    await product.showTab('Workspaces');
    await product.run('createWorkspace', { name: 'blog' });
    await product.run('newPlainTerminal', { name: 'preview', cwd: machine.home });
    await product.closeWorkspace('blog');
    await product.run('createWorkspace', { name: 'shop' });
    await product.run('addRole', { name: 'lead', kind: 'orchestrator', description: 'Lead the rewrite.' });
    await product.newAgent('Claude', { name: 'lead', cwd: shop, role: 'lead' });
    await product.pressInToast('into AGENTS.md', 'No');
    await product.showTab('Teams');
    const members = [
      { name: 'api', description: 'Own the checkout API: orders, payments and refunds.' },
      { name: 'web', description: 'Own the checkout pages and their tests.', agent: 'codex' },
    ];
    await product.run('createTeam', { goal: `A checkout\ncall propose_team ${JSON.stringify({ members })}` });
    const review = await window.webview('.review');
    await camera.editorTab('review', review);
    await review.getByRole('button', { name: 'Create team' }).click();
    for (const name of ['api', 'web']) await product.expectStatus(name, 'idle');
    await models.claude.received('branch web');
    await writeFile(path.join(`${shop}-worktrees`, 'api', 'cart.ts'), 'export {};\n');

    const lead = (tool: string, input = {}) => call(product, 'lead', models.claude, tool, input);
    const { dispatch_id: id } = await lead('dispatch', {
      agent: 'api',
      task: `Add the cart endpoint.\n${reporting('Added, with tests.')}`,
    });
    await resultMessage(models.claude, id);
    await lead('dispatch', { agent: 'web', task: 'Build the payment page.\nhold' });
    await product.expectStatus('web', 'working');
    await camera.sidebar('Teams', dashboard);
  });

  await test.step('threads', async () => {
    await product.showTab('Threads');
    await product.run('setThreadsFolder', { path: shop });
    for (const name of ['checkout', 'search']) await product.run('createThread', { name });
    await product.run('createChildThread', { thread: 'checkout', name: 'refunds' });
    await product.run('linkRelatedThread', { thread: 'checkout', related: 'search' });
    await product.run('parkTopic', { thread: 'checkout', topic: 'Pay with a wallet' });
    const readme = path.join(shop, 'threads', 'checkout', 'README.md');
    const text = await readFile(readme, 'utf8');
    await writeFile(readme, text.replace('**Current focus**:', '**Current focus**: Retry declined cards'));
    await dashboard.locator('[data-thread="checkout"] .name').first().click();
    await expect(dashboard.getByText('Pay with a wallet')).toBeVisible();
    await camera.sidebar('Threads', dashboard);
  });

  await test.step('sessions', async () => {
    const session = writePast(machine, [shop]);
    await product.showTab('Sessions');
    await dashboard.getByRole('button', { name: 'History' }).click();
    await expect(dashboard.getByText('Refunds paid twice')).toBeVisible();
    await product.run('openTranscript', { session });
    await camera.editorTab('viewer', await window.webview('.viewer .message'));
    await camera.sidebar('Sessions', dashboard);
    await dashboard.getByRole('searchbox').fill('refund');
    await expect(dashboard.getByText('4 conversations')).toBeVisible();
    await camera.sidebar('search', dashboard);
    await dashboard.getByRole('searchbox').clear();
  });

  await test.step('a trust dialog, a retry and the menu of an agent', async () => {
    await product.showTab('Workspaces');
    const untrusted = path.join(machine.root, 'vendor');
    await mkdir(untrusted);
    await product.run('newClaudeTerminal', { name: 'vendor', cwd: untrusted });
    await expect(product.needs).toContainText('Asks something before it starts');
    await product.send('lead', 'busy 15');
    await expect(product.row('lead')).toContainText('retrying');
    await camera.sidebar('held-up', dashboard);
    await camera.menu('menu', dashboard, product.title('api'), 'More');
    models.claude.recover();
    await window.terminal.waitFor('echo: busy');
    await product.expectStatus('lead', 'idle');
    const removal = await product.begin('removeTerminal', { terminal: 'vendor' });
    await window.answerModal('Close and remove');
    await removal.result();
  });

  await test.step('agents that wait', async () => {
    await product.showTab('Workspaces');
    await product.run('newPlainTerminal', { name: 'dev server', cwd: shop });
    await product.send('api', 'run npm run migrate -- --latest');
    await expect(dashboard.getByRole('button', { name: 'Allow', exact: true })).toBeEnabled();
    await product.send('lead', 'ask');
    await expect(dashboard.getByText('Tabs or spaces?').first()).toBeVisible();
    await camera.sidebar('Workspaces', dashboard);
  });

  await test.step('the snapshot picker', async () => {
    await product.run('takeSnapshot');
    await product.begin('restoreSnapshot');
    await window.quickInput.pick('Taken by hand');
    await expect(window.quickInput.widget).toContainText('It is running already.');
    await camera.picker('snapshot', dashboard);
    await window.quickInput.cancel();
  });

  await test.step('the Tab key reaches every control', async () => {
    for (const tab of TABS) {
      await product.showTab(tab);
      await expect(dashboard.locator('.card, .session').first()).toBeVisible();
      // Git answers after the rows are there.
      if (tab === 'Teams') await expect(dashboard.getByText('1 file changed')).toBeVisible();
      expect.soft(await unreachableByTab(dashboard), tab).toEqual([]);
    }
  });

  await test.step('the wide tab', async () => {
    await window.commandResult('workbench.action.closeAuxiliaryBar');
    await product.run('openDashboardInEditor');
    product.dashboard = await window.webview('#root main');
    for (const tab of TABS) {
      await product.showTab(tab);
      await camera.editorTab(tab, product.dashboard);
    }
  });
});
