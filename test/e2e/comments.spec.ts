import { readFile, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { expect, test } from '../support/fixtures';
import { DiffView } from './diff';
import { Product } from './product';

const CART = 'export function total(items) {\n  let sum = 0;\n  return sum;\n}\n';

test.use({ viewport: { width: 1700, height: 950 }, settings: { 'comments.openView': 'never' } });

async function openShop(editor, machine) {
  const shop = await machine.addProject('shop', { branch: 'main' });
  await writeFile(path.join(shop, 'cart.ts'), CART);
  await writeFile(path.join(shop, 'notes.md'), 'Notes\n');
  await machine.run('git', ['add', '--all'], shop);
  await machine.run('git', ['commit', '--message=Cart'], shop);
  const product = await Product.open(editor, shop);
  await product.run('createWorkspace', { name: 'shop' });
  const tree = path.join(`${shop}-worktrees`, 'tax');
  await product.newAgent('Claude', { name: 'api', cwd: shop, worktree: 'tax' });
  return { product, shop: tree, cart: path.join(tree, 'cart.ts'), diff: new DiffView(product.window) };
}

test('comments on a diff survive a reload, and reach the agent as one message', async ({
  editor,
  machine,
  models,
}) => {
  const { product, cart, diff } = await openShop(editor, machine);
  await writeFile(cart, CART.replace('return sum', 'sum += tax;\n  return round(sum)'));
  await product.run('showChanges', { terminal: 'api' });
  await diff.comment('modified', 'tax', 'Which tax?', 1);
  await diff.comment('original', 'return sum', 'This was fine.');

  await product.reload();
  await expect(diff.comments).toHaveText(['This was fine.', 'Which tax?']);
  await writeFile(cart, `// The cart\n${await readFile(cart, 'utf8')}`);
  await diff.titleButton('Send Review').dblclick();
  await expect(diff.comments).toHaveCount(0);
  await expect(diff.titleButton('Send Review')).toBeHidden();

  const { prompts } = await models.claude.received('My review');
  expect(prompts.filter((prompt) => prompt.includes('My review'))).toHaveLength(1);
  await product.run('openTranscript', { session: await product.sessionOf('api') });
  const transcript = (await product.window.webview('text=My review')).locator('body');
  await expect(transcript).toContainText(
    /cart\.ts:3 \(as it was before your change\)\W+return sum;\W+This was fine/,
  );
  await expect(transcript).toContainText(/cart\.ts:4-5\W+sum \+= tax;\s+return round\(sum\);\W+Which tax\?/);
});

test('two agents’ diffs of one file keep their comments apart @extended', async ({ editor, machine }) => {
  const { product, shop, cart, diff } = await openShop(editor, machine);
  const { page } = product.window;
  const gutter = page.locator('.comment-range-glyph:visible');
  const openFile = async (name: string) => {
    await product.window.commandResult('workbench.action.quickOpen', path.join(shop, name));
    await product.window.quickInput.pick(name);
    await expect(page.locator('.tab.active')).toContainText(name);
  };
  await product.newAgent('Claude', { name: 'web', cwd: shop });
  await writeFile(cart, CART.replace('return sum', 'return round(sum)'));
  const show = (terminal: string) => product.run('showChanges', { terminal });

  await show('api');
  await diff.comment('modified', 'round', 'For api');
  await show('web');
  await expect(diff.comments).toHaveCount(0);
  await expect(diff.titleButton('Send Review')).toBeHidden();
  await diff.comment('modified', 'round', 'For web');
  await expect(diff.comments).toHaveText(['For web']);

  await test.step('showing a diff again replaces its tab', async () => {
    await show('api');
    await expect(diff.comments).toHaveText(['For api']);
    await expect(page.locator('.tab', { hasText: '(1 file)' })).toHaveCount(2);
  });

  await test.step('a tab that comes back in the background is its session’s', async () => {
    await product.reload();
    await expect(diff.comments).toHaveText(['For api']);
    await page.locator('.tab', { hasText: 'web against' }).click();
    await expect(diff.comments).toHaveText(['For web']);
  });

  await test.step('a comment is edited, and deleted', async () => {
    await diff.root.getByRole('button', { name: 'Edit Comment' }).click();
    await expect(diff.box).toHaveClass(/focused/);
    await page.keyboard.insertText(' alone');
    await diff.root.getByRole('button', { name: 'Save Comment' }).click();
    await expect(diff.comments).toHaveText(['For web alone']);
    await diff.root.getByRole('button', { name: 'Delete Comment' }).click();
    await expect(diff.comments).toHaveCount(0);
    await expect(diff.titleButton('Send Review')).toBeHidden();
  });

  await test.step('only a file under review has the gutter', async () => {
    await openFile('cart.ts');
    await expect(gutter.first()).toBeVisible();
    await openFile('notes.md');
    await expect(gutter).toHaveCount(0);
    await openFile('cart.ts');
    await expect(gutter.first()).toBeVisible();
    for (const name of ['api', 'web'])
      await page.locator('.tab', { hasText: new RegExp(`^${name}.*1 file`) }).click({ button: 'middle' });
    await expect(page.locator('.tab.active')).toContainText('cart.ts');
    await expect(gutter).toHaveCount(0);
  });
});
