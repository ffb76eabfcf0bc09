import { readdir, readFile, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { startBobDatabase } from '../support/bobDatabase';
import { expectAccessible } from '../support/editor/accessibility';
import type { Editor } from '../support/editor/editor';
import { expect, test } from '../support/fixtures';
import { subscribeClaude } from '../support/models/accounts';
import { inSeconds } from '../support/models/quota';
import type { StandInModel } from '../support/models/standIn';
import { until } from '../support/until';
import { dataFolderOf, Product, runningAgents, savedTerminal } from './product';
import { auditLog, beginCall, call, everythingSent, reporting } from './team';

const LEAD = 'hands a conversation over';

/** As long as a brief may be. */
const longest = (start: string): string =>
  `${start.padEnd(94_000, `It's "%PATH%" & <b>$(x)</b> \\ tài liệu 你好\t&lt;\n`)}${'😀'.repeat(499)}.`;

/** The one brief that is being edited. */
function briefFile(editor: Editor): Promise<string> {
  const folder = path.join(dataFolderOf(editor), 'handovers');
  return until('a brief', async () => {
    const [name, other] = (await readdir(folder, { recursive: true })).filter((each) => each.endsWith('.md'));
    return name && !other && path.join(folder, name);
  });
}

const briefsTo = ({ requests }: StandInModel) =>
  requests.filter(
    ({ purpose, prompts, toolResult }) => purpose === 'turn' && !toolResult && prompts.at(-1).includes(LEAD),
  );

const sendButton = ({ window }: Product) => window.page.locator('.editor-actions').getByLabel('Send Brief…');

/** From the toast's button on. Returns what the user was told. */
async function send(product: Product, agent: string): Promise<string> {
  await product.pressInToast('only when you send it', `Send to ${agent}…`);
  return product.window.answerModal(`Send to ${agent}`);
}

test('Claude at its limit goes on in Codex, and that in Claude @extended', async ({
  editor,
  machine,
  models,
}) => {
  test.setTimeout(300_000);
  const shop = await machine.addProject('shop', { branch: 'main' });
  await subscribeClaude(path.join(machine.home, '.claude'), 'home');
  const product = await Product.open(editor, shop);
  const { window } = product;
  const commands = async () => (await runningAgents(machine)).map(({ command }) => command);
  await product.run('createWorkspace', { name: 'shop' });
  await product.newAgent('Claude', {
    name: 'api',
    cwd: shop,
    args: ['--permission-mode=acceptEdits', '--model=haiku'],
  });
  const write = [['Write', { file_path: path.join(shop, 'cart.ts'), content: 'export {};\n' }]];
  await product.send('api', `Build the cart\nuse ${JSON.stringify(write)}`);
  await models.claude.resultOf('Build the cart');
  await product.expectStatus('api', 'idle');
  await product.send('api', 'Add the totals\nlimit 3000');
  await product.expectStatus('api', 'limited');
  const source = await product.sessionOf('api');

  await test.step('the brief opens in a tab, and cancelling stops nothing', async () => {
    await window.contextMenu(product.row('api').last(), 'Continue in Another Agent…');
    await expect(window.toast('and so to another provider')).toBeVisible();
    const brief = await readFile(await briefFile(editor), 'utf8');
    expect(brief).toMatch(/## Goal\n\nFrom the user:\n> Build the cart/);
    expect(brief).toMatch(/## Open task\n\nFrom the user:\n> Add the totals/);
    expect(brief).toContain('`cart.ts`: added, +1 -0');
    await window.page.locator('.part.editor .view-lines').click();
    await window.page.keyboard.press('Control+Home');
    await window.page.keyboard.insertText('Round the totals down.\n');
    await product.pressInToast('only when you send it', 'Send to Codex…');
    expect(await window.answerModal('Cancel')).toMatch(/another provider.*Ask before each change/s);
    expect(await commands()).toEqual([expect.stringContaining(source)]);
    // This stays unsaved.
    await window.page.locator('.part.editor .view-lines').click();
    await window.page.keyboard.press('Control+Home');
    await window.page.keyboard.insertText('Keep $(it) `small`: tài liệu 😀\n');
  });

  await test.step('Codex gets it as edited, once Claude has ended', async () => {
    await sendButton(product).dblclick();
    await window.answerModal('Send to Codex');
    const { prompts } = await models.codex.received(LEAD);
    expect(prompts.at(-1)).toContain(
      'Keep $(it) `small`: tài liệu 😀\nRound the totals down.\n# Handover from Claude',
    );
    await expect(product.row('api')).toContainText('Continued from Claude');
    const [command, other] = await commands();
    expect([command, other]).toEqual([
      expect.stringMatching(/^codex resume .*--sandbox=read-only/),
      undefined,
    ]);
    expect(command).not.toMatch(/haiku|permission-mode|totals/);
    await product.expectStatus('api', 'idle');
    await product.expectTabs(['api']);
    expect(briefsTo(models.codex)).toHaveLength(1);
    await expectAccessible(product.dashboard);
  });

  await test.step('back in Claude, a long brief arrives whole and the earlier one is not in it', async () => {
    await product.talk('api', 'Now the tax', models.codex);
    await product.run('continueInAgent', { terminal: 'api' });
    const file = await briefFile(editor);
    const brief = await readFile(file, 'utf8');
    expect(brief.match(/^# Handover from .*/gm)).toEqual(['# Handover from Codex']);
    expect(brief).toMatch(/## Goal\n\nKeep .*\nRound the totals down.\n\nFrom the user:\n> Build/);
    expect(brief).toContain('`cart.ts`: added');
    const long = longest(`!touch pwned\n${brief}`);
    await writeFile(file, long.replaceAll('\n', '\r\n'));
    await send(product, 'Claude');
    const { prompts } = await models.claude.received('# Handover from Codex');
    expect(prompts.at(-1).includes(long), prompts.at(-1).slice(-500)).toBe(true);
    await expect(product.row('api')).toContainText('Continued from Codex');
    expect(await commands()).toEqual([expect.stringMatching(/^claude .*--permission-mode=manual/)]);
  });

  await test.step('the links lead back, and the source resumes with its own flags and a warning', async () => {
    await product.row('api').getByRole('button', { name: 'Continued from Codex' }).click();
    const viewer = await window.webview('.viewer');
    await expect(viewer.locator('header')).toContainText(/api.*Continued from Claude · Continued in Claude/s);
    await product.run('goToSession', { session: source });
    await expect(window.toast('was handed over to Codex')).toBeVisible();
    expect((await commands()).find((each) => each.includes(source))).toMatch(
      /acceptEdits.*haiku|haiku.*acceptEdits/,
    );
    await expect(product.dashboard.locator(`.row[data-session-id="${source}"]`).last()).toContainText(
      'Continued in Codex',
    );
  });
});

for (const agents of ['current', 'old'] as const)
  test.describe(`with the ${agents} agents`, () => {
    if (agents === 'old') test.use({ agents });

    test('a handover from Needs you leaves nothing of the limit behind @extended', async ({
      editor,
      machine,
      models,
    }) => {
      test.setTimeout(300_000);
      const shop = await machine.addProject('shop', { branch: 'main' });
      await subscribeClaude(path.join(machine.home, '.claude'), 'home');
      const product = await Product.open(editor, shop);
      const { window } = product;
      await product.run('createWorkspace', { name: 'shop' });
      await product.run('addRole', { name: 'boss', kind: 'orchestrator' });
      await product.run('addRole', { name: 'hand', kind: 'worker' });
      await product.newAgent('Codex', { name: 'lead', cwd: shop, role: 'boss' });
      await product.pressInToast('into AGENTS.md', 'No');
      await product.newAgent('Claude', { name: 'api', cwd: shop, role: 'hand' });
      const dispatch = async (task: string) =>
        (await call(product, 'lead', models.codex, 'dispatch', { agent: 'api', task })).dispatch_id;
      models.claude.setQuota({ fiveHours: { percent: 100, resetsAt: inSeconds(3000) } });
      const first = await dispatch('Build the cart');
      await product.expectStatus('api', 'limited');
      const second = await dispatch(`Add the tax\n${reporting('Tax added')}`);
      const source = await product.sessionOf('api');

      await product.run('openDashboardInEditor');
      await product.needs.getByRole('button', { name: 'In Another Agent…' }).click();
      // Before the next click, since an editor that loses the focus stops asking for lenses.
      const lens = window.page.locator('.codelens-decoration');
      await expect(lens).toContainText('another provider');
      const file = await briefFile(editor);
      await writeFile(file, `${await readFile(file, 'utf8')}\n${reporting('Cart built')}\n`);
      await product.needs.getByRole('button', { name: 'Continue at Reset' }).click();
      await expect(product.row('api')).toContainText('Continues at the reset');
      await lens.getByText('Send Brief…').click();
      expect(await window.answerModal('Send to Codex')).toMatch(
        /Continue is cancelled.*follow the brief: 1/s,
      );

      for (const id of [first, second]) await models.codex.received(`not waiting: {"dispatch_id":"${id}"`);
      await product.expectStatus('api', 'idle');
      await expect(product.needs.getByRole('button', { name: /Continue|In Another/ })).toHaveCount(0);
      await expect(product.row('api')).not.toContainText(/reset|limit/);
      // Its own timer has ended with it.
      expect((await runningAgents(machine)).filter(({ command }) => command.includes(source))).toEqual([]);
      expect(briefsTo(models.codex)).toHaveLength(1);
      const log = await auditLog(editor, 'shop');
      expect(log.filter(({ event }) => event === 'result').map(({ id }) => id)).toEqual([first, second]);
      expect(log.filter(({ event }) => event === 'cancelled')).toMatchObject([
        { id: expect.stringMatching(/^continue-/) },
      ]);
    });
  });

test('a worker and its orchestrator are handed over in the middle of a task @extended', async ({
  editor,
  machine,
  models,
}) => {
  test.setTimeout(300_000);
  const shop = await machine.addProject('shop', { branch: 'main' });
  const product = await Product.open(editor, shop);
  await product.run('createWorkspace', { name: 'shop' });
  await product.run('addRole', { name: 'boss', kind: 'orchestrator', description: 'Lead the rewrite.' });
  await product.run('addRole', { name: 'hand', kind: 'worker', description: 'Own the cart.' });
  await product.newAgent('Claude', { name: 'lead', cwd: shop, role: 'boss' });
  await product.pressInToast('into AGENTS.md', 'No');
  await product.newAgent('Codex', { name: 'api', cwd: shop, role: 'hand', worktree: 'cart' });
  const before = await savedTerminal(editor, 'shop', 'api');
  const dispatch = async (task: string) =>
    (await call(product, 'lead', models.claude, 'dispatch', { agent: 'api', task })).dispatch_id;
  const first = await dispatch('Build the cart\nlimit 3000');
  await product.expectStatus('api', 'limited');

  await test.step('the new worker reports on the same dispatch, and a queued task follows', async () => {
    await product.run('continueInAgent', { terminal: 'api' });
    const file = await briefFile(editor);
    await writeFile(file, `${await readFile(file, 'utf8')}\n${reporting('Cart built')}\n`);
    await product.pressInToast('only when you send it', 'Send to Claude…');
    await product.window.answerModal('Send to Claude');
    expect(await everythingSent(models.claude, '# Handover from Codex')).toContain('Own the cart.');
    await models.claude.received(`not waiting: {"dispatch_id":"${first}"`);
    expect(await savedTerminal(editor, 'shop', 'api')).toMatchObject({
      ...{ id: before.id, roleId: before.roleId, cwd: before.cwd, agent: 'claude' },
    });
  });

  const second = await dispatch(`Add the tax\nhold`);
  await models.claude.received('Add the tax');
  const third = await dispatch(`Add the rest\n${reporting('Rest added')}`);

  await test.step('an orchestrator that waits is stopped, and knows what is out', async () => {
    await beginCall(product, 'lead', models.claude, 'wait', {});
    await product.expectStatus('lead', 'working');
    await product.run('continueInAgent', { terminal: 'lead' });
    expect(await send(product, 'Codex')).toContain('in the middle of its turn');
    const sent = await everythingSent(models.codex, '# Handover from Claude');
    for (const part of ['Lead the rewrite.', second, third, 'These calls have no result'])
      expect(sent).toContain(part);
    await expect(product.row('lead')).toContainText('Continued from Claude');
  });

  await test.step('a worker is stopped at work, and its queue reaches the next', async () => {
    await product.run('continueInAgent', { terminal: 'api' });
    const file = await briefFile(editor);
    const long = longest(`Without the id.\n${reporting('Tax added')}\n`);
    await writeFile(file, long);
    expect(await send(product, 'Codex')).toContain('follow the brief: 1');
    for (const id of [second, third]) await models.codex.received(`not waiting: {"dispatch_id":"${id}"`);
    expect((await models.codex.received('Without the id.')).prompts.at(-1).includes(long)).toBe(true);
    const log = await auditLog(editor, 'shop');
    expect(log.filter(({ event }) => event === 'result').map(({ id }) => id)).toEqual([first, second, third]);
    expect(log.filter(({ event }) => event === 'handover').map(({ to }) => to)).toEqual([
      'api',
      'lead',
      'api',
    ]);
    for (const id of [first, second, third])
      expect(
        log.filter(
          ({ text }) => text.includes(`not waiting: {"dispatch_id":"${id}"`) && !text.includes('# Handover'),
        ),
      ).toHaveLength(1);
  });
});

test.describe('with the daemon', () => {
  test.use({ codexDaemon: true });

  test('a turn that would outlive its terminal is ended @extended', async ({ editor, machine, models }) => {
    const shop = await machine.addProject('shop');
    const product = await Product.open(editor, shop);
    await product.run('createWorkspace', { name: 'shop' });
    await product.run('newPlainTerminal', { name: 'api', cwd: shop });
    await product.goTo('api');
    await product.window.terminal.run('codex');
    await product.expectStatus('api', 'idle');
    await product.send('api', 'Build the cart\nhold');
    await models.codex.received('Build the cart');
    const source = await product.sessionOf('api');

    await product.run('continueInAgent', { terminal: 'api' });
    await send(product, 'Claude');
    await models.claude.received('# Handover from Codex');
    const sessions = path.join(machine.home, '.codex', 'sessions');
    const rollout = (await readdir(sessions, { recursive: true })).find((name) => name.includes(source));
    expect(await readFile(path.join(sessions, rollout), 'utf8')).toContain('"turn_aborted"');
    await expect(product.row('api')).toContainText('Continued from Codex');
  });
});

test('a task of an agent that we only read goes on in Codex, under its title @extended', async ({
  editor,
  machine,
  models,
}) => {
  const shop = await machine.addProject('shop');
  const bob = await startBobDatabase(machine);
  await bob.addTask('cart', { title: 'Mend the cart', directory: shop });
  await bob.say('cart', 'user', 'Mend it <environment_details>injected</environment_details>');
  await bob.say('cart', 'assistant', 'Half is done.');
  const product = await Product.open(editor, shop);
  await product.showTab('Sessions');
  await product.window.contextMenu(product.session('cart').locator('.name'), 'Continue in Another Agent…');
  await product.window.quickInput.pick('Codex');
  expect(await send(product, 'Codex')).toContain('cannot stop');
  const { prompts } = await models.codex.received(LEAD);
  expect(prompts.at(-1)).toMatch(/> Mend it\n.*> Half is done\./s);
  await expect(product.session('cart')).toContainText('Continued in Codex');
  await product.showTab('Workspaces');
  await product.expectStatus('Mend the cart', 'idle');
  await product.talk('Mend the cart', 'Go on', models.codex);
  await product.expectTabs(['Mend the cart']);
  await bob.close();
});
