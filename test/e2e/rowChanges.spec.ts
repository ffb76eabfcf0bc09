import { readFile, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { expectAccessible } from '../support/editor/accessibility';
import { expect, test } from '../support/fixtures';
import { Product } from './product';

const CART = Array.from({ length: 30 }, (_, index) => `line ${index + 1}\n`).join('');
const PATCH = '*** Begin Patch\n*** Update File: cart.js\n@@\n-line 25\n+by codex\n*** End Patch';

test('rows count the edits of the real agents, two in one file are told of, and the Changes pane acts @extended', async ({
  editor,
  machine,
  models,
}) => {
  const shop = await machine.addProject('shop', { branch: 'main' });
  const cart = path.join(shop, 'cart.js');
  await writeFile(cart, CART);
  await machine.run('git', ['add', '.'], shop);
  await machine.run('git', ['commit', '--message=Add the cart'], shop);
  await writeFile(path.join(shop, 'notes.txt'), 'mine\n');
  const product = await Product.open(editor, shop);
  const { window } = product;
  const tally = (title: string) => product.titled(title).getByRole('button', { name: /^Show Changes/ });
  const start = async (agent: 'claude' | 'codex', title: string, calls: [string, object][]) => {
    const steps = calls.map((call) => ({ kind: 'use' as const, calls: [call] }));
    models[agent].script(title, title, [...steps, { kind: 'text', text: 'That is done.' }]);
    await product.run('newAgent', { task: title, cwd: shop, agent, mode: 'fullAccess' });
    await expect(product.titled(title)).toContainText('That is done.');
  };

  await test.step('a row has its count, which opens the diff', async () => {
    await start('claude', 'Round the total', [
      ['Read', { file_path: cart }],
      ['Edit', { file_path: cart, old_string: 'line 3\n', new_string: 'by claude\nand more\n' }],
      ['Write', { file_path: path.join(shop, 'src', 'round.js'), content: 'export {};\n' }],
      ['Bash', { command: 'true' }],
    ]);
    await expect(tally('Round')).toHaveText('2 files +3 −1');
    await expect(tally('Round')).toHaveAccessibleName(/1 shell command ran/);
    await tally('Round').press('Enter');
    await expect(window.page.locator('.multiDiffEditor')).toContainText('by claude');
  });

  await test.step('New Agent suggests a worktree, and two agents in one file are marked', async () => {
    await product.begin('newAgent');
    await expect(window.quickInput.rows.nth(1)).toContainText('"Round the total" is editing this checkout');
    await window.quickInput.cancel();
    await start('codex', 'Add the tax', [['exec_command', { cmd: `apply_patch <<'EOF'\n${PATCH}\nEOF` }]]);
    await expect(tally('Add the tax')).toHaveText('1 file +1 −1');
    await expect(window.toast('are both editing cart.js in shop')).toBeVisible();
    await expect(product.dashboard.locator('.collision')).toContainText([
      '"Add the tax" is also editing cart.js',
      '"Round the total" is also editing cart.js',
    ]);
  });

  await test.step('the pane lists the changes, and is still there after a diff', async () => {
    await window.commandResult('notifications.clearAll');
    await window.commandResult('workbench.action.closeAuxiliaryBar');
    await product.run('openDashboardInEditor');
    let page = (product.dashboard = await window.webview('.agent-detail'));
    await product.titled('Round').locator('.name').click();
    await page.getByRole('tab', { name: 'Changes 2' }).click();
    await expect(page.locator('.changes')).toContainText('1 shell command ran');
    await expect(page.locator('[data-other="notes.txt"]')).toBeVisible();
    await page.getByRole('checkbox', { name: 'Reviewed: cart.js' }).click();
    await expect(page.locator('.changes')).toContainText('1 reviewed');
    await expectAccessible(page);

    await page.locator('[data-file="src/round.js"] .change-main').click();
    await expect(window.page.locator('.multiDiffEditor')).toContainText('export');
    await window.tab('AI Workspace').click();
    page = product.dashboard = await window.webview('.changes');
    await expect(page.getByRole('checkbox', { name: 'Reviewed: cart.js' })).toBeChecked();
  });

  await test.step('undoing a turn takes its count and both marks away, and it can be put back', async () => {
    const page = product.dashboard;
    await page.getByRole('button', { name: 'Undo Turn 1' }).click();
    await expect(tally('Round')).toBeHidden();
    await expect(page.locator('.collision')).toHaveCount(0);
    expect(await readFile(cart, 'utf8')).toBe(CART.replace('line 25', 'by codex'));
    await page.getByRole('button', { name: 'Put Turn 1 Back' }).click();
    await expect(tally('Round')).toHaveText('2 files +3 −1');
  });

  await test.step('a closed row and a row of History have the count and the menu too', async () => {
    await product.closeWorkspace('shop');
    await expect(tally('Round')).toHaveText('2 files +3 −1');
    await product.showTab('Sessions');
    await product.dashboard.getByRole('button', { name: 'History' }).click();
    const past = product.dashboard.locator('.past', { hasText: 'Round the total' });
    await expect(past.locator('.tally')).toHaveText('2 files +3 −1');
    expect((await window.menuOf(past.locator('.name'))).join()).toMatch(/Changes.*Commit.*Undo/);
  });
});
