import path from 'node:path';
import { uuid } from '../support/builders';
import { expect, test } from '../support/fixtures';
import { claude, writeClaude } from '../support/transcripts';
import { Product, savedWorkspace } from './product';

test('the wide tab shows the selected agent, answers it and queues a reply @extended', async ({
  editor,
  machine,
  models,
}) => {
  const shop = await machine.addProject('shop', { branch: 'main' });
  writeClaude(path.join(machine.home, '.claude'), uuid('a'), [
    claude.user('Old work'),
    claude.reply('Long done.'),
  ]);
  const product = await Product.open(editor, shop);
  const { window } = product;
  const { keyboard } = window.page;
  await product.run('createWorkspace', { name: 'shop' });
  await product.newAgent('Claude', { name: 'lead', cwd: shop, args: ['--permission-mode=manual'] });
  await product.run('newCodexTerminal', { name: 'api', cwd: shop, args: ['hold'] });
  await product.expectStatus('api', 'working');

  const findTab = async () => (product.dashboard = await window.webview('.agent-detail'));
  const detail = () => product.dashboard.getByRole('region', { name: 'Selected agent' });
  const box = () => detail().getByRole('textbox', { name: /^Reply to/ });
  await window.commandResult('workbench.action.closeAuxiliaryBar');
  await product.run('openDashboardInEditor');
  await findTab();

  await test.step('a reply waits behind the running turn, once, and can be taken back', async () => {
    await product.title('api').click();
    await expect(detail().locator('.message')).toContainText(['hold']);
    for (const text of ['Then the tests', 'Never mind this']) {
      await box().fill(text);
      await box().press('Enter');
      await box().press('Enter');
      await expect(box()).toHaveValue('');
    }
    const pending = detail().locator('.pending > li');
    await expect(pending).toContainText(['waits for this turn to end', 'Never mind this']);
    await pending.last().getByRole('button', { name: 'Cancel' }).click();
    await expect(pending).toHaveCount(1);
    await models.codex.release();
    await expect(detail().locator('.message')).toContainText([
      'hold',
      'echo: hold',
      'Then the tests',
      'echo: ',
    ]);
    await expect(pending).toHaveCount(0);
    expect(models.codex.historyOf('Then the tests')).toEqual([
      'hold',
      expect.stringContaining('Then the tests'),
    ]);
    await product.expectStatus('api', 'idle');
    await expect(product.row('api').locator('.status')).toHaveText('idle');
  });

  await test.step('the keyboard selects an agent and replies, and its prompt is answered beside the conversation', async () => {
    await product.title('api').click();
    await keyboard.press('ArrowUp');
    await expect(detail()).toContainText('Nothing has been said yet.');
    await keyboard.press('ArrowRight');
    await keyboard.type('run touch made');
    await keyboard.press('Enter');
    await detail().getByRole('button', { name: 'Allow', exact: true }).click();
    await expect(detail().locator('.conversation')).toContainText('done:');
  });

  await test.step('it comes back with the window, with its selection and draft, and so does a transcript', async () => {
    await box().fill('Half a thought');
    await product.run('openTranscript', { session: uuid('a') });
    await window.webview('.transcript-page');
    await window.reload();
    await product.expectTabs(['lead', 'api', 'AI Workspace', 'Old work']);
    // The terminals come to the front while they get their names back.
    await expect(window.tab('Old work')).toHaveAttribute('aria-selected', 'true');
    await window.webview('.transcript-page :text("Long done.")');
    await window.tab('AI Workspace').click();
    await findTab();
    await expect(detail().locator('.conversation')).toContainText('run touch made');
    await expect(box()).toHaveValue('Half a thought');
    await product.run('openDashboardInEditor');
    expect((await window.tabTitles()).filter((title) => title === 'AI Workspace')).toHaveLength(1);
  });

  await test.step('a past conversation is read without a terminal, and a double click goes to a live one', async () => {
    await product.showTab('Sessions');
    await product.dashboard.getByRole('button', { name: 'History' }).click();
    await product.dashboard.locator('.past .name').click();
    await expect(detail()).toContainText('Long done.');
    expect((await savedWorkspace(editor, 'shop')).terminals).toHaveLength(2);
    await product.titled('api').locator('.name').dblclick();
    await window.terminal.waitFor('echo: hold');
  });
});

test(
  'rows fold, clear and run, and the keyboard reaches who needs it',
  { tag: '@extended' },
  async ({ editor, machine, models }) => {
    const shop = await machine.addProject('shop', { branch: 'main' });
    const product = await Product.open(editor, shop);
    const { window, dashboard } = product;
    const shownNames = () => product.card('shop').locator('.row:visible .name');
    await product.run('createWorkspace', { name: 'shop' });
    for (const name of ['one', 'dev', 'two']) await product.run('newPlainTerminal', { name, cwd: shop });

    await test.step('closed rows fold away, and Undo brings cleared ones back in their places', async () => {
      for (const name of ['one', 'two']) await window.closeTab(name);
      await expect(shownNames()).toHaveText(['dev']);
      await product.card('shop').getByRole('button', { name: '2 closed' }).hover();
      await product.card('shop').getByRole('button', { name: 'Clear Closed' }).dblclick();
      await expect(product.rowNames('shop')).toHaveText(['dev']);
      await product.pressInToast('Cleared 2', 'Undo');
      await product.unfold('shop');
      await expect(shownNames()).toHaveText(['one', 'dev', 'two']);
    });

    await test.step('a start command that has stopped runs from its row', async () => {
      await product.run('setStartCommand', {
        terminal: 'dev',
        command: 'echo serving $((6 * 7)); sleep 600',
      });
      const run = product.row('dev').getByRole('button', { name: 'Run' });
      await run.dblclick();
      await window.answerModal('Trust and run');
      await window.terminal.waitFor('serving 42');
      await expect(run).toBeHidden();
      await window.terminal.press('Control+c');
      await expect(product.row('dev')).toContainText('not running');
      await run.click();
      await expect(run).toBeHidden();
      await window.terminal.waitFor('serving 42');
      await product.expectTabs(['dev']);
    });

    await test.step('the switcher and Next Waiting go by need', async () => {
      const prompts = { busy: 'hold', done: 'slow 1', broken: 'fail', asking: 'ask' };
      for (const name of Object.keys(prompts)) await product.newAgent('Claude', { name, cwd: shop });
      await product.goTo('dev');
      for (const [terminal, text] of Object.entries(prompts)) await product.run('reply', { terminal, text });
      await models.claude.received('hold');
      await product.expectStatus('broken', 'error');
      await product.expectStatus('asking', 'waiting');
      await expect(product.row('done')).toContainText('unread');

      await product.begin('goToSession');
      await expect(window.quickInput.rows).toContainText([
        /asking.*WAITING/,
        /broken.*error/,
        /done.*unread/,
        /busy/,
      ]);
      await window.quickInput.cancel();
      for (const name of ['asking', 'broken', 'done', 'asking']) {
        await product.run('goToNextWaiting');
        await expect
          .poll(async () => (await window.terminals()).find(({ isActive }) => isActive)?.name)
          .toBe(name);
      }
    });

    await test.step('Open Dashboard puts the focus on the agent that waits', async () => {
      await product.run('openDashboard');
      await expect(dashboard.locator('.need [data-stop]')).toBeFocused();
    });
  },
);
