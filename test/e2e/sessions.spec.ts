import { randomUUID } from 'node:crypto';
import { packageExtension } from '../support/editor/packageExtension';
import { expect, test } from '../support/fixtures';
import { until } from '../support/until';
import { Product, runningAgents, savedTerminal, savedWorkspace } from './product';

test('sessions are found wherever they run, and a click leads there @extended', async ({
  editor,
  machine,
  models,
}) => {
  const [shop, blog] = [
    await machine.addProject('shop', { branch: 'main' }),
    await machine.addProject('blog'),
  ];
  const work = await machine.addClaudeConfig('work');
  await editor.server.install([await packageExtension('claudePanel', machine.root)]);
  const product = await Product.open(editor, shop);
  const { window } = product;
  await window.changeSettings({ 'aiWorkspace.configFolders': ['~/work/'] });
  const activeTerminal = async ({ window }: Product) =>
    (await window.terminals()).find(({ isActive }) => isActive)?.name;
  await product.run('createWorkspace', { name: 'shop' });
  await product.newAgent('Claude', { name: 'lead', cwd: shop });
  const lead = await product.sessionOf('lead');
  await product.send('lead', 'run touch approved');
  await product.run('newPlainTerminal', { name: 'dev', cwd: shop });
  await product.showTab('Sessions');

  await test.step('our own terminal', async () => {
    await expect(product.session(lead)).toHaveAttribute('data-status', 'waiting');
    for (const text of ['lead', 'shop', 'main', 'touch approved'])
      await expect(product.session(lead)).toContainText(text);
    await product.session(lead).locator('.name').click();
    await expect.poll(() => activeTerminal(product)).toBe('lead');
    await window.terminal.press('Escape');
  });

  const script = randomUUID();
  await test.step('a script under a second account: the transcript, and × only dismisses', async () => {
    const child = machine.spawn('claude', ['--print', `--session-id=${script}`, 'hold\nscripted work'], {
      cwd: blog,
      env: { CLAUDE_CONFIG_DIR: work },
      stdio: 'ignore',
    });
    await expect(product.session(script)).toHaveAttribute('data-status', 'working');
    await expect(product.session(script)).toContainText(/scripted work/);
    await product.session(script).locator('.name').click();
    await expect.poll(() => window.tabTitles()).toContainEqual(expect.stringContaining('scripted work'));
    await product.closeSession(script, 'Dismiss');
    expect(child.exitCode).toBeNull();
    await models.claude.release();
    await until('the script to end', () => child.exitCode === 0);
  });

  await test.step("Claude's own panel: its tab, and no second process", async () => {
    const id = randomUUID();
    await window.commandResult('claude-vscode.primaryEditor.open', id);
    await expect(product.session(id)).toBeVisible();
    await expect(product.session(id)).not.toContainText('editor panel');
    await product.session(lead).locator('.name').click();
    await expect(window.tab('Claude Code')).not.toHaveClass(/\bactive\b/);
    await product.session(id).locator('.name').click();
    await expect(window.tab('Claude Code')).toHaveClass(/\bactive\b/);
    expect(await runningAgents(machine)).toHaveLength(2);
    await expect(product.session(id)).toHaveAttribute('data-status', 'idle');
    await product.closeSession(id, 'Close');
    await expect(window.tab('Claude Code')).toBeHidden();
  });

  await test.step('a terminal of no workspace in another window: shown, added, closed', async () => {
    const other = await Product.open(editor, blog);
    await other.window.createTerminal({ name: 'by hand', location: 'editor' });
    await other.window.terminal.run('codex --model gpt-5');
    await other.window.terminal.submitPrompt('over there');
    await other.window.terminal.waitFor('echo: over there');
    await other.window.createTerminal({ name: 'in front', location: 'editor' });
    const row = product.dashboard.locator('.session', { hasText: 'another window' });
    const id = (await row.getAttribute('data-session-id'))!;
    await row.locator('.name').click();
    await expect(window.toast('Switch to "blog" yourself')).toBeVisible();
    expect(await activeTerminal(other)).toBe('by hand');

    await window.contextMenu(row.locator('.name'), 'Add Session to Workspace');
    await expect
      .poll(async () => (await savedWorkspace(editor, 'shop')).terminals.at(-1))
      .toMatchObject({ agent: 'codex', cwd: blog, session: { id }, flags: ['--model=gpt-5'] });
    await product.dashboard.getByRole('button', { name: 'History' }).click();
    const past = product.dashboard.locator('.past');
    await expect(past).toHaveCount(2);
    await product.closeSession(id, 'Close');
    // The row that arrives on top has no line for an account, and so another height.
    await expect(past).toHaveCount(3);
    await expect(async () => {
      const [upper, lower] = [await past.first().boundingBox(), await past.nth(1).boundingBox()];
      expect(upper.height).toBeLessThan(lower.height);
      expect(Math.abs(upper.y + upper.height - lower.y)).toBeLessThan(1);
    }).toPass({ timeout: 10_000 });
    await other.expectTabs(['in front']);
    await other.window.close();
  });

  await test.step('a past conversation resumes in its folder and account, and can be forked', async () => {
    await product.run('copyResumeCommand', { session: script });
    expect(await window.page.evaluate(() => navigator.clipboard.readText())).toBe(
      `cd ${blog} && CLAUDE_CONFIG_DIR=${work} claude --resume ${script}`,
    );
    await window.quickInput.palette('AI Workspace: Go to Session');
    await window.quickInput.pick('scripted work');
    await product.showTab('Workspaces');
    const name = 'hold scripted work';
    await product.expectStatus(name, 'idle');
    expect(await product.talk(name, 'go on', models.claude)).toEqual(['hold\nscripted work', 'go on']);
    expect(await savedTerminal(editor, 'shop', name)).toMatchObject({ cwd: blog, home: work });

    await product.run('forkSession', { session: script });
    await product.expectStatus(`Fork of ${name}`, 'idle');
    expect(await product.talk(`Fork of ${name}`, 'branch off', models.claude)).toEqual([
      'hold\nscripted work',
      'go on',
      'branch off',
    ]);
    expect(await product.sessionOf(`Fork of ${name}`)).not.toBe(script);
    expect((await savedTerminal(editor, 'shop', name)).session.id).toBe(script);
  });

  await test.step('the raw file opens, and an agent that is not installed has no button', async () => {
    await product.run('openSessionFile', { session: script });
    await expect(window.tab(`${script}.jsonl`)).toBeVisible();
    await product.showTab('Sessions');
    await expect(product.dashboard.getByRole('searchbox')).toBeVisible();
    await expect(product.dashboard.locator('.new-session')).toHaveCount(0);
  });

  await test.step('diagnostics name the folders', async () => {
    await product.run('showDiagnostics');
    await expect(window.page.locator('.part.editor .view-lines')).toContainText('~/work');
  });
});

