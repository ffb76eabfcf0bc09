import { readFile, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { expectedTranscript } from '../../extension/agents/claude/transcript';
import { expect, test } from '../support/fixtures';
import { DiffView } from './diff';
import { Product } from './product';

const CART =
  'export function total(items) {\n  let sum = 0;\n  // One\n  // Two\n  // Three\n  return sum;\n}\n';

test.use({
  viewport: { width: 1700, height: 950 },
  settings: { 'comments.openView': 'never', 'diffEditor.useInlineViewWhenSpaceIsLimited': false },
});

/** A real Claude has edited the cart, and written any further files. */
async function openShop({ editor, machine }, ...further: string[]) {
  const shop = await machine.addProject('shop', { branch: 'main' });
  const cart = path.join(shop, 'cart.ts');
  await writeFile(cart, CART);
  await writeFile(path.join(shop, 'notes.md'), 'Notes\n');
  await machine.run('git', ['add', '--all'], shop);
  await machine.run('git', ['commit', '--message=Cart'], shop);
  const product = await Product.open(editor, shop);
  await product.run('createWorkspace', { name: 'shop' });
  await product.newAgent('Claude', { name: 'api', cwd: shop, args: ['--permission-mode', 'acceptEdits'] });
  const steps = [
    ['Read', { file_path: cart }],
    ['Edit', { file_path: cart, old_string: 'return sum', new_string: 'sum += tax;\n  return round(sum)' }],
    ...further.map((name) => [
      'Write',
      { file_path: path.join(shop, name), content: 'export const RATE = 2;\n' },
    ]),
  ];
  await product.send('api', `steps ${JSON.stringify(steps)}`);
  await product.window.terminal.waitFor('done: ');
  await product.expectStatus('api', 'idle');
  return { product, shop, cart, diff: new DiffView(product.window) };
}

test('comments on a diff survive a reload, and reach the agent as one message @extended', async ({
  editor,
  machine,
  models,
}) => {
  const { product, shop, cart, diff } = await openShop({ editor, machine });
  const session = await product.sessionOf('api');
  await product.run('showChanges', { session });
  await diff.comment('modified', 'tax', 'Which tax?', 1);
  await diff.comment('original', 'return sum', 'This was fine.');

  await product.reload();
  await expect(diff.comments).toHaveText(['This was fine.', 'Which tax?']);
  await writeFile(cart, `// The cart\n${await readFile(cart, 'utf8')}`);
  await diff.titleButton('Send Review').dblclick();
  await expect(diff.comments).toHaveCount(0);
  await expect(diff.titleButton('Send Review')).toBeHidden();

  await models.claude.received('My review');
  const transcript = expectedTranscript(path.join(machine.home, '.claude'), shop, session);
  const reviews = async () =>
    (await readFile(transcript, 'utf8'))
      .split('\n')
      .filter((line) => line.includes('My review') && line.includes('"type":"user"'));
  await expect.poll(reviews).toHaveLength(1);
  for (const point of [
    'cart.ts:6 (as it was before your change)\n```\n  return sum;\n```\nThis was fine.',
    'cart.ts:7-8\n```\n  sum += tax;\n  return round(sum);\n```\nWhich tax?',
  ])
    expect((await reviews())[0]).toContain(JSON.stringify(point).slice(1, -1));
});

test('two agents’ diffs of one file keep their comments apart @extended', async ({
  editor,
  machine,
  models,
}) => {
  const { product, shop, diff } = await openShop({ editor, machine });
  const { page } = product.window;
  const gutter = page.locator('.comment-range-glyph:visible');
  const tabs = page.locator('.tab', { hasText: '(1 file)' });
  const openFile = async (name: string) => {
    await product.window.commandResult('workbench.action.quickOpen', path.join(shop, name));
    await product.window.quickInput.pick(name);
    await expect(page.locator('.tab.active')).toContainText(name);
  };
  const show = (terminal: string) => product.run('showChanges', { terminal });
  await show('api');
  await diff.comment('modified', 'round', 'For api');

  await product.newAgent('Codex', { name: 'web', cwd: shop, args: ['--sandbox', 'danger-full-access'] });
  const patch =
    '*** Begin Patch\n*** Update File: cart.ts\n@@\n-  let sum = 0;\n+  let sum = fee;\n*** End Patch';
  await product.send(
    'web',
    `use ${JSON.stringify([['exec_command', { cmd: `apply_patch <<'EOF'\n${patch}\nEOF` }]])}`,
  );
  await models.codex.resultOf('apply_patch');

  await test.step('an open diff does not take the other’s edit for its own', async () => {
    await tabs.click();
    await expect(diff.line('original', 'fee')).toBeVisible();
  });

  await show('web');
  await expect(diff.comments).toHaveCount(0);
  await expect(diff.titleButton('Send Review')).toBeHidden();
  await diff.comment('modified', 'fee', 'For web');
  await expect(diff.comments).toHaveText(['For web']);

  await test.step('showing a diff again replaces its tab, also under another count of commands', async () => {
    await product.send('api', 'run ls');
    await models.claude.resultOf('run ls');
    await product.expectStatus('api', 'idle');
    await show('api');
    await expect(page.locator('.tab.active')).toContainText('1 shell command');
    await expect(diff.comments).toHaveText(['For api']);
    await expect(tabs).toHaveCount(2);
  });

  await test.step('a tab that comes back in the background is its session’s', async () => {
    const labels = await page.locator('.tab').allTextContents();
    const index = labels.findIndex((label) => label.includes('(1 file)') && !label.includes('shell'));
    await product.reload();
    await expect(diff.comments).toHaveText(['For api']);
    await page.locator('.tab').nth(index).click();
    await expect(diff.comments).toHaveText(['For web']);
  });

  await test.step('a comment is edited and sent, and another deleted', async () => {
    await diff.root.getByRole('button', { name: 'Edit Comment' }).click();
    await expect(diff.box).toHaveClass(/focused/);
    await page.keyboard.insertText(' alone');
    await diff.root.getByRole('button', { name: 'Save Comment' }).click();
    await expect(diff.comments).toHaveText(['For web alone']);
    await diff.titleButton('Send Review').click();
    expect((await models.codex.received('For web alone')).prompts.join()).not.toContain('For api');

    await tabs.filter({ hasText: 'shell' }).click();
    await expect(diff.comments).toHaveText(['For api']);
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
    for (const left of [1, 0]) {
      await tabs.first().click({ button: 'middle' });
      await expect(tabs).toHaveCount(left);
    }
    await expect(page.locator('.tab.active')).toContainText('cart.ts');
    await expect(gutter).toHaveCount(0);
  });
});

test('a diff’s title bar acts on its session, and on the file with the cursor @extended', async ({
  editor,
  machine,
}) => {
  const { product, shop, diff } = await openShop({ editor, machine }, 'rate.ts');
  const { page, quickInput, statusBar } = product.window;
  await product.run('showChanges', { terminal: 'api' });
  await product.reload();
  for (const [code, name] of [
    ['RATE', 'rate.ts'],
    ['round', 'cart.ts'],
  ]) {
    await diff.line('modified', code).click({ position: { x: 60, y: 5 } });
    await diff.titleButton('Mark File as Reviewed').click();
    await expect(statusBar).toContainText(`Marked ${name} as reviewed`);
  }

  await diff.titleButton('More Actions').click();
  await page.getByRole('menuitem', { name: 'Undo a Turn…' }).click({ delay: 250 });
  await expect(quickInput.widget).toContainText('Undo a turn of');
  await page.keyboard.press('Escape');

  await diff.titleButton("Commit Agent's Edits").click();
  await quickInput.enter('Add tax', 'Commit 2 files');
  await expect(product.window.toast('Committed 2 files')).toBeVisible();
  expect(await machine.run('git', ['log', '-1', '--format=%s'], shop)).toContain('Add tax');

  await product.goTo('api');
  await expect(diff.titleButton("Commit Agent's Edits")).toBeHidden();
});
