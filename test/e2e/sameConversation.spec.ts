import { appendFile, readFile, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { test as base, expect } from '../support/fixtures';
import { startAnthropic } from '../support/models/anthropic';
import type { StandInModel } from '../support/models/standIn';
import { until } from '../support/until';
import { onRecord, Product, runningAgents, savedTerminal, savedWorkspace, dataFolderOf } from './product';

const test = base.extend<{ gateway: StandInModel }>({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern
  gateway: async ({}, use) => {
    const gateway = await startAnthropic();
    await use(gateway);
    await gateway.stop();
  },
});

/** Types a line into a new plain terminal, and waits for the agent that it starts. */
async function startByHand(product: Product, name: string, cwd: string, line: string) {
  await product.run('newPlainTerminal', { name, cwd });
  await product.goTo(name);
  await product.window.terminal.run(line);
  await product.expectStatus(name, 'idle');
}

test('a crash changes nothing about a conversation @extended', async ({
  editor,
  machine,
  models,
  gateway,
}) => {
  const shop = await machine.addProject('shop', { branch: 'main' });
  let product = await Product.open(editor, shop);
  await product.run('createWorkspace', { name: 'shop' });

  await test.step('Claude, through its own gateway, is renamed and moved to plan mode and Haiku', async () => {
    const { terminal } = product.window;
    const line = `ANTHROPIC_BASE_URL=${gateway.url} claude --permission-mode acceptEdits --model sonnet`;
    await startByHand(product, 'claude', shop, line);
    await product.talk('claude', 'claude one', gateway);
    await terminal.submitPrompt('/rename Billing');
    await expect(product.title('claude')).toHaveText('Billing');
    await terminal.submitPrompt('/model haiku');
    await terminal.waitFor('1. Yes, switch to Haiku');
    await terminal.press('Enter');
    await terminal.waitFor('Set model to');
    // No prompt follows, so only its screen shows this.
    await terminal.press('Shift+Tab');
    await expect
      .poll(() => savedTerminal(editor, 'shop', 'claude'))
      .toMatchObject({ shownMode: { value: 'plan' } });
  });

  await test.step('a codex --yolo is switched to Read Only, and is in mid-turn', async () => {
    const { terminal } = product.window;
    await startByHand(product, 'codex', shop, 'codex --yolo');
    await product.talk('codex', 'codex one', models.codex);
    await expect(product.row('codex').getByLabel('Full access')).toBeVisible();
    await terminal.submitPrompt('/permissions');
    await terminal.waitFor('4. Read Only');
    await terminal.press('4');
    await expect(product.row('codex').getByLabel('Full access')).toBeHidden();
    await product.send('codex', 'hold');
    await models.codex.received('hold');
  });

  await until('both to be on record', async () => (await onRecord(editor)).terminals.length === 2);
  await editor.restart();
  product = await Product.open(editor, shop);
  await product.pressInToast('2 terminals were open when this stopped at', 'Restore all');

  await test.step('Claude has its endpoint, title, mode and model', async () => {
    await product.expectStatus('claude', 'idle');
    expect(await product.talk('claude', 'claude two', gateway)).toEqual(['claude one', 'claude two']);
    await product.window.terminal.waitFor(/─ Billing ─.*plan mode on/s);
    await expect(product.title('claude')).toHaveText('Billing');
    await product.window.terminal.waitFor(/Haiku \S+ · API/);
    expect(models.claude.requests).toEqual([]);
  });

  await test.step('Codex is Read Only, and goes on only when asked', async () => {
    await product.expectStatus('codex', 'interrupted');
    expect(models.codex.historyOf('was cut off')).toEqual([]);
    await product.row('codex').getByRole('button', { name: 'Continue' }).dblclick();
    expect((await models.codex.received('was cut off')).prompts).toEqual([
      'codex one',
      'hold',
      expect.any(String),
    ]);
    await product.expectStatus('codex', 'idle');
    await product.send('codex', `run touch ${machine.home}/outside ${shop}/inside`);
    await models.codex.resultOf('run touch');
    expect(await machine.run('find', [machine.home, '-name', 'outside', '-o', '-name', 'inside'])).toBe('');
    expect((await runningAgents(machine)).map(({ command }) => command).join()).toContain(
      '--sandbox=read-only',
    );
  });
});

test(
  'a key, an alias and a relative path mean at a restore what they meant',
  { tag: '@extended' },
  async ({ editor, machine, models, gateway }) => {
    const shop = await machine.addProject('shop', { branch: 'main' });
    const bashrc = path.join(machine.home, '.bashrc');
    await writeFile(path.join(shop, 'local.json'), '{"mcpServers":{}}');
    const wrapper = `#!/bin/sh\nexport ANTHROPIC_BASE_URL=${gateway.url} ANTHROPIC_AUTH_TOKEN=sesame\nunset ANTHROPIC_API_KEY\nexec claude "$@"\n`;
    await writeFile(path.join(machine.bin, 'work'), wrapper, { mode: 0o755 });
    await appendFile(bashrc, `alias claude='claude --dangerously-skip-permissions'\n`);
    const product = await Product.open(editor, shop);
    const { terminal } = product.window;
    await product.run('createWorkspace', { name: 'shop' });

    await startByHand(product, 'aliased', shop, 'claude --worktree x --mcp-config local.json');
    await product.talk('aliased', 'aliased one', models.claude);
    await terminal.press('Shift+Tab');
    await terminal.waitFor('manual mode on');
    await startByHand(product, 'wrapped', shop, 'work');
    await product.talk('wrapped', 'wrapped one', gateway);
    const session = await product.sessionOf('wrapped');
    await product.closeWorkspace('shop');
    await product.run('activateWorkspace', { workspace: 'shop' });

    await test.step('the alias does not bring full access back, and the worktree finds the file', async () => {
      await product.expectStatus('aliased', 'idle');
      expect(await product.talk('aliased', 'aliased two', models.claude)).toEqual([
        'aliased one',
        'aliased two',
      ]);
      await terminal.waitFor('manual mode on');
      expect((await savedTerminal(editor, 'shop', 'aliased')).cwd).toBe(
        path.join(shop, '.claude', 'worktrees', 'x'),
      );
    });

    await test.step('a key that the shell lacks is asked about, and is stored nowhere', async () => {
      await product.goTo('wrapped');
      await terminal.waitFor(/ANTHROPIC_AUTH_TOKEN, which this shell lacks.*Start anyway\? \[y\/N\]$/s);
      await expect(product.row('wrapped')).toContainText('Check the terminal');
      await terminal.press('Enter');
      await expect(product.row('wrapped')).toContainText('Claude was not started.');
      const stored = [dataFolderOf(editor), path.join(editor.server.userData, 'User', 'globalStorage')];
      expect(await machine.run('sh', ['-c', 'grep -rl sesame "$@" || true', 'sh', ...stored])).toBe('');
      expect(await readFile((await savedWorkspace(editor, 'shop')).file, 'utf8')).toContain(gateway.url);
    });

    await test.step('with the key in the shell, History resumes it through the gateway', async () => {
      await appendFile(bashrc, 'export ANTHROPIC_AUTH_TOKEN=sesame\n');
      const removing = await product.begin('removeTerminal', { workspace: 'shop', terminal: 'wrapped' });
      await product.window.answerModal('Close and remove');
      await removing.result();
      await product.run('goToSession', { session });
      const row = product.card('shop').locator(`.row[data-session-id="${session}"]`);
      await expect(row).toHaveAttribute('data-status', 'idle');
      await terminal.submitPrompt('wrapped two');
      expect((await gateway.received('wrapped two')).prompts).toEqual(['wrapped one', 'wrapped two']);
      expect(models.claude.historyOf('wrapped')).toEqual([]);
    });
  },
);
