import { existsSync } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { expectAccessible } from '../support/editor/accessibility';
import { expect, test } from '../support/fixtures';
import { until } from '../support/until';
import { Product, runningAgents } from './product';
import { auditLog } from './team';

const use = (...calls: [string, object][]) => `use ${JSON.stringify(calls)}`;

test("Claude's prompts are answered from the dashboard", async ({ editor, machine, models }) => {
  const shop = await machine.addProject('shop', { branch: 'main' });
  const made = (name: string) => existsSync(path.join(shop, name));
  const product = await Product.open(editor, shop);
  const button = (name: string) => product.needs.getByRole('button', { name, exact: true });
  const press = async (name: string) => {
    await expect(button(name)).toBeEnabled();
    await button(name).click();
  };
  const ask = async (prompt: string) => {
    await product.expectStatus('api', 'idle');
    await expect(product.needs).toBeHidden();
    await product.send('api', prompt);
  };
  await product.run('createWorkspace', { name: 'shop' });
  const own = { hooks: { PermissionRequest: [{ hooks: [{ type: 'command', command: 'touch theirs' }] }] } };
  await product.newAgent('Claude', { name: 'api', cwd: shop, args: ['--settings', JSON.stringify(own)] });

  await test.step('Allow runs a command, once all of it has been shown, and Deny does not', async () => {
    await ask(`run touch allowed; echo ${'x'.repeat(400)} THE-END`);
    await expect(button('Read all')).toBeVisible();
    await expect(button('Deny')).toBeVisible();
    await expect(button('Allow')).toBeHidden();
    await press('Read all');
    await expect(product.needs).toContainText('THE-END');
    await press('Allow');
    await until('both hooks to have had their say', () => made('allowed') && made('theirs'));

    await ask(use(['Write', { file_path: path.join(shop, 'denied'), content: '<b>one</b>\ntwo' }]));
    await expect(product.needs).toContainText('+ <b>one</b>');
    await expectAccessible(product.dashboard);
    await product.needs.getByLabel('Reason').fill('Không được');
    await press('Deny');
    expect(await models.claude.resultOf('denied')).toContain('Không được');
    expect([made('denied'), await product.window.toasts.count()]).toEqual([false, 0]);
  });

  await test.step('an answer in the terminal withdraws the request, and the next is its own', async () => {
    await ask(use(['Bash', { command: 'touch first' }], ['Bash', { command: 'touch second' }]));
    await expect(product.needs.locator('pre')).toHaveText('touch first');
    await expect(button('Allow')).toBeEnabled();
    // A new prompt ignores Enter for up to a second.
    await expect(async () => {
      await product.window.terminal.press('Enter');
      await until('the first command to run', () => made('first'), 5000);
    }).toPass();
    await expect(product.needs.locator('pre')).toHaveText('touch second');
    await press('Deny');
    await expect(product.needs).toBeHidden();
    expect(made('second')).toBe(false);
  });

  await test.step("a subagent's prompt is not held up", async () => {
    await ask(
      use(['Agent', { description: 'Help', subagent_type: 'general-purpose', prompt: 'run touch sub' }]),
    );
    await expect(product.needs.locator('pre')).toHaveText('touch sub');
    await press('Go to terminal');
    await product.window.terminal.waitFor('Do you want to proceed?');
    await product.window.terminal.press('Escape');
  });

  await test.step('a question lives through a reload, and a plan is raised after it', async () => {
    await ask('ask');
    await expect(product.needs).toContainText('Tabs or spaces?');
    await product.reload();
    await product.needs.getByLabel('Spaces').check();
    await press('Answer');
    expect(await models.claude.resultOf('ask')).toContain('"Tabs or spaces?"="Spaces"');

    await ask(use(['EnterPlanMode', {}]));
    await models.claude.resultOf('EnterPlanMode');
    const sent = JSON.stringify((await models.claude.received('EnterPlanMode')).body);
    const [plan] = /\/tmp[^ "]*\/plans\/[\w-]+\.md/.exec(sent);
    await mkdir(path.dirname(plan), { recursive: true });
    await writeFile(plan, '# Rewrite the cart');
    await ask(use(['ExitPlanMode', {}]));
    await expect(product.needs).toContainText('Rewrite the cart');
    await press('Approve');
    expect(await models.claude.resultOf('ExitPlanMode')).toMatch(
      /approved your plan.*Plan:\n# Rewrite the cart/s,
    );
    const answers = (await auditLog(editor, 'shop')).map(({ outcome }) => outcome);
    expect(answers).toEqual(['allow', 'deny', 'deny', 'answer', 'allow']);
  });
});

test('waiting, unread and limited agents are signalled once, and take replies @extended', async ({
  editor,
  machine,
  models,
}) => {
  test.setTimeout(240_000);
  const shop = await machine.addProject('shop', { branch: 'main' });
  const product = await Product.open(editor, shop);
  await product.run('createWorkspace', { name: 'shop' });
  await product.newAgent('Claude', { name: 'docs', cwd: shop });
  await product.newAgent('Codex', { name: 'api', cwd: shop });
  await product.talk('api', 'api one', models.codex);
  await product.run('newPlainTerminal', { name: 'dev', cwd: shop });

  await test.step('a reply reaches both selected agents, whose answers stay unread until looked at', async () => {
    for (const name of ['docs', 'api'])
      await product
        .row(name)
        .locator('.name')
        .click({ modifiers: ['Control'] });
    await product.row('api').getByRole('button', { name: 'Reply to Selected' }).click();
    await product.window.quickInput.enter('Shall we?', 'Reply to "docs", "api"');
    for (const name of ['docs', 'api']) {
      await expect(product.row(name)).toContainText(/unread.*Shall we\?/);
      await expect(product.window.toast(`${name} · shop has finished`)).toHaveCount(1);
    }
    await product.goTo('docs');
    await product.goTo('dev');
    await expect(product.row('docs')).not.toContainText('unread');
    await expect(product.row('api')).toContainText('unread');
  });

  await test.step('a muted workspace raises no notification', async () => {
    await product.window.commandResult('notifications.clearAll');
    await product.run('muteWorkspace', { workspace: 'shop' });
    await product.run('reply', { terminal: 'docs', text: 'Quietly' });
    await expect(product.row('docs')).toContainText(/unread.*Quietly/);
    await product.run('unmuteWorkspace', { workspace: 'shop' });
    await product.run('reply', { terminal: 'api', text: 'Aloud' });
    await expect(product.window.toasts).toHaveText([/api · shop has finished/]);
  });

  await test.step('an idle agent sleeps and wakes, and one with a background job does not', async () => {
    const sleeping = await product.begin('sleepAgent', { terminal: 'docs' });
    expect(await product.window.answerModal('Sleep')).toContain('not sent is lost');
    await sleeping.result();
    await expect(product.row('docs')).toContainText('asleep');
    expect(await product.window.menuOf(product.row('docs'))).toContain('Reply…');
    await expect.poll(async () => (await runningAgents(machine)).length).toBe(1);
    await product.goTo('docs');
    await product.expectStatus('docs', 'idle');
    expect(await product.talk('docs', 'docs two', models.claude)).toHaveLength(3);
    await product.send('docs', use(['Bash', { command: 'sleep 600', run_in_background: true }]));
    await product.window.terminal.waitFor('done:');
    await product.expectStatus('docs', 'idle');
    await expect(product.run('sleepAgent', { terminal: 'docs' })).rejects.toThrow('job in the background');
    const restarting = await product.begin('restartAgent', { terminal: 'docs' });
    expect(await product.window.answerModal('Cancel')).toContain('What runs in its terminal stops');
    await restarting.result();
  });

  await test.step('a usage limit shows its end, and its passing is announced', async () => {
    await product.send('api', 'limit 4');
    await product.expectStatus('api', 'limited');
    await expect(product.row('api')).toContainText('limited until');
    await expect(product.window.toast('usage limit of Codex has reset')).toHaveCount(1);
  });

  await test.step('with two windows, a Codex approval raises one notification', async () => {
    const other = await Product.open(editor, await machine.addProject('blog'));
    const toasts = async () =>
      (
        await Promise.all([product, other].map(({ window }) => window.toast('waiting for you').count()))
      ).reduce((a, b) => a + b);
    await product.window.page.bringToFront();
    await product.goTo('dev');
    await product.run('reply', { terminal: 'api', text: 'run touch cart.ts' });
    await product.expectStatus('api', 'waiting');
    await expect.poll(toasts).toBe(1);
    for (const each of [product, other]) {
      await expect(each.needs.locator('pre')).toHaveText('touch cart.ts');
      await expect(each.needs).not.toContainText('Probably');
      await expect(each.window.statusBar).toContainText('1 waiting');
    }
    await expect(product.run('sleepAgent', { terminal: 'api' })).rejects.toThrow('waiting for you');
    await other.window.page.keyboard.press('Control+Alt+j');
    await until(
      'api to be in front',
      async () => (await product.window.terminals()).find(({ isActive }) => isActive)?.name === 'api',
    );
    expect(await toasts()).toBe(1);

    await product.reload();
    await expect(product.row('api')).toContainText('PROBABLY WAITING');
    await expect(product.needs.getByRole('button', { name: 'Go to terminal' })).toBeVisible();
    await expect(product.window.toast('waiting for you')).toHaveCount(0);
  });

  await test.step('the arrow keys move between those who wait', async () => {
    await product.send('docs', 'run touch notes.md');
    const stops = product.needs.locator('[data-stop]');
    await expect(stops).toHaveCount(2);
    await stops.first().press('ArrowDown');
    await expect(stops.last()).toBeFocused();
  });
});
