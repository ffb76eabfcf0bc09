import { existsSync } from 'node:fs';
import path from 'node:path';
import { commandLineIn } from '../support/cli';
import { expectAccessible } from '../support/editor/accessibility';
import { test as base, expect } from '../support/fixtures';
import { Machine } from '../support/machine/machine';
import { Sshd, SshUser } from '../support/machine/sshd';
import { until } from '../support/until';
import { Product } from './product';

/** A second machine with real agents behind a real sshd, which the first one's ssh config calls `build`. */
const test = base.extend<{ far: Machine & { sshd: Sshd } }>({
  far: async ({ machine }, use) => {
    const far = await Machine.create();
    const sshd = await Sshd.start(far.env);
    new SshUser(machine.home, machine.bin).know('build', sshd);
    await use(Object.assign(far, { sshd }));
    await sshd.dispose(far.home);
    await far.dispose();
  },
});

test('Claude on a host waits, is allowed, is replied to and attached, and outlasts a cut line @extended', async ({
  editor,
  machine,
  far,
}, testInfo) => {
  const [shop, api] = [
    await machine.addProject('shop', { branch: 'main' }),
    await far.addProject('api', { branch: 'main' }),
  ];
  const product = await Product.open(editor, shop);
  const { window } = product;
  const { quickInput } = window;
  const model = far.models.claude;
  const row = () => product.dashboard.locator('.session[data-host="build"]');
  const look = (name: string) => window.screenshot(testInfo.outputPath(`${name}.png`));
  await product.run('newAgent', { task: 'Mend the cart' });
  await product.showTab('Sessions');

  await test.step('it is added from the menu, and gets our command', async () => {
    await window.page
      .locator('.part.auxiliarybar')
      .getByRole('button', { name: 'More Actions' })
      .first()
      .click();
    await window.page.getByRole('menuitem', { name: 'Hosts…' }).click({ delay: 150 });
    await expect(quickInput.rows).toContainText(['build', 'Name one…']);
    await look('hosts');
    expect(far.sshd.line.connections).toBe(0);
    await quickInput.pick('build');
    expect(await window.answerModal('Copy')).toContain('build does not have the ai-workspace command.');
    await expect(window.toast('build is connected')).toBeVisible();
  });

  await test.step('New Agent starts it there, and a terminal here shows it', async () => {
    await product.begin('newAgent');
    const box = quickInput.widget.getByPlaceholder('What should it do?');
    await box.fill('Migrate the orders');
    await quickInput.pick('Host: This machine');
    await quickInput.pick('build');
    await expect(quickInput.rows.first()).toContainText('on build');
    await quickInput.pick('Folder: ');
    await quickInput.pick('Name one…');
    await quickInput.enter('~/api', 'A whole path');
    await expect(quickInput.rows.first()).toContainText('Start Claude in api on build');
    await look('new-agent');
    await box.press('Enter');
    await product.expectTabs(['Stand-in title', 'api · build']);
    await window.terminal.waitFor('echo: Migrate the orders');
    await window.terminal.submitPrompt('typed here');
    await window.terminal.waitFor('echo: typed here');
    await look('attached');
    await window.closeTab('api · build');
    await expect(row()).toHaveAttribute('data-status', 'idle');
  });

  await test.step('it waits, is told of once, and is allowed', async () => {
    await row().hover();
    await row().getByRole('button', { name: 'Reply' }).click();
    await quickInput.enter('run touch made', 'Reply to');
    await expect(product.needs).toContainText('touch made');
    await expect(product.needs.locator('.host')).toHaveText('build');
    await expect(window.toast(/build is waiting for you/)).toHaveCount(1);
    await expect(window.page.locator('.statusbar')).toContainText('1 waiting');
    await expectAccessible(product.dashboard);
    await look('waiting');
    const allow = product.needs.getByRole('button', { name: 'Allow', exact: true });
    await expect(allow).toBeEnabled();
    await allow.dblclick();
    await until('the file', () => existsSync(path.join(api, 'made')));
    await expect(product.needs).toBeHidden();
    await expect(row()).toHaveAttribute('data-status', 'idle');
    await expect(window.toast('AI Workspace:')).toHaveCount(0);
    expect(await window.menuOf(row())).toEqual(
      expect.arrayContaining(['Attach', 'Open Transcript', 'Reply…', 'Stop']),
    );
  });

  await test.step('a double click attaches it once', async () => {
    await row().locator('.name').dblclick();
    await window.terminal.waitFor('touch made');
    await product.expectTabs(['Stand-in title', 'Stand-in title · build']);
    await window.terminal.submitPrompt('run touch later');
    await expect(product.needs).toContainText('touch later');
  });

  await test.step('a cut line leaves its rows, stale, also after a reload', async () => {
    far.sshd.line.cut();
    await expect(row()).toContainText('stale, was waiting for you');
    await product.reload();
    await expect(row()).toContainText('stale, was waiting for you');
    await expect(product.needs).toContainText('build was last heard');
    await expect(product.needs.getByRole('button', { name: 'Allow' })).toBeHidden();
    await expect(product.dashboard.locator('.host-troubles')).toContainText('build cannot be reached.');
    await window.switchTheme('dark');
    await expectAccessible(product.dashboard);
    await look('stale');
  });

  await test.step('it comes back by itself, still asking', async () => {
    far.sshd.line.mend();
    const deny = product.needs.getByRole('button', { name: 'Deny', exact: true });
    await expect(deny).toBeEnabled({ timeout: 60_000 });
    await deny.click();
    await expect(row()).toHaveAttribute('data-status', /idle|interrupted/);
    expect(existsSync(path.join(api, 'later'))).toBe(false);
  });

  await test.step('the wide tab reads it, replies, searches and counts', async () => {
    await window.commandResult('workbench.action.closeAuxiliaryBar');
    await product.run('openDashboardInEditor');
    const wide = await window.webview('main[data-detail]');
    await wide.getByRole('tab', { name: 'Sessions' }).click();
    await wide.locator('.session[data-host="build"] .name').click();
    await expect(wide.locator('.viewer')).toContainText('echo: typed here');
    await wide.locator('.reply-box textarea').fill('Now the "invoices"');
    await wide.locator('.reply-box textarea').press('Enter');
    await expect(wide.locator('.viewer')).toContainText(/echo: .*Now the "invoices"/s);
    await expect(wide.locator('.reply-box textarea')).toHaveValue('');
    expect(JSON.stringify((await model.received('invoices')).body).match(/invoices/g)).toHaveLength(1);
    await look('wide');
    await wide.getByRole('searchbox').fill('echo');
    await expect(wide.locator('.hit')).toHaveCount(2);
    await wide.getByRole('tab', { name: 'Usage' }).click();
    await expect(wide.locator('.usage-name').filter({ hasText: 'api · build' }).first()).toBeVisible();
    await look('search-and-usage');
  });

  await test.step('the command line stays here unless it is given the host', async () => {
    const { json } = commandLineIn(shop, machine.env);
    expect(await json('sessions')).toMatchObject([{ cwd: shop }]);
    expect(await json('sessions', '--host', 'build')).toMatchObject([{ cwd: api, host: 'build' }]);
    await json('stop', 'api', '--host=build');
    await json('hosts', 'remove', 'build');
    await until('our command there to end', async () => (await far.sshd.servingPids(far.home)).length === 0);
  });
});
