import { appendFile, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { expect, test } from '../support/fixtures';
import { Product, runningAgents, savedTerminal, savedWorkspace } from './product';

test('workspaces and terminals are managed from menus and the palette', async ({ editor, machine }) => {
  const shop = await machine.addProject('shop');
  const product = await Product.open(editor, shop);
  const { window } = product;
  const clipboard = () => window.page.evaluate(() => navigator.clipboard.readText());

  await test.step('Escape leaves nothing half made', async () => {
    const opening = await product.begin('newPlainTerminal');
    await window.quickInput.enter('shop', 'New workspace');
    await expect(window.quickInput.widget).toContainText('Folder for the new terminal');
    await window.quickInput.cancel();
    await opening.result();
    await expect(product.dashboard.getByRole('button', { name: 'Create Workspace' })).toBeVisible();
  });

  await product.run('createWorkspace', { name: 'shop' });
  await product.run('newPlainTerminal', { name: 'dev', cwd: shop });

  await test.step('a refusal from a menu is shown', async () => {
    await window.contextMenu(product.row('dev'), 'More', 'Assign Conversation…');
    await expect(window.toast('AI Workspace: ')).toHaveCount(1);
    await window.commandResult('notifications.clearAll');
  });

  await test.step('a name follows both ways', async () => {
    await window.contextMenu(product.row('dev'), 'Rename Terminal or Session…');
    await expect(window.quickInput.widget).toContainText('Rename terminal');
    await window.commandResult('workbench.action.focusStatusBar');
    await window.quickInput.enter('server', 'Rename terminal');
    await product.expectTabs(['server']);
    await window.contextMenu(window.tab('server'), 'Rename...');
    await window.quickInput.enter('site');
    await expect(product.rowNames('shop')).toHaveText(['site']);
  });

  await test.step('the palette lists what makes sense now', async () => {
    await window.page.keyboard.press('F1');
    await window.quickInput.field.fill('>AI Workspace: Terminal');
    await expect(window.quickInput.rows.filter({ hasText: 'Rename Terminal' })).toBeVisible();
    await expect(window.quickInput.rows.filter({ hasText: /Terminal Path|Retry|Add Open/ })).toHaveCount(0);
    await window.quickInput.cancel();
  });

  await test.step('a command without an argument asks for its target', async () => {
    await product.begin('showTerminalPath');
    await window.quickInput.pick('site');
    await window.answerModal('Copy path');
    await expect.poll(clipboard).toBe(shop);
    await product.begin('showWorkspaceInfo');
    await expect(window.quickInput.widget).toContainText('Which workspace?');
    await window.quickInput.pick('shop');
    expect(await window.answerModal('Copy info')).toContain('Open in: this window');
    await expect.poll(clipboard).toContain((await savedWorkspace(editor, 'shop')).file);
  });

  await test.step('an import brings a second workspace, with its command untrusted', async () => {
    const file = path.join(machine.home, 'workspaces.json');
    const terminals = [
      { id: crypto.randomUUID(), name: 'docs', cwd: shop, kind: 'plain', startCommand: 'sleep 600' },
    ];
    const workspaces = [
      { id: crypto.randomUUID(), name: 'blog', lastActiveAt: null, terminalLocation: 'panel', terminals },
    ];
    await writeFile(file, `\uFEFF${JSON.stringify({ version: 2, workspaces })}\r\n`);
    await product.run('importWorkspaces', { file: '~/workspaces.json' });
    await expect(window.toast('Workspaces imported: 1')).toBeVisible();
  });

  await test.step('activating another asks what becomes of the current one', async () => {
    async function activate(workspace: string, answer: string): Promise<void> {
      const activation = await product.begin('activateWorkspace', { workspace });
      await window.answerModal(answer);
      await activation.result();
    }
    await activate('blog', 'Cancel');
    await product.expectStatus('docs', 'closed');
    await activate('blog', 'Keep both');
    expect(await window.answerModal('Open shell only')).toContain('sleep 600');
    await window.panelTerminal.waitFor('shop $');
    await product.expectTabs(['site']);
    await expect(product.card('blog')).toContainText('active');
    await activate('shop', 'Close and open');
    await product.expectStatus('docs', 'closed');
    await product.expectStatus('site', 'open');
  });

  await test.step('a workspace has its own terminal location', async () => {
    await window.contextMenu(product.card('blog').locator('header'), 'Workspace Settings…');
    await window.quickInput.pick('Follow the global setting');
    await expect.poll(() => savedWorkspace(editor, 'blog')).not.toHaveProperty('terminalLocation');
  });

  await test.step('removing a terminal', async () => {
    await window.contextMenu(product.row('docs'), 'Remove Terminal from Workspace');
    await expect(product.rowNames('blog')).toHaveText([]);
    await product.pressInToast('Removed "docs"', 'Undo');
    await expect(product.rowNames('blog')).toHaveText(['docs']);
    await window.contextMenu(product.row('site'), 'Remove Terminal from Workspace');
    await window.answerModal('Remove only');
    await expect(product.rowNames('shop')).toHaveText([]);
    await window.quickInput.palette('AI Workspace: Add Open Terminal to Workspace');
    await window.contextMenu(product.row('site'), 'Remove Terminal from Workspace');
    await window.answerModal('Close and remove');
    await product.expectTabs([]);
  });
});

test('new terminals ask for a folder, a worktree and a way to start @extended', async ({
  editor,
  machine,
  models,
}) => {
  const shop = await machine.addProject('shop', { branch: 'main' });
  const product = await Product.open(editor, shop);
  const { window } = product;
  const { quickInput } = window;
  await product.run('createWorkspace', { name: 'shop' });

  await test.step('a mistyped path is flagged, and survives a cancelled Browse', async () => {
    await window.page.keyboard.press('ControlOrMeta+Alt+T');
    await quickInput.enter('~/shpo', 'Folder for the new terminal');
    await expect(quickInput.rows.first()).toContainText('This folder does not exist');
    await quickInput.pick('Browse…');
    await expect(quickInput.field).toHaveValue(`${machine.home}/`);
    await quickInput.cancel();
    await expect(quickInput.field).toHaveValue('~/shpo');
    await quickInput.enter('~/shop');
    await product.expectTabs(['shop']);
  });

  await test.step('the shortcut works from inside a terminal', async () => {
    await window.terminal.waitFor('shop $');
    await window.terminal.press('ControlOrMeta+Alt+A');
    await expect(quickInput.widget).toContainText('Folder for Claude');
    await quickInput.pick('shop');
    await quickInput.enter('refunds', 'Name a worktree');
    await expect(quickInput.rows).toHaveCount(6);
    await quickInput.pick('New conversation, with full access');
    await product.expectStatus('refunds', 'idle');
    await expect(product.row('refunds').locator('.branch')).toHaveText('refunds');
    expect(await savedTerminal(editor, 'shop', 'refunds')).toMatchObject({
      cwd: `${shop}-worktrees/refunds`,
      fullAccess: true,
    });
  });

  await test.step('another extension that types into each new terminal does not reach the agent', async () => {
    await product.begin('newClaudeTerminal', { name: 'venv', cwd: shop });
    const pid = await product.shellOf('venv');
    await window.sendText(pid, 'sleep 1; export VIRTUAL_ENV=shop');
    await product.expectStatus('venv', 'idle');
    expect(await product.talk('venv', 'hello', models.claude)).toEqual(['hello']);
  });

  await test.step('a slow shell without integration starts its agent once', async () => {
    await editor.changeSettings({ 'terminal.integrated.shellIntegration.enabled': false });
    await appendFile(path.join(machine.home, '.bashrc'), 'sleep 3\n');
    await product.newAgent('Codex', { name: 'bare', cwd: shop });
    expect(await product.talk('bare', 'hello', models.codex)).toEqual(['hello']);
    expect(await runningAgents(machine)).toHaveLength(3);
  });
});
