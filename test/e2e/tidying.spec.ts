import { existsSync } from 'node:fs';
import { readFile, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { uuid } from '../support/builders';
import { expectAccessible } from '../support/editor/accessibility';
import { expect, test } from '../support/fixtures';
import { claude, writeClaude } from '../support/transcripts';
import { until } from '../support/until';
import { dataFolderOf, Product } from './product';

test('History is tidied from its rows, and a file leads to the conversations that edited it @extended', async ({
  editor,
  machine,
}) => {
  const shop = await machine.addProject('shop');
  const [folder, cart] = [path.join(machine.home, '.claude'), path.join(shop, 'cart.ts')];
  await writeFile(cart, 'total\n');
  const inShop = (records: object[]) => records.map((each) => ({ ...each, cwd: shop }));
  const edit = { file_path: cart, old_string: 'sum', new_string: 'total' };
  const work = [
    claude.user('Fix the total'),
    claude.call('e', 'Edit', edit),
    {
      ...claude.result('e', 'Updated.'),
      toolUseResult: {
        filePath: cart,
        structuredPatch: [{ oldStart: 1, oldLines: 1, newStart: 1, newLines: 1, lines: ['-sum', '+total'] }],
      },
    },
    claude.call('b', 'Bash', { command: 'npm run migrate' }),
    claude.result('b', 'ok'),
  ];
  writeClaude(folder, uuid('a'), inShop(work), 1);
  writeClaude(folder, uuid('b'), inShop([claude.user('Talk about cart.ts')]), 2);
  writeClaude(folder, uuid('c'), [claude.user('Draft a post', { cwd: '/srv/blog' })], 3);
  const product = await Product.open(editor, shop);
  const { dashboard, window } = product;
  const row = (digit: string) => dashboard.locator(`.entry[data-session-id="${uuid(digit)}"]`);
  const press = (name: string) => dashboard.getByRole('button', { name }).click();
  const expectLines = (names: string[]) => expect(dashboard.locator('.history .name')).toHaveText(names);
  await product.showTab('Sessions');
  await press('History');

  await test.step('pin, rename, hide and unhide', async () => {
    await press('Group by Repository');
    await window.contextMenu(row('a'), 'Pin');
    await expectLines(['Pinned', 'Fix the total', 'blog', 'Draft a post', 'shop', 'Talk about cart.ts']);
    await window.contextMenu(row('a'), 'Rename Terminal or Session…');
    await window.quickInput.enter('Totals', 'Rename conversation');
    await window.contextMenu(row('c'), 'Hide from History');
    await expectLines(['Pinned', 'Totals', 'shop', 'Talk about cart.ts']);
    await press('Show Hidden (1)');
    await expectAccessible(dashboard);
    await window.contextMenu(row('c'), 'Unhide');
    await expectLines(['Pinned', 'Totals', 'blog', 'Draft a post', 'shop', 'Talk about cart.ts']);
  });

  await test.step('the offer keeps what is about to expire', async () => {
    await expect(dashboard.locator('.expiry')).toHaveCount(2);
    await expect(dashboard.locator('.offer')).toContainText(/all 2 \(\d kB\)/);
    await press('Keep all');
    await expect(dashboard.locator('.offer, .expiry')).toHaveCount(0);
    expect(existsSync(path.join(dataFolderOf(editor), 'kept', uuid('c'), 'transcript.jsonl'))).toBe(true);
  });

  await test.step('a command is found, and opens in the viewer', async () => {
    await dashboard.getByRole('searchbox').fill('migrate npm');
    await expect(dashboard.locator('.snippet')).toHaveText(['Ran npm run migrate']);
    await row('a').locator('.name').click();
    await expect((await window.webview('.viewer')).getByRole('search')).toContainText('1 of 1');
  });

  await test.step("the Explorer's menu, the tab's and the palette filter by a file", async () => {
    await window.commandResult('workbench.view.explorer');
    const inExplorer = window.page.getByRole('treeitem', { name: 'cart.ts' });
    await inExplorer.dblclick();
    const title = 'Conversations That Edited This File';
    for (const ask of [
      () => window.contextMenu(inExplorer, title),
      () => window.contextMenu(window.tab('cart.ts'), title),
      () => window.contextMenu(window.page.locator('.editor-instance .view-line').first(), title),
      async () => {
        await window.commandResult('workbench.action.focusActiveEditorGroup');
        await window.commandResult('workbench.action.quickOpen', '>That Edited');
        await window.quickInput.pick(title);
      },
    ]) {
      await ask();
      await expect(dashboard.locator('.snippet')).toHaveText(['Edited cart.ts']);
      await press('Remove the filter cart.ts');
      await expect(dashboard.locator('.history')).toBeVisible();
    }
    await product.run('searchSessionsByFile');
    await row('a').locator('.name').click();
    await expect((await window.webview('.viewer')).getByRole('search')).toContainText(/1 of \d/);
  });
});

test("a pinned conversation outlives Claude's own clean-up, with its subagent @extended", async ({
  editor,
  machine,
  models,
}) => {
  const shop = await machine.addProject('shop');
  const [pinned, other] = ['a', 'b'].map((digit) =>
    uuid(digit).replace(/-(\w{4})-\w(\w{3})-\w/, '-$1-4$2-a'),
  );
  const print = (...args: string[]) =>
    machine.run('claude', ['--allowedTools=Bash', '--print', ...args], shop);
  const filesOf = async (id: string) =>
    (await machine.run('find', ['.claude/projects', '-type', 'f', '-path', `*${id}*`]))
      .split('\n')
      .filter(Boolean)
      .sort()
      .map((file) => path.join(machine.home, file));
  await print('--session-id', pinned, 'remember the walrus');
  await print('--session-id', other, 'not pinned');
  const product = await Product.open(editor, shop);
  const { dashboard, window } = product;
  const row = (id: string) => dashboard.locator(`.entry[data-session-id="${id}"]`);
  await product.showTab('Sessions');
  await dashboard.getByRole('button', { name: 'History' }).click();
  await product.run('createWorkspace', { name: 'shop' });
  await product.run('pinSession', { session: pinned });

  const steps = `steps ${JSON.stringify([
    ['Agent', { description: 'Look around', prompt: 'count the penguins', subagent_type: 'general-purpose' }],
    ['Bash', { command: 'seq 1 30000' }],
  ])}`;
  await print('--resume', pinned, steps);
  const files = await filesOf(pinned);
  const contents = await Promise.all(files.map((file) => readFile(file, 'utf8')));
  expect(files.join()).toMatch(/subagents.*\.jsonl.*subagents.*\.meta\.json.*tool-results/);
  const copyOf = (file: string) =>
    path.join(dataFolderOf(editor), 'kept', pinned, file.replace(new RegExp(`.*${pinned}`), 'transcript'));
  await expect
    .poll(() => Promise.all(files.map((file) => readFile(copyOf(file), 'utf8').catch(String))))
    .toEqual(contents);

  await test.step('Claude deletes both, some seconds after it starts', async () => {
    await machine.run('find', ['.claude/projects', '-exec', 'touch', '-d', '40 days ago', '{}', '+']);
    await machine.run('rm', ['-f', '.claude/.last-cleanup']);
    const sweeping = print('hold');
    await until(
      'the clean-up',
      async () => [...(await filesOf(pinned)), ...(await filesOf(other))].length === 0,
    );
    models.claude.release();
    await sweeping;
    await expect(row(pinned)).toContainText('kept copy');
    await expect(row(other)).toBeHidden();
  });

  await test.step('it is found and read, and so is its subagent', async () => {
    await product.run('unpinSession', { session: pinned });
    await dashboard.getByRole('searchbox').fill('walrus echo');
    await row(pinned).locator('.name').click();
    await window.webview('.viewer :text("echo: remember the walrus")');
    await product.run('openTranscript', { session: /agent-(\w+)\.jsonl/.exec(files.join())[1] });
    await window.webview('.viewer :text("echo: count the penguins")');
  });

  await test.step('a resume puts every file back', async () => {
    await product.run('renameTerminal', { session: pinned, name: 'Walrus notes' });
    await product.run('goToSession', { session: pinned });
    await product.showTab('Workspaces');
    await expect(product.titled('Walrus notes')).toHaveAttribute('data-status', 'idle');
    expect(await filesOf(pinned)).toEqual(files);
    expect((await product.talk('Walrus notes', 'again', models.claude))[0]).toBe('remember the walrus');
    const now = await Promise.all(files.map((file) => readFile(file, 'utf8')));
    expect(now.map((text, index) => text.startsWith(contents[index]))).not.toContain(false);
    expect(now.join()).not.toContain('Walrus notes');
  });
});
