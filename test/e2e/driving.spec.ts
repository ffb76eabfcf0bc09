import { existsSync } from 'node:fs';
import path from 'node:path';
import { CLI, commandLineIn } from '../support/cli';
import { expect, test } from '../support/fixtures';
import { TestTerminal } from '../support/holder/terminal';
import { killTrees } from '../support/machine/processes';
import { until } from '../support/until';
import { Product } from './product';

test('a script drives both agents with no editor @extended', async ({ machine, models }) => {
  const shop = await machine.addProject('shop', { branch: 'main' });
  const { run, json } = commandLineIn(shop, machine.env);

  const { terminalId, sessionId } = await json(
    'new',
    'claude',
    'api one',
    '--workspace',
    'Night',
    '--name',
    'api',
  );
  expect(await json('wait', 'api')).toEqual({ status: 'idle', lastReply: 'echo: api one' });

  await test.step('it sends, allows the command, and waits', async () => {
    expect(await json('send', sessionId.slice(0, 8), 'run touch made')).toEqual({ state: 'delivered' });
    expect(await json('wait', terminalId)).toMatchObject({ status: 'waiting' });
    const [need, ...others] = await json('needs');
    expect([need, others]).toMatchObject([{ agent: 'claude', sessionId, ask: { body: /touch made/ } }, []]);
    expect(await run('send', 'api', 'yes')).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('at a prompt'),
    });
    expect(await json('answer', need.id, 'ALLOW')).toEqual({ answered: true });
    expect(await json('wait', 'api')).toMatchObject({
      status: 'idle',
      lastReply: expect.stringContaining('done:'),
    });
    expect(existsSync(path.join(shop, 'made'))).toBe(true);
    expect(await run('answer', need.id, 'allow')).toMatchObject({ code: 1 });
  });

  await test.step('a message waits behind a turn, and arrives once although its peer is killed', async () => {
    await json('new', 'codex', 'web one\nhold', '--workspace', 'night', '--name', 'web');
    expect(await json('send', 'web', 'web two')).toEqual({ state: 'queued' });
    expect(await run('wait', 'web', '--timeout', '0.2', '--json')).toMatchObject({
      code: 1,
      stdout: /working/,
    });
    await killTrees(await machine.held.peers());
    await models.codex.release();
    await models.codex.received('web two');
    expect(await json('wait', 'web')).toMatchObject({
      status: 'idle',
      lastReply: expect.stringContaining('web two'),
    });
    expect(models.codex.historyOf('web two')).toHaveLength(2);
  });

  await test.step('what is stopped opens again with its conversation', async () => {
    expect(await json('stop', 'api')).toMatchObject([{ terminalId, state: 'stopped' }]);
    expect(await json('open', 'night')).toMatchObject([
      { name: 'api', state: 'started', sessionId },
      { name: 'web', state: 'running' },
    ]);
    await json('send', 'api', 'api two');
    await json('wait', 'api');
    expect(models.claude.historyOf('api two')[0]).toBe('api one');
  });

  for (const name of ['api', 'web']) await json('stop', name);
  await until('the peer to end with its last agent', async () => (await machine.held.peers()).length === 0);
});

test('a person at a terminal attaches, and no agent answers for them @extended', async ({
  machine,
  models,
}) => {
  const shop = await machine.addProject('shop', { branch: 'main' });
  const { run, json } = commandLineIn(shop, machine.env);
  const attach = (name: string) =>
    new TestTerminal(process.execPath, [CLI, 'attach', name], { cwd: shop, env: machine.env });

  await json(
    'new',
    'claude',
    'run touch made',
    '--name',
    'api',
    '--worktree',
    'api',
    '--',
    '--model',
    'haiku',
  );
  await json('wait', 'api');
  const [{ id }] = await json('needs');

  await test.step('an agent of ours is refused', async () => {
    await json('new', 'codex', `run node ${CLI} answer ${id} allow`, '--name', 'web', '--', '--yolo');
    expect((await json('wait', 'web')).lastReply).toContain('cannot answer prompts');
    expect(await json('needs')).toMatchObject([{ id }]);
  });

  await test.step('a denial has its reason, and a question its answer', async () => {
    await json('answer', id, 'deny', 'Not today');
    expect((await json('wait', 'api')).lastReply).toContain('Not today');
    expect(existsSync(path.join(`${shop}-worktrees`, 'api', 'made'))).toBe(false);
    await json('send', 'api', 'ask');
    await json('wait', 'api');
    const [question] = await json('needs');
    expect(await run('answer', question.id, 'allow')).toMatchObject({ code: 2 });
    await json('answer', question.id, 'allow', 'Spaces');
    expect((await json('wait', 'api')).lastReply).toContain('Spaces');
    expect(JSON.stringify((await models.claude.received('ask')).body)).toContain('haiku');
  });

  await test.step('attach shows the screen and takes keys, and Ctrl+\\ leaves', async () => {
    const terminal = attach('api');
    await terminal.shows('Spaces');
    terminal.type('\x1b[200~api typed\x1b[201~\r');
    await terminal.shows('echo: api typed');
    terminal.type('\x1c');
    expect(await terminal.exitCode).toBe(0);
    expect(await machine.held.holders()).toHaveLength(2);
  });

  await test.step('a trust dialog is told of, and a bad flag fails with its complaint', async () => {
    const started = await run('new', 'claude', '--name', 'strange', '--cwd', machine.bin);
    expect(started).toMatchObject({ code: 0, stderr: expect.stringContaining('ai-workspace attach') });
    expect(await json('needs')).toMatchObject([{ id: null, title: 'strange' }]);
    const failed = await run('new', 'claude', '--name', 'bad', '--', '--no-such-flag');
    expect(failed).toMatchObject({ code: 1, stderr: expect.stringContaining('--no-such-flag') });
  });
});

test('with an editor, the same commands act in its window @extended', async ({ editor, machine }) => {
  const shop = await machine.addProject('shop');
  const { json } = commandLineIn(shop, machine.env);
  await json('new', 'claude', 'early one', '--workspace', 'shop', '--name', 'early');
  await json('wait', 'early');

  const product = await Product.open(editor, shop);
  await expect(product.window.toast('Finished: "early"')).toBeVisible();
  await until('the peer to hand over', async () => (await machine.held.peers()).length === 0);
  await json('new', 'codex', 'web one', '--workspace', 'shop', '--name', 'web');
  await product.expectTabs(['web']);
  await product.window.terminal.waitFor('echo: web one');
  await expect(product.row('early')).toContainText('no tab');
  await product.row('early').hover();
  await product.window.screenshot(test.info().outputPath('no-tab.png'));

  for (const name of ['early', 'web']) {
    expect(await json('send', name, `${name} two`)).toEqual({ state: 'delivered' });
    expect((await json('wait', name)).lastReply).toContain(`${name} two`);
  }
  await product.row('early').getByRole('button', { name: 'Attach' }).dblclick();
  await product.expectTabs(['web', 'early']);
  await product.window.terminal.waitFor('early two');
  for (const name of ['early', 'web']) await json('stop', name);
  await product.expectTabs([]);
  expect([await machine.held.holders(), await machine.held.peers()]).toEqual([[], []]);
});
