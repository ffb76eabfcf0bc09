import { existsSync } from 'node:fs';
import { readFile, rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { expectAccessible } from '../support/editor/accessibility';
import { expect, test } from '../support/fixtures';
import { Product } from './product';
import { auditLog, beginCall, call, everythingSent, reporting, resultMessage } from './team';

test('a mixed team is reviewed, works, comes back and lands', async ({ editor, machine, models }) => {
  test.setTimeout(360_000);
  const shop = await machine.addProject('shop', { branch: 'main' });
  const [api, ui] = ['api', 'web-ui'].map((name) => path.join(`${shop}-worktrees`, name));
  const git = (folder: string, ...args: string[]) => machine.run('git', args, folder);
  await writeFile(path.join(shop, '.gitignore'), '.env\nready\n');
  await writeFile(path.join(shop, '.worktreeinclude'), '.env\n');
  await writeFile(path.join(shop, '.env'), 'KEY=1');
  await git(shop, 'add', '--all');
  await git(shop, 'commit', '--message=Ignore');
  const codexConfig = () => readFile(path.join(machine.home, '.codex', 'config.toml'), 'utf8');
  const configBefore = await codexConfig();

  let product = await Product.open(editor, shop);
  const lead = (tool: string, input = {}) => call(product, 'lead', models.claude, tool, input);
  const dispatch = async (agent: string, task: string) =>
    (await lead('dispatch', { agent, task })).dispatch_id;
  const row = (id: string) => product.dashboard.locator(`[data-dispatch-id="${id}"]`);

  await test.step('the orchestrator proposes, and the user edits', async () => {
    await product.run('createWorkspace', { name: 'shop' });
    await product.run('addRole', { name: 'boss', kind: 'orchestrator', description: 'Lead the rewrite.' });
    await product.newAgent('Claude', { name: 'lead', cwd: shop, role: 'boss' });
    await product.pressInToast('into AGENTS.md', 'No');
    await product.showTab('Teams');
    const members = ['api', 'ui', 'spare'].map((name) => ({ name, description: `Own the ${name}.` }));
    await product.run('createTeam', { goal: `A checkout\ncall propose_team ${JSON.stringify({ members })}` });
    expect(await everythingSent(models.claude, 'A checkout')).toContain('Lead the rewrite.');

    const review = await product.window.webview('.review');
    const member = (name: string) => review.getByRole('group', { name, exact: true });
    await member('spare').getByRole('button', { name: 'Drop member' }).click();
    await member('api').getByLabel('Model').fill('haiku');
    await member('ui').getByLabel('Agent').selectOption('Codex');
    await member('ui').getByLabel('Description').fill('Own the pages.');
    await member('ui').getByLabel('Name').fill('LEAD');
    await expect(member('LEAD')).toContainText('The name "LEAD" is taken.');
    await expectAccessible(review);
    await member('LEAD').getByLabel('Name').fill('Web UI');
    await expect(member('Web UI')).toContainText(ui);
    await expect(review.getByLabel('Skip permission prompts')).not.toBeChecked();
    await product.goTo('lead');
    expect(existsSync(`${shop}-worktrees`)).toBe(false);
  });

  await test.step('a failure part-way says what exists, and Retry finishes it', async () => {
    const obstacle = path.join(machine.home, 'no-web-ui');
    await writeFile(obstacle, '');
    await product.window.changeSettings({
      'aiWorkspace.worktree.setupCommand': 'test ! -e ~/no-"$(basename "$PWD")" && cp .env ready',
    });
    await product.dashboard.getByRole('button', { name: 'Review' }).click();
    let review = await product.window.webview('.review');
    await expect(review.getByLabel('Description').last()).toHaveValue('Own the pages.');
    await review.getByRole('button', { name: 'Create team' }).click();
    expect(await product.window.answerModal('Trust and run')).toContain('cp .env ready');
    await models.claude.received('Web UI does not exist yet');
    await product.expectStatus('api', 'idle');

    await rm(obstacle);
    await product.window.commandResult('workbench.action.closePanel');
    review = await product.window.webview('.review');
    await expect(review.getByRole('group', { name: 'Web UI' })).toContainText(
      /branch exist.*exited with code 1/,
    );
    await review.getByRole('button', { name: 'Retry' }).click();
    await models.claude.received('Web UI (codex, branch web-ui): Own the pages.');
    await product.expectStatus('Web UI', 'idle');
    for (const folder of [api, ui]) expect(await readFile(path.join(folder, 'ready'), 'utf8')).toBe('KEY=1');
    expect(await readFile(path.join(ui, 'AGENTS.md'), 'utf8')).toContain('Own the pages.');
    expect(existsSync(path.join(shop, 'AGENTS.md'))).toBe(false);
  });

  await test.step('tasks arrive whole and alone, past a draft', async () => {
    const long = (summary: string) =>
      `!touch pwned\n${'A line of the task, with $(x) and tài liệu.\n'.repeat(400)}${reporting(summary)}`;
    for (const name of ['api', 'Web UI']) {
      await product.goTo(name);
      await product.window.terminal.type('!touch draft');
    }
    const [ids, results] = [[], []];
    for (const [agent, summary] of [
      ['api', 'API done'],
      ['web ui', 'UI\ndone'],
    ]) {
      ids.push(await dispatch(agent, long(summary)));
      results.push(await resultMessage(models.claude, ids.at(-1)));
    }
    expect(results).toMatchObject([
      { dispatch_id: ids[0], agent: 'api', outcome: 'succeeded', summary: 'API done', files: ['cart.ts'] },
      { dispatch_id: ids[1], agent: 'Web UI', outcome: 'succeeded', summary: 'UI\ndone' },
    ]);
    expect(models.claude.historyOf(`dispatch_id: ${ids[0]}`)).toEqual([
      expect.stringContaining(long('API done')),
    ]);
    expect(models.codex.historyOf(`dispatch_id: ${ids[1]}`)).toEqual([
      expect.stringContaining(long('UI\ndone')),
    ]);
    const toApi = await everythingSent(models.claude, `dispatch_id: ${ids[0]}`);
    await expectAccessible(product.dashboard);
    expect(toApi).toMatch(/"model":"claude-haiku.*Own the api/s);
    expect(toApi.match(/"name":"mcp__workspace_team__\w+","description"/g)).toHaveLength(1);
    for (const name of ['api', 'Web UI']) {
      await product.goTo(name);
      await product.window.terminal.waitFor(/! ?touch draft/);
      for (const key of ['Control+u', 'Backspace']) await product.window.terminal.press(key);
    }
    expect(await machine.run('find', [machine.home, '-name', 'pwned', '-o', '-name', 'draft'])).toBe('');
    const { messages } = await lead('read_transcript', { agent: 'api' });
    expect(messages.map(({ role }) => role)).toEqual(['user', 'tool', 'assistant']);
  });

  await test.step('a member has one menu in every list', async () => {
    const id = await product.sessionOf('api');
    const menu = await product.window.menuOf(product.title('api'));
    expect(menu).toEqual(expect.arrayContaining(['Reply…', "Show Agent's Changes", 'More']));
    await product.showTab('Sessions');
    expect(await product.window.menuOf(product.session(id).locator('.name'))).toEqual(menu);
    await product.showTab('Workspaces');
    expect(await product.window.menuOf(product.title('api'))).toEqual(menu);
    await product.showTab('Teams');
  });

  await test.step('a dispatch approves nothing, and a wait lives through a reload', async () => {
    const first = await dispatch('api', 'run touch cart.ts');
    await product.send('Web UI', 'run touch cart.ts');
    for (const name of ['api', 'Web UI']) await product.expectStatus(name, 'waiting');
    const ids = [
      await dispatch('api', reporting('Second')),
      await dispatch('Web UI', reporting('Second too')),
    ];
    expect((await lead('wait')).dispatches).toMatchObject([
      { dispatch_id: first, state: 'waiting_for_user', delivered: true },
      { state: 'waiting_for_user', delivered: false },
      { state: 'waiting_for_user', delivered: false },
    ]);
    const answer = await beginCall(product, 'lead', models.claude, 'wait', { dispatch_ids: ids });
    const tabs = await product.window.tabTitles();
    await product.reload();
    await product.showTab('Teams');
    await product.expectStatus('lead', 'working');
    expect([api, ui].filter((folder) => existsSync(path.join(folder, 'cart.ts')))).toEqual([]);
    await product.expectTabs(tabs);
    for (const name of ['api', 'Web UI']) await product.approve(name);
    for (const id of ids) await expect(row(id).locator('.status')).toHaveText('succeeded');
    expect(await answer()).toMatchObject({
      timed_out: false,
      dispatches: [{ summary: 'Second' }, { summary: 'Second too' }],
    });
    await expect(row(first)).toHaveAttribute('data-state', 'superseded');
    await expect(product.row('api')).toContainText('Web UI also changes cart.ts');
  });

  await test.step('after SIGKILL the team is back, with its tools and open dispatches', async () => {
    const held = [await dispatch('api', 'hold'), await dispatch('Web UI', 'hold')];
    for (const id of held) await expect(row(id)).toHaveAttribute('data-state', 'working');
    for (const [system, setting, animation] of [
      ['reduce', 'off', 'none'],
      ['no-preference', 'off', 'codicon-spin'],
      ['no-preference', 'on', 'none'],
    ] as const) {
      await product.window.page.emulateMedia({ reducedMotion: system });
      await product.window.changeSettings({ 'workbench.reduceMotion': setting });
      await expect(row(held[0]).locator('.spin')).toHaveCSS('animation-name', animation);
    }
    const ids = [await dispatch('api', reporting('Third')), await dispatch('Web UI', reporting('Third too'))];
    await editor.restart();
    product = await Product.open(editor, shop);
    await product.showTab('Teams');
    await expect(row(ids[0])).toHaveAttribute('data-state', 'exited');
    await product.run('activateWorkspace', { workspace: 'shop' });
    for (const name of ['api', 'Web UI']) await product.expectStatus(name, 'interrupted');
    for (const id of ids) await expect(row(id)).toHaveAttribute('data-state', 'held');
    await product.run('continueAll');
    expect(await Promise.all(ids.map((id) => resultMessage(models.claude, id)))).toMatchObject([
      { summary: 'Third' },
      { summary: 'Third too' },
    ]);
    for (const [model, name] of [
      [models.claude, 'api'],
      [models.codex, 'Web UI'],
    ] as const) {
      const given = (await auditLog(editor, 'shop'))
        .filter(({ event, to }) => event === 'dispatch' && to === name)
        .map(({ id }) => id);
      const received = model
        .historyOf(`dispatch_id: ${given.at(-1)}`)
        .flatMap((text) => /dispatch_id: (\w+)/.exec(text)?.[1] ?? []);
      expect(received).toEqual(given);
    }
    expect(await everythingSent(models.claude, `dispatch_id: ${ids[0]}`)).toContain('Own the api.');
  });

  await test.step('the audit log has it all', async () => {
    await lead('report', { text: 'All done.\nReally.' });
    const sent = models.claude
      .historyOf('All done.')
      .flatMap((text) => /not waiting.*?"summary":"(.*?)"/.exec(text)?.[1] ?? []);
    expect(sent.sort()).toEqual(['API done', 'Third', 'Third too', 'UI\\ndone']);
    expect(await lead('dispatch', { agent: 'lead', task: 'Work' })).toContain('has no worker role');
    const log = product.dashboard.getByRole('region', { name: 'Audit log' });
    await log.getByRole('searchbox').fill('UI third');
    await log.getByRole('combobox').selectOption('result');
    await expect(log.getByRole('listitem')).toHaveText([/succeeded: Third too/]);
    await log.getByRole('searchbox').fill('');
    await log.getByRole('combobox').selectOption('');
    await product.run('showAuditLog');
    await expect(product.window.tab('audit.log')).toBeVisible();
    await expect(product.window.page.locator('.part.panel')).toContainText(
      /report\s+lead\s+All\sdone\.\sReally\./,
    );
  });

  await test.step('the work is looked at, merged and cleaned away', async () => {
    await git(api, 'add', '--all');
    await git(api, 'commit', '--message=Cart');
    await product.dashboard.getByRole('button', { name: 'Refresh Changes' }).click();
    await product.row('api').getByRole('button', { name: '1 file changed' }).click();
    await expect(product.window.page.locator('.multiDiffEditor')).toContainText('cart.ts');
    await product.row('api').getByRole('button', { name: 'Merge…' }).click();
    await product.window.answerModal('Merge');
    await expect(product.window.toast('Merged api into main')).toBeVisible();
    expect(await git(shop, 'ls-files')).toBe('.gitignore\n.worktreeinclude\ncart.ts\n');

    const answer = await beginCall(product, 'lead', models.claude, 'wait', {
      dispatch_ids: [await dispatch('api', 'hold')],
    });
    await product.expectStatus('api', 'working');
    await machine.run('kill', ['-9', String(await product.shellOf('api'))]);
    expect((await answer()).dispatches).toMatchObject([{ state: 'exited' }]);

    const cleaning = await product.begin('cleanWorktrees');
    await expect(product.window.quickInput.rows).toContainText([
      'It has an open task. Its commits are in main',
      'In use by "Web UI".',
    ]);
    await product.window.quickInput.pick('Its commits are in main');
    await product.window.quickInput.widget.getByRole('button', { name: 'OK' }).click();
    expect(await product.window.answerModal('Remove')).toContain('.env, ready');
    await cleaning.result();
    expect([existsSync(api), existsSync(ui), await git(shop, 'branch', '--list', 'api')]).toEqual([
      false,
      true,
      '',
    ]);
    await expect(product.row('api')).toBeHidden();
    expect(await codexConfig()).toBe(configBefore);
  });
});
