import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { userInfo } from 'node:os';
import path from 'node:path';
import { furtherAgents } from '../support/agents';
import { expect, test } from '../support/fixtures';
import { Product, savedTerminal } from './product';

const platform = process.platform === 'darwin' ? 'osx' : 'linux';

for (const { id: agent, label, edit } of furtherAgents)
  test.describe(label, () => {
    test.use({ furtherAgents: [agent] });

    test('it edits, lives through a reload, is undone, and takes a conversation over @extended', async ({
      editor,
      machine,
      models,
    }) => {
      test.setTimeout(300_000);
      const shop = await machine.addProject('shop', { branch: 'main' });
      const file = path.join(shop, 'cart.txt');
      await writeFile(file, 'one\n\ttwo\nthree\n');
      await machine.run('git', ['add', '.'], shop);
      await machine.run('git', ['commit', '--message=Cart'], shop);
      const product = await Product.open(editor, shop);
      const { window } = product;
      await product.run('createWorkspace', { name: 'shop' });

      await test.step('the menu has it, and none that is not installed', async () => {
        const menu = await window.menuOf(product.card('shop').getByText('shop').first());
        expect(menu.filter((entry) => /^New .* Terminal$/.test(entry))).toEqual(
          ['Claude', 'Codex', label, 'Plain'].map((name) => `New ${name} Terminal`),
        );
      });

      await test.step('New Agent starts it on a task, and its edit is counted', async () => {
        const task = `Edit the cart\nsteps ${JSON.stringify(edit(file, 'two', '2'))}`;
        await product.run('newAgent', { agent, task, cwd: shop, mode: 'fullAccess' });
        await models[agent].resultOf('Edit the cart', 90_000);
        await product.expectStatus('shop', 'idle');
        await expect(product.row('shop')).toContainText('1 file +1 −1');
        await window.screenshot(test.info().outputPath('edited.png'));
      });

      await test.step('after a reload it takes a reply, and its turn is undone', async () => {
        const sessionId = await product.sessionOf('shop');
        await product.reload();
        await product.expectStatus('shop', 'idle');
        await product.run('reply', { terminal: 'shop', text: 'Thanks' });
        expect((await models[agent].received('Thanks')).prompts).toHaveLength(2);
        await product.expectStatus('shop', 'idle');
        expect(await product.sessionOf('shop')).toBe(sessionId);
        await window.contextMenu(product.row('shop'), 'Undo a Turn…');
        await window.quickInput.pick('1. Edit the cart');
        await expect.poll(() => readFile(file, 'utf8')).toBe('one\n\ttwo\nthree\n');
      });

      await test.step('Shift+Enter still adds a line', async () => {
        await product.title('shop').click();
        await expect.poll(() => window.terminal.hasKeyboard()).toBe(true);
        await window.terminal.type('above');
        await window.terminal.press('Shift+Enter');
        await window.terminal.type('below');
        await window.terminal.waitFor('below');
        await window.terminal.press('Enter');
        expect((await models[agent].received('below')).prompts.at(-1)).toBe('above\nbelow');
      });

      await test.step("it goes on with Claude's conversation", async () => {
        await product.newAgent('Claude', { name: 'api', cwd: shop });
        await product.talk('api', 'Build the totals', models.claude);
        await window.contextMenu(product.row('api'), 'Continue in Another Agent…');
        await window.quickInput.pick(label);
        await product.pressInToast('only when you send it', `Send to ${label}…`);
        await window.answerModal(`Send to ${label}`);
        await expect(product.row('api')).toContainText('Continued from Claude', { timeout: 90_000 });
        const { prompts } = await models[agent].received('hands a conversation over');
        expect(prompts).toEqual([expect.stringContaining('Build the totals')]);
      });
    });

    test.describe(() => {
      test.use({ settings: { [`terminal.integrated.defaultProfile.${platform}`]: 'zsh' } });

      test('a start command that runs it stays one, and its conversation is listed @extended', async ({
        editor,
        machine,
        models,
      }) => {
        const shop = await machine.addProject('shop');
        // Until this folder exists, the editor starts zsh without integration.
        await mkdir(path.join(machine.env.TMPDIR, `${userInfo().username}-code-server-zsh`));
        const product = await Product.open(editor, shop);
        const { window } = product;
        const command = `cd . && ${agent}`;
        await product.run('createWorkspace', { name: 'shop' });
        await product.run('newPlainTerminal', { name: 'dev', cwd: shop });
        await product.run('setStartCommand', { terminal: 'dev', command });
        await product.closeWorkspace('shop');
        const opening = await product.begin('activateWorkspace', { workspace: 'shop' });
        await window.answerModal('Trust and run');
        await opening.result();

        await product.goTo('dev');
        await window.terminal.waitFor(/stand-in/i);
        await window.terminal.type('By hand');
        await window.terminal.waitFor('By hand');
        await window.terminal.press('Enter');
        await models[agent].received('By hand');
        await product.showTab('Sessions');
        await expect(product.dashboard.locator('.session')).toHaveCount(1);
        await expect(product.dashboard.locator('.session')).toHaveAttribute('data-status', 'idle');
        await window.screenshot(test.info().outputPath('by-hand.png'));
        expect(await savedTerminal(editor, 'shop', 'dev')).toMatchObject({
          kind: 'plain',
          startCommand: command,
        });
      });
    });
  });
