import { readFile, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { commandLineIn } from '../support/cli';
import { expectAccessible } from '../support/editor/accessibility';
import { expect, test } from '../support/fixtures';
import { killTrees } from '../support/machine/processes';
import { until } from '../support/until';
import { onRecord, Product } from './product';
import { auditLog, reporting, resultMessage } from './team';

/** With the setting on, and the workspace `shop`. */
async function openKeeping(editor, folder: string) {
  const product = await Product.open(editor, folder);
  await editor.changeSettings({ 'aiWorkspace.keepAlive': true });
  await product.run('createWorkspace', { name: 'shop' });
  return product;
}

const allOnRecord = (editor, count: number) =>
  until(
    'the holders to be on record',
    async () => (await onRecord(editor)).terminals.filter(({ holder }) => holder).length === count,
  );

test('agents in mid-turn outlive a killed editor, and are back in their tabs', async ({
  editor,
  machine,
  models,
}) => {
  const shop = await machine.addProject('shop');
  let product = await openKeeping(editor, shop);
  for (const [agent, name] of [
    ['Claude', 'api'],
    ['Codex', 'web'],
  ] as const) {
    await product.newAgent(agent, { name, cwd: shop });
    await product.send(name, `${name} one\nhold`);
    await product.expectStatus(name, 'working');
  }
  await allOnRecord(editor, 2);
  const before = await machine.held.agentPids();
  expect(before).toHaveLength(2);

  await editor.restart();
  await models.claude.release();
  product = await Product.open(editor, shop);
  await product.expectTabs(['api', 'web']);
  await expect(product.window.toast('Finished: "api"')).toBeVisible();
  await product.expectStatus('web', 'working');
  await product.window.terminal.waitFor('web one');
  await product.window.screenshot(test.info().outputPath('back.png'));
  await models.codex.release();
  await product.window.terminal.waitFor('echo: web one');
  await product.goTo('api');
  await product.window.terminal.waitFor('echo: api one');
  expect(await machine.held.agentPids()).toEqual(before);
  await expect(product.window.toast(/open when this stopped|api · shop has finished/)).toHaveCount(0);

  await product.closeWorkspace('shop');
  await until('both to stop', async () => (await machine.held.holders()).length === 0);
});

test('held agents take keys, reloads and kills as plain ones do @extended', async ({
  editor,
  machine,
  models,
}) => {
  test.setTimeout(360_000);
  const shop = await machine.addProject('shop');
  await writeFile(path.join(machine.home, '.bashrc'), `PS1='\\W $ '\nalias claude='claude --model haiku'\n`);
  let product = await openKeeping(editor, shop);
  await product.newAgent('Claude', { name: 'api', cwd: shop });
  await product.newAgent('Codex', { name: 'web', cwd: shop });
  await allOnRecord(editor, 2);
  const twoLines = async (mark: string) => {
    for (const [name, model] of [
      ['api', models.claude],
      ['web', models.codex],
    ] as const) {
      const { terminal } = product.window;
      await product.goTo(name);
      await terminal.waitFor(/^[❯›]/m);
      await terminal.paste(`${mark} upper`);
      await terminal.press('Shift+Enter');
      await terminal.paste('lower');
      await terminal.press('Enter');
      expect((await model.received(`${mark} upper`)).prompts.at(-1)).toBe(`${mark} upper\nlower`);
      await product.expectStatus(name, 'idle');
    }
  };

  await test.step('Shift+Enter adds a line: at first, after a reload and after a crash', async () => {
    await twoLines('first');
    expect(JSON.stringify((await models.claude.received('first')).body)).toContain('haiku');
    const shells = await Promise.all(['api', 'web'].map((name) => product.shellOf(name)));
    await product.reload();
    await product.expectTabs(['api', 'web']);
    await twoLines('reloaded');
    expect(await Promise.all(['api', 'web'].map((name) => product.shellOf(name)))).toEqual(shells);
    await editor.restart();
    product = await Product.open(editor, shop);
    await product.expectTabs(['api', 'web']);
    await twoLines('crashed');
  });

  await test.step('Ctrl+Z gives the shell back, and fg the agent', async () => {
    await product.goTo('api');
    await product.window.terminal.press('Control+Z');
    await product.window.terminal.waitFor('Stopped');
    await product.window.terminal.run('fg');
    await product.talk('api', 'api resumed', models.claude);
  });

  await test.step('a killed client leaves its agent listed, with Attach and Stop', async () => {
    const id = await product.row('web').getAttribute('data-terminal-id');
    await killTrees([(await machine.held.holders()).find(({ terminalId }) => terminalId === id).clientPid]);
    await expect(product.row('web')).toContainText('no tab');
    await product.expectTabs(['api']);
    await expectAccessible(product.dashboard);
    expect(await product.window.menuOf(product.row('web'))).toEqual(
      expect.arrayContaining(['Attach', 'Stop']),
    );
    await product.window.contextMenu(product.row('web'), 'Attach');
    await product.expectTabs(['api', 'web']);
    await product.talk('web', 'web attached', models.codex);
  });

  await test.step('a killed holder loses no conversation', async () => {
    const id = await product.row('web').getAttribute('data-terminal-id');
    process.kill(
      (await machine.held.holders()).find(({ terminalId }) => terminalId === id).process.pid,
      'SIGKILL',
    );
    await product.row('web').getByRole('button', { name: 'Retry' }).click();
    await product.expectStatus('web', 'idle');
    expect((await product.talk('web', 'web again', models.codex))[0]).toContain('first upper');
  });

  await test.step('quitting an agent ends its holder, and so does closing its tab', async () => {
    await product.send('api', '/exit');
    await expect(product.row('api')).toContainText('exited');
    // The editor looks for a shell's children only after a pause in the input, so whether it asks is a matter of timing.
    await editor.changeSettings({ 'terminal.integrated.confirmOnKill': 'never' });
    await product.window.closeTab('web');
    await until('both to end', async () => (await machine.held.holders()).length === 0);
  });
});

test('a team finishes a checked task while no editor runs @extended', async ({ editor, machine, models }) => {
  test.setTimeout(360_000);
  const shop = await machine.addProject('shop', { branch: 'main' });
  const alerts = path.join(machine.home, 'alerts');
  let product = await openKeeping(editor, shop);
  await editor.changeSettings({
    'aiWorkspace.notify.command': 'cat >> ~/alerts',
    'aiWorkspace.worktree.checkCommand': 'touch ~/checked',
  });
  await product.run('addRole', { name: 'boss', kind: 'orchestrator', description: 'Lead.' });
  await product.run('addRole', { name: 'hand', kind: 'worker', description: 'Build.' });
  await product.newAgent('Claude', { name: 'lead', cwd: shop, role: 'boss' });
  await product.newAgent('Codex', { name: 'web', cwd: shop, role: 'hand', worktree: 'web' });
  await allOnRecord(editor, 2);
  const { json } = commandLineIn(shop, machine.env);
  const dispatch = (summary: string) =>
    json('send', 'lead', `call dispatch ${JSON.stringify({ agent: 'web', task: reporting(summary) })}`);
  await dispatch('Trial');
  await product.pressInToast('check command', 'Review');
  await product.window.answerModal('Trust and run');
  await models.claude.received('"summary":"Trial"');
  await json('wait', 'lead');

  await editor.powerCut();
  await machine.run('git', ['commit', '--allow-empty', '--message=Build'], `${shop}-worktrees/web`);
  await until('a holder to start the peer', async () => (await machine.held.peers()).length === 1);
  await dispatch('Built');
  const { prompts } = await models.codex.received('Built');
  const id = /dispatch_id: ([\w-]+)/.exec(prompts.at(-1))[1];
  expect(await resultMessage(models.claude, id)).toMatchObject({
    outcome: 'succeeded',
    summary: 'Built',
    check: { state: 'passed' },
  });
  await json('wait', 'lead');
  await json('send', 'lead', 'run touch made');
  await until('the alert', async () => (await readFile(alerts, 'utf8')).includes('"event":"waiting"'));

  await editor.restart();
  product = await Product.open(editor, shop);
  await expect(product.window.toast(/Waiting for you: "lead".*Finished: "web"/)).toBeVisible();
  await expect.poll(async () => (await product.window.tabTitles()).slice(-2)).toEqual(['lead', 'web']);
  await product.window.screenshot(test.info().outputPath('returned.png'));
  await product.needs.getByRole('button', { name: 'Allow', exact: true }).click();
  await product.expectStatus('lead', 'idle');
  await until('the peer to hand over', async () => (await machine.held.peers()).length === 0);
  expect(
    (await auditLog(editor, 'shop')).filter((entry) => entry.id === id && entry.event === 'delivered'),
  ).toHaveLength(1);
});

test('keeping alive is offered once a quit has cut a turn off, and a switch turns it off @extended', async ({
  editor,
  machine,
  models,
}) => {
  test.setTimeout(360_000);
  const shop = await machine.addProject('shop');
  let product = await Product.open(editor, shop);
  const crashAndRestore = async () => {
    await editor.restart();
    product = await Product.open(editor, shop);
    await product.pressInToast('open when this stopped', 'Restore all');
  };
  await product.run('createWorkspace', { name: 'shop' });
  await product.newAgent('Claude', { name: 'api', cwd: shop });
  await product.send('api', 'api one\nhold');
  await models.claude.received('api one');
  // Claude asks the model before it has written the prompt down.
  await expect(product.row('api')).toContainText('thinking');
  await until('it to be on record', async () => (await onRecord(editor)).terminals[0]?.sessionId);
  expect(await machine.held.holders()).toEqual([]);

  await crashAndRestore();
  await expect(product.window.toast('in the middle of a turn')).toBeVisible();
  await product.window.screenshot(test.info().outputPath('offer.png'));
  await product.pressInToast('in the middle of a turn', 'Only in "shop"');
  await expect(product.row('api')).toContainText('not kept alive');
  await product.window.contextMenu(product.row('api'), 'Restart Agent');
  await allOnRecord(editor, 1);
  await product.expectStatus('api', 'interrupted');
  await expect(product.row('api')).not.toContainText('not kept alive');

  await product.window.contextMenu(product.card('shop').locator('header'), 'Workspace Settings…');
  await expect(product.window.quickInput.widget).toContainText('when the editor quits');
  await product.window.screenshot(test.info().outputPath('switch.png'));
  await product.window.quickInput.pick('Agents follow the global setting');
  await product.send('api', 'api two\nhold');
  await models.claude.received('api two');
  await crashAndRestore();
  await product.expectStatus('api', 'interrupted');
  expect(await machine.held.holders()).toEqual([]);
  await expect(product.window.toast('in the middle of a turn')).toHaveCount(0);
});
