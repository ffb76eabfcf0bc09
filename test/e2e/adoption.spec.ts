import { writeFile } from 'node:fs/promises';
import path from 'node:path';
import { expect, test } from '../support/fixtures';
import { GENERATED_TITLE } from '../support/models/standIn';
import { Product, runningAgents, savedTerminal, savedWorkspace } from './product';

test('terminals and agents started by hand come back after a crash @extended', async ({
  editor,
  machine,
  models,
}) => {
  const [shop, api] = [await machine.addProject('shop'), await machine.addProject('api')];
  const work = await machine.addClaudeConfig('work');
  // Before the window opens, since the editor takes a while to notice a new task.
  await machine.run('mkdir', [path.join(shop, '.vscode')]);
  const tasks = [{ label: 'serve', type: 'shell', command: 'sleep 600', problemMatcher: [] }];
  await writeFile(path.join(shop, '.vscode', 'tasks.json'), JSON.stringify({ version: '2.0.0', tasks }));
  let product = await Product.open(editor, shop);
  let { window } = product;
  const titles = ['by hand', GENERATED_TITLE];

  await test.step('with no workspace, the tab menu makes one', async () => {
    await window.commandResult('workbench.action.createTerminalEditor');
    await window.terminal.waitFor('shop $');
    await window.contextMenu(window.tab('bash'), 'Add Open Terminal to Workspace');
    await window.quickInput.enter('shop', 'Name of the workspace');
    await product.expectTabs(['shop']);
  });

  await test.step('Claude started after cd, under another config folder', async () => {
    await window.terminal.run('cd ../api && CLAUDE_CONFIG_DIR=~/work claude --model opus "by hand"');
    await window.terminal.waitFor('echo: by hand');
    await product.expectStatus('shop', 'idle');
    await expect
      .poll(() => savedTerminal(editor, 'shop', 'shop'))
      .toMatchObject({ agent: 'claude', cwd: api, home: work, flags: ['--model=opus'] });
  });

  await test.step('a new terminal joins, and Codex in it is captured', async () => {
    await window.commandResult('workbench.action.createTerminalEditor');
    await expect(window.toast('"shop 2" has joined')).toBeVisible();
    await window.terminal.run('codex --yolo');
    await product.expectStatus('shop 2', 'idle');
    await product.talk('shop 2', 'codex by hand', models.codex);
  });

  await test.step('Remove takes one out again and leaves it running', async () => {
    await window.commandResult('workbench.action.createTerminalEditor');
    await product.pressInToast('"shop 3" has joined', 'Remove');
    await expect(product.rowNames('shop')).toHaveText(titles);
    expect(await window.terminals()).toHaveLength(3);
    await window.terminal.run('exit');
  });

  await test.step('tasks and other extensions are only suggested', async () => {
    await window.createTerminal({ name: 'linter' });
    await expect(window.toast('Add the terminal "linter"')).toBeVisible();
    await expect(product.rowNames('shop')).toHaveText(titles);
    await product.pressInToast('Add the terminal "linter"', 'Add');
    await expect(product.rowNames('shop')).toHaveText([...titles, 'linter']);

    await window.runCommand('workbench.action.tasks.runTask', 'serve');
    await expect(window.toast('Add the terminal "serve"')).toBeVisible();
  });

  await test.step('what a reload or a restart revives is not new', async () => {
    await window.commandResult('workbench.action.closePanel');
    await window.panelLayout.untilSaved(1);
    await product.reload();
    await product.expectStatus('linter', 'open');
    await editor.restart();
    product = await Product.open(editor, shop);
    ({ window } = product);
    await product.run('activateWorkspace', { workspace: 'shop' });
    await expect(product.card('shop')).toContainText('All 3 are back');
    expect((await savedWorkspace(editor, 'shop')).terminals).toHaveLength(3);
  });

  expect(await product.talk('shop', 'again', models.claude)).toEqual(['by hand', 'again']);
  expect(await product.talk('shop 2', 'again', models.codex)).toEqual(['codex by hand', 'again']);
  const [claude, codex] = (await runningAgents(machine)).map(({ command }) => command).sort();
  expect(claude).toContain('--model=opus');
  expect(codex).toContain('--yolo');

  await test.step('a conversation resumed by hand elsewhere leaves its old terminal', async () => {
    const id = await product.sessionOf('shop');
    await product.send('shop', '/exit');
    await expect(product.row('shop')).toContainText('Claude exited');
    await product.goTo('linter');
    await window.terminal.run(`CLAUDE_CONFIG_DIR=~/work claude --resume ${id}`);
    await expect(product.row('linter')).toHaveAttribute('data-session-id', id);
    await expect.poll(() => savedTerminal(editor, 'shop', 'shop')).not.toHaveProperty('session');
  });
});
