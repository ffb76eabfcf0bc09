import { appendFile, mkdir, readdir, readFile, rename, rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { expect, test } from '../support/fixtures';
import { runningProcesses, untilEnded } from '../support/machine/processes';
import { Product, runningAgents, savedTerminal, savedWorkspace, dataFolderOf } from './product';

test('what cannot come back says why, stays saved and can be retried @extended', async ({
  editor,
  machine,
  models,
}) => {
  const [shop, doomed] = [await machine.addProject('shop'), await machine.addProject('doomed')];
  const product = await Product.open(editor, shop);
  const { window } = product;
  // Or a lost one would be put back. Only an open window knows where a setting of the machine goes.
  await editor.changeSettings({ 'aiWorkspace.keepTranscripts': false });
  await product.run('createWorkspace', { name: 'shop' });
  await product.newAgent('Claude', { name: 'lead', cwd: shop });
  await product.talk('lead', 'remember me', models.claude);
  await product.newAgent('Codex', { name: 'api', cwd: shop });
  await product.talk('api', 'and me', models.codex);
  await product.run('newPlainTerminal', { name: 'moved', cwd: doomed });
  await product.run('newPlainTerminal', { name: 'fine', cwd: shop });

  await test.step('a closed terminal stays saved, and a click opens just that one', async () => {
    await window.closeTab('fine');
    await product.expectStatus('fine', 'closed');
    await product.closeWorkspace('shop');
    await product.row('fine').click();
    await product.expectTabs(['fine']);
    await product.closeWorkspace('shop');
  });

  await test.step('a missing agent and a missing folder hold nothing else back', async () => {
    await rm(doomed, { recursive: true });
    await rename(path.join(machine.bin, 'codex'), path.join(machine.home, 'my codex'));
    await window.contextMenu(product.card('shop').locator('header'), 'Activate Workspace');
    await product.expectStatus('lead', 'idle');
    await expect(window.quickInput.widget).toContainText('The folder of "moved" is gone');
    await window.quickInput.cancel();
    await expect(product.card('shop')).toContainText('2 of 4 came back');
    await expect(product.row('api')).toContainText('npm install -g @openai/codex');
    await expect(product.row('moved')).toContainText(`Its folder is gone: ${doomed}`);
    await expect(window.toast('Could not open "api", "moved"')).toBeVisible();

    await editor.changeSettings({ 'aiWorkspace.codex.path': '~/my codex' });
    await product.card('shop').getByRole('button', { name: 'Retry the rest' }).click();
    await window.quickInput.enter('~/shop', 'The folder of "moved" is gone');
    await expect(product.card('shop')).toContainText('All 4 are back');
    expect(await savedTerminal(editor, 'shop', 'moved')).toMatchObject({ cwd: shop });
    expect(await product.talk('api', 'found', models.codex)).toEqual(['and me', 'found']);
  });

  await test.step('an agent that has exited is resumed in a new shell', async () => {
    await product.send('lead', '/exit');
    await expect(product.row('lead')).toContainText('Claude exited');
    await window.contextMenu(product.row('lead'), 'Activate This Terminal Only');
    await product.expectStatus('lead', 'idle');
    expect(await product.talk('lead', 'still you', models.claude)).toContain('remember me');
  });

  await test.step('a lost transcript never becomes a blank conversation, and Escape leaves no shell', async () => {
    // They outlive their shells by a moment, in which Claude may still write.
    const agents = await runningAgents(machine);
    await product.closeWorkspace('shop');
    await untilEnded(agents.map(({ pid }) => pid));
    await rm(path.join(machine.home, '.claude', 'projects'), { recursive: true, maxRetries: 5 });
    await editor.changeSettings({ 'aiWorkspace.codex.askOnRestore': true });
    const activation = await product.begin('activateWorkspace', { workspace: 'shop' });
    await expect(window.quickInput.widget).toContainText('The transcript of "lead" is gone');
    await window.quickInput.cancel();
    await expect(window.quickInput.widget).toContainText('Which conversation should "api" open?');
    await window.quickInput.cancel();
    await activation.result();
    await expect(product.row('lead')).toContainText('Its transcript is gone');
    await expect(product.row('api')).toContainText('skipped');
    await product.expectTabs(['moved', 'fine']);

    await product.row('api').click();
    await window.quickInput.pick('Resume the last conversation in this folder');
    await product.expectStatus('api', 'idle');
    expect(await product.talk('api', 'last', models.codex)).toEqual(['and me', 'found', 'last']);
  });

  await test.step('a launch that fails, and one that stops at the trust dialog', async () => {
    await product.run('newClaudeTerminal', { name: 'typo', cwd: shop, args: ['--no-such-flag'] });
    await expect(product.row('typo')).toContainText('Claude exited with code 1');
    const untrusted = path.join(machine.root, 'untrusted');
    await mkdir(untrusted);
    await product.run('newClaudeTerminal', { name: 'stuck', cwd: untrusted });
    await expect(product.needs).toContainText(/stuck.*Asks something before it starts/);
    await product.expectStatus('stuck', 'waiting');
    await product.goTo('fine');
    await product.needs.getByRole('button', { name: 'Go to terminal' }).click();
    await window.terminal.waitFor(/trust/i);
  });
});

test('a damaged workspace file is set aside and its last good version offered @extended', async ({
  editor,
  machine,
}) => {
  const shop = await machine.addProject('shop');
  let product = await Product.open(editor, shop);
  const name = '<b>$(zap) [x](command:workbench.action.reloadWindow)';
  await product.run('createWorkspace', { name });
  await product.run('newPlainTerminal', { name: 'dev', cwd: shop });
  await product.run('createWorkspace', { name: 'blog' });
  await expect(product.run('createWorkspace', { name: ' BLOG ' })).rejects.toThrow('already exists');
  await expect(product.run('newPlainTerminal', { cwd: 5 })).rejects.toThrow('cwd');
  const { file } = await savedWorkspace(editor, name);

  await editor.powerCut();
  await writeFile(file, '');
  await editor.restart();
  product = await Product.open(editor, shop);
  const warning = product.window.toast('the file is empty');
  await expect(warning).toHaveCount(1);
  await expect(warning.locator('.notification-list-item-message a')).toHaveCount(0);
  await expect(product.card('blog')).toBeVisible();
  expect(await readdir(path.join(dataFolderOf(editor), 'damaged'))).toHaveLength(1);

  await product.dashboard.getByRole('button', { name: 'Restore', exact: true }).click();
  await expect(product.rowNames(name)).toHaveText(['dev']);
});

test('a restore that was refused does not push out a later conversation @extended', async ({
  editor,
  machine,
  models,
}) => {
  const shop = await machine.addProject('shop');
  const file = path.join(machine.home, 'friday.json');
  const product = await Product.open(editor, shop);
  const { terminal } = product.window;
  await product.run('createWorkspace', { name: 'shop' });
  await product.newAgent('Claude', { name: 'lead', cwd: shop });
  await product.talk('lead', 'the old one', models.claude);
  const saving = await product.begin('saveSnapshotAs');
  await expect(product.window.quickInput.field).toHaveValue(/snapshot\.json$/);
  await product.window.quickInput.enter(file);
  await saving.result();
  const snapshot = JSON.parse(await readFile(file, 'utf8'));
  const { sessionId } = Object.assign(snapshot.groups[0].sessions[0], { fullAccess: true });
  await writeFile(file, JSON.stringify(snapshot));

  await product.send('lead', '/exit');
  await expect(product.row('lead')).toContainText('Claude exited');
  await terminal.run('sh -c "echo busy-$$; sleep 600"');
  await terminal.waitFor(/busy-\d+/);
  const restoring = await product.begin('restoreSnapshot', { file, sessions: [sessionId] });
  await product.window.answerModal('Trust them');
  await expect(restoring.result()).rejects.toThrow('Something is running');

  await product.goTo('lead');
  await terminal.press('Control+c');
  await terminal.run('claude');
  await product.expectStatus('lead', 'idle');
  await product.talk('lead', 'the new one', models.claude);
  await product.closeWorkspace('shop');
  await product.goTo('lead');
  await product.expectStatus('lead', 'idle');
  expect(await product.talk('lead', 'which', models.claude)).toEqual(['the new one', 'which']);
});

test('a launch line is typed only at a prompt, and is never forgotten @extended', async ({
  editor,
  machine,
}) => {
  const shop = await machine.addProject('shop');
  const product = await Product.open(editor, shop);
  const { window } = product;
  const asks = path.join(machine.home, 'asks');
  const question = `[ ! -e ${asks} ] || { printf 'Update now? '; read answer; }\n`;
  await appendFile(path.join(machine.home, '.bashrc'), question);
  await product.run('createWorkspace', { name: 'shop' });

  async function answerLate(name: string): Promise<void> {
    await product.run('newClaudeTerminal', { name, cwd: shop });
    await expect(product.row(name)).toContainText('may be asking something');
    expect(await window.terminal.text()).toBe('Update now?');
    await window.terminal.type('n');
    await window.terminal.press('Enter');
    await product.expectStatus(name, 'idle');
  }

  await test.step('an rc file asks a question, with shell integration and without', async () => {
    await writeFile(asks, '');
    await answerLate('lead');
    await editor.changeSettings({ 'terminal.integrated.shellIntegration.enabled': false });
    await answerLate('bare');
    await editor.changeSettings({ 'terminal.integrated.shellIntegration.enabled': true });
  });

  await test.step('the extension host dies before the lines are typed', async () => {
    await product.run('newPlainTerminal', { name: 'dev', cwd: shop });
    await product.run('setStartCommand', { terminal: 'dev', command: 'sleep 600' });
    await product.closeWorkspace('shop');
    const activation = await product.begin('activateWorkspace', { workspace: 'shop' });
    await window.answerModal('Trust and run');
    await activation.result();
    for (const name of ['lead', 'bare', 'dev'])
      await expect(product.row(name)).toContainText('may be asking something');
    const all = await runningProcesses();
    const server = all.filter(({ command }) => command.includes(`--user-data-dir=${machine.root}`));
    const ours = new Set(server.map(({ pid }) => pid));
    for (const pid of ours) for (const each of all) if (each.parent === pid) ours.add(each.pid);
    const host = all.find(({ pid, command }) => ours.has(pid) && command.includes('--type=extensionHost'));
    process.kill(host.pid, 'SIGKILL');
    await expect(window.toast('Restore all')).toBeVisible({ timeout: 60_000 });
    await product.reload();
    await expect(product.row('lead')).toContainText('Not started: the window restarted');
    await rm(asks);
    await product.card('shop').getByRole('button', { name: 'Activate Workspace' }).click();
    await expect(product.card('shop')).toContainText('All 3 are back');
    await product.expectTabs(['lead', 'bare', 'dev']);
    expect(await runningAgents(machine)).toHaveLength(2);
    await window.terminal.waitFor('sleep 600');
    await expect(product.dashboard.getByRole('button', { name: 'Restore all' })).toBeHidden();
  });

  await test.step('where no prompt can be seen, the row offers Start', async () => {
    await appendFile(path.join(machine.home, '.bashrc'), 'exec sh\n');
    await product.run('newClaudeTerminal', { name: 'unseen', cwd: shop });
    await product.row('unseen').getByRole('button', { name: 'Start', exact: true }).dblclick();
    await product.expectStatus('unseen', 'idle');
  });
});

test('a second click and Escape leave nothing behind @extended', async ({ editor, machine, models }) => {
  const [shop, doomed] = [await machine.addProject('shop'), await machine.addProject('doomed')];
  const file = path.join(machine.home, 'friday.json');
  const product = await Product.open(editor, shop);
  const { window } = product;
  await product.run('createWorkspace', { name: 'first' });
  await product.newAgent('Claude', { name: 'lead', cwd: doomed });
  await product.talk('lead', 'hello', models.claude);
  const session = await product.sessionOf('lead');
  await product.run('takeSnapshot', { file });

  async function closeAndDelete(workspace: string): Promise<void> {
    const agents = await runningAgents(machine);
    await product.closeWorkspace(workspace);
    await untilEnded(agents.map(({ pid }) => pid));
    const deletion = await product.begin('deleteWorkspace', { workspace });
    await window.answerModal('Delete');
    await deletion.result();
  }

  await test.step('two restores of a snapshot make one workspace', async () => {
    await closeAndDelete('first');
    const restore = () => product.run('restoreSnapshot', { file, sessions: [session] });
    await Promise.all([restore(), restore()]);
    await expect(product.dashboard.locator('.row')).toHaveCount(1);
    await expect(product.dashboard.locator('.row')).toHaveAttribute('data-status', 'idle');
    await expect(product.card('doomed 2')).toBeHidden();
  });

  await test.step('Escape from the question about a lost folder leaves no row', async () => {
    await closeAndDelete('doomed');
    await rm(doomed, { recursive: true });
    await product.run('createWorkspace', { name: 'second' });
    const resuming = await product.begin('goToSession', { session });
    await expect(window.quickInput.widget).toContainText('is gone');
    await window.quickInput.cancel();
    await resuming.result();
    expect((await savedWorkspace(editor, 'second')).terminals).toEqual([]);
  });
});

test.describe('in a login zsh', () => {
  const platform = process.platform === 'darwin' ? 'osx' : 'linux';
  test.use({
    settings: {
      [`terminal.integrated.profiles.${platform}`]: { login: { path: 'zsh', args: ['-l'] } },
      [`terminal.integrated.defaultProfile.${platform}`]: 'login',
    },
  });

  test("every rc file runs before the agent, with the editor's integration or without @extended", async ({
    editor,
    machine,
  }) => {
    const shop = await machine.addProject('shop');
    const log = path.join(machine.home, 'read');
    for (const file of ['.zshenv', '.zprofile', '.zshrc', '.zlogin'])
      await appendFile(
        path.join(machine.home, file),
        `\n[ "$TERM_PROGRAM" != vscode ] || echo ${file} >> ${log}\n`,
      );
    await appendFile(
      path.join(machine.home, '.zlogin'),
      `path=(${machine.bin} $path)\nread 'answer?Update now? '\n`,
    );
    const product = await Product.open(editor, shop);
    const { terminal } = product.window;
    await product.run('createWorkspace', { name: 'shop' });

    // The first zsh gets no integration.
    for (const name of ['first', 'second']) {
      await writeFile(log, '');
      await product.run('newClaudeTerminal', { name, cwd: shop });
      expect(await terminal.text()).toBe('Update now?');
      await terminal.press('Enter');
      await product.expectStatus(name, 'idle');
      expect(await readFile(log, 'utf8')).toBe('.zshenv\n.zprofile\n.zshrc\n.zlogin\n');
    }
    // Only the integration reports an exit code.
    await product.run('newClaudeTerminal', { name: 'typo', cwd: shop, args: ['--no-such-flag'] });
    await terminal.press('Enter');
    await expect(product.row('typo')).toContainText('Claude exited with code 1');
  });
});
