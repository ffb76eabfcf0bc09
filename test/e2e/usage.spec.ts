import { rmSync } from 'node:fs';
import path from 'node:path';
import { uuid } from '../support/builders';
import { expectAccessible } from '../support/editor/accessibility';
import { expect, test } from '../support/fixtures';
import { claude, writeClaude } from '../support/transcripts';
import { Product } from './product';

test('Usage follows both agents as they spend, and keeps what has expired @extended', async ({
  editor,
  machine,
  models,
}) => {
  const shop = await machine.addProject('shop', { branch: 'main' });
  const timestamp = new Date(Date.now() - 2 * 86_400_000).toISOString();
  const usage = { input_tokens: 5000, output_tokens: 700, cache_read_input_tokens: 90_000 };
  const old = writeClaude(path.join(machine.home, '.claude'), uuid('a'), [
    claude.user('Old <b>work</b>'),
    claude.reply('Long done.', { id: 'm1', model: 'opus', usage }, { timestamp }),
  ]);
  const product = await Product.open(editor, shop);
  const { window } = product;
  const findTab = async () => (product.dashboard = await window.webview('.usage'));
  const table = (name: string) => product.dashboard.getByRole('table', { name, exact: true });
  const rows = (name: string) => table(name).locator('tbody tr');

  await test.step('it opens from the palette, with no agent running', async () => {
    await product.run('createWorkspace', { name: 'shop' });
    await window.commandResult('workbench.action.closeAuxiliaryBar');
    await window.quickInput.palette('AI Workspace: Show Usage');
    await findTab();
    await expect(rows('Usage')).toHaveText([/^Old <b>work<\/b> Claude · shop5K700090K$/]);
    await expect(table('Spending now')).toBeHidden();
  });

  await test.step('real agents show as spending now, and their rows lead to them', async () => {
    await product.run('newClaudeTerminal', { name: 'lead', cwd: shop, args: ['tokens 30000'] });
    await product.run('newCodexTerminal', { name: 'api', cwd: shop, args: ['hold'] });
    await product.run('showUsage');
    await findTab();
    await expect(rows('Spending now')).toHaveText([/^lead.*30K20/]);
    await models.codex.release();
    await expect(rows('Spending now')).toHaveText([/^lead.*30K20/, /^api.*1K20/]);
    await table('Usage').getByRole('button', { name: 'api' }).click();
    await expect(product.dashboard.locator('.usage-selected')).toHaveText('This conversation 1.02K tokens');
    await expect(table('Usage').getByRole('button', { name: 'api' })).toBeFocused();
    await table('Spending now').getByRole('button', { name: 'lead' }).press('Enter');
    await expect(product.dashboard.locator('.usage-selected')).toHaveText('This conversation 30K tokens');
    await expect(table('Spending now').getByRole('button', { name: 'lead' })).toBeFocused();
    await expect(product.dashboard.getByRole('tab', { name: 'Usage' })).toHaveAttribute(
      'aria-selected',
      'true',
    );
    await expectAccessible(product.dashboard);
  });

  await test.step('the choices and the totals come back after a reload, without the transcript', async () => {
    await product.dashboard.getByLabel('Group by').selectOption('By agent');
    await expect(rows('Usage')).toHaveText([/^Claude 35K/, /^Codex 1K/]);
    rmSync(old);
    await window.reload();
    await findTab();
    await expect(rows('Usage')).toHaveText([/^Claude 35K/, /^Codex 1K/]);
    await product.dashboard.getByLabel('Period').selectOption('Today');
    await expect(rows('Usage')).toHaveText([/^Claude 30K/, /^Codex 1K/]);
  });
});