test.describe('with the Codex daemon', () => {
  test.use({ codexDaemon: true });

  test('subagents nest under their parents, and what outlives its terminal is listed @extended', async ({
    editor,
    machine,
    models,
  }) => {
    const shop = await machine.addProject('shop');
    const product = await Product.open(editor, shop);
    const { dashboard, window } = product;
    await product.run('createWorkspace', { name: 'shop' });

    for (const [agent, model] of [
      ['Claude', models.claude],
      ['Codex', models.codex],
    ] as const) {
      await product.showTab('Workspaces');
      await product.newAgent(agent, { name: agent, cwd: shop });
      await product.send(agent, 'delegate');
      const parent = await product.sessionOf(agent);
      await product.showTab('Sessions');
      const subagent = dashboard.locator(`[data-session-id="${parent}"] + li > .subagents .session`);
      await expect(subagent).toHaveAttribute('data-status', 'working');
      await model.release();
      await expect(subagent.and(dashboard.locator('[data-status="working"]'))).toBeHidden();
      await product.closeSession(parent, 'Close');
    }

    await window.createTerminal({ name: 'client', location: 'editor' });
    await window.terminal.run('codex');
    await window.terminal.submitPrompt('hold');
    await expect(dashboard.locator('.session')).toHaveAttribute('data-status', 'working');
    await window.closeTab((await window.tabTitles())[0]);
    await expect(dashboard.locator('.session', { hasText: 'daemon' })).toHaveAttribute(
      'data-status',
      'working',
    );

    await machine.run('claude', ['--bg', 'hold'], shop);
    await expect(dashboard.locator('.session', { hasText: 'background' })).toHaveAttribute(
      'data-status',
      'working',
    );
  });
});
