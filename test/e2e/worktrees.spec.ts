import { existsSync } from 'node:fs';
import { readdir, readFile, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { expect, test } from '../support/fixtures';
import { Product } from './product';
import { call } from './team';

test('nothing in a worktree is merged or deleted unseen @extended', async ({ editor, machine, models }) => {
  const lib = await machine.addProject('lib', { branch: 'main' });
  const shop = await machine.addProject('shop', { branch: 'main' });
  const login = path.join(`${shop}-worktrees`, 'feature-login');
  const git = (folder: string, ...args: string[]) => machine.run('git', args, folder);
  const commit = async (folder: string, files: Record<string, string>) => {
    for (const [name, text] of Object.entries(files)) await writeFile(path.join(folder, name), text);
    await git(folder, 'add', '--all');
    await git(folder, 'commit', '--message=Work');
  };
  await commit(lib, { 'lib.ts': 'lib' });
  await git(shop, '-c', 'protocol.file.allow=always', 'submodule', 'add', lib, 'lib');
  await commit(shop, { 'AGENTS.md': 'Rules\n', '.gitignore': '*.log\n', 'logo.png': '\0old' });

  const product = await Product.open(editor, shop);
  const { page, quickInput } = product.window;
  await product.run('createWorkspace', { name: 'shop' });
  await product.run('addRole', { name: 'boss', kind: 'orchestrator', description: 'Lead.' });
  await product.run('addRole', { name: 'hand', kind: 'worker', description: 'Work.' });
  await product.newAgent('Claude', { name: 'lead', cwd: shop, role: 'boss' });
  await product.pressInToast('The file is tracked', 'No');
  await product.newAgent('Claude', { name: 'api', cwd: shop, role: 'hand', worktree: 'feature/login' });
  expect(await readFile(path.join(login, 'AGENTS.md'), 'utf8')).toBe('Rules\n');
  expect(await readFile(path.join(login, 'lib', 'lib.ts'), 'utf8')).toBe('lib');
  await call(product, 'lead', models.claude, 'dispatch', { agent: 'api', task: 'Build the login page' });
  await models.claude.received('A task from your orchestrator');

  await test.step('the diff has the binary files', async () => {
    await commit(login, { 'logo.png': '\0newer', 'font.woff': '\0a', 'login.ts': 'export {};\n' });
    await product.run('showChanges', { terminal: 'api' });
    for (const text of [/4\sbytes/, /6\sbytes/, 'font.woff', /export\s\{\}/])
      await expect(page.locator('.multiDiffEditor')).toContainText(text);
    await page.screenshot({ path: test.info().outputPath('diff.png') });
  });

  await test.step('cleaning names every file, and the open task', async () => {
    for (let n = 10; n < 50; n++) await writeFile(path.join(login, `${n}.log`), '');
    await product.closeWorkspace('shop');
    // Claude takes a moment to exit, and its worktree is in use until then.
    const registry = path.join(machine.home, '.claude', 'sessions');
    await expect.poll(async () => (await readdir(registry)).join()).not.toContain('.json');
    const cleaning = await product.begin('cleanWorktrees');
    await quickInput.pick('It has an open task.');
    await quickInput.widget.getByRole('button', { name: 'OK' }).click();
    await expect(quickInput.widget).toContainText('These would be deleted with feature-login');
    await page.screenshot({ path: test.info().outputPath('files.png') });
    await quickInput.widget.getByRole('textbox').fill('49');
    await quickInput.pick('49.log');
    expect(await product.window.answerModal('Remove')).toContain('is cancelled: Build the login page');
    await cleaning.result();
    expect([existsSync(login), existsSync(path.join(shop, 'lib', 'lib.ts'))]).toEqual([false, true]);
  });
});
