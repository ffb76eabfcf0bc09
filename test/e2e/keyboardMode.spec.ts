import { appendFile, readFile, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { expect, test } from '../support/fixtures';
import { until } from '../support/until';
import { onRecord, Product } from './product';

/** Saves the bytes of the keys up to Enter. */
const SHOW_KEYS = `#!/bin/bash
stty icanon icrnl; echo "press keys"; read -r keys; printf %s "$keys" > ~/keys
`;

test("Codex's Shift+Enter adds a line after a reload, and other programs get plain keys @extended", async ({
  editor,
  machine,
  models,
}) => {
  test.setTimeout(240_000);
  const shop = await machine.addProject('shop');
  await writeFile(path.join(machine.bin, 'show-keys'), SHOW_KEYS, { mode: 0o755 });
  await appendFile(path.join(machine.home, '.bashrc'), 'export EDITOR=show-keys\n');
  const product = await Product.open(editor, shop);
  const { terminal } = product.window;
  await product.run('createWorkspace', { name: 'shop' });
  await product.newAgent('Codex', { name: 'hidden', cwd: shop, args: ['--no-alt-screen'] });
  await product.newAgent('Codex', { name: 'front', cwd: shop });
  await until('both modes to be on record', async () => {
    const { terminals } = await onRecord(editor);
    return terminals.filter(({ state }) => state.keyboardFlags).length === 2;
  });

  async function reload(): Promise<void> {
    await product.reload();
    await product.expectTabs(['hidden', 'front']);
    await until('both agents to be found again', async () => {
      const { closedAt, terminals } = await onRecord(editor);
      return !closedAt && terminals.filter(({ state }) => state.run.phase === 'live').length === 2;
    });
  }

  async function expectNewLine(name: string, word: string): Promise<void> {
    await product.goTo(name);
    await terminal.paste(`${word} above`);
    await terminal.waitFor(`${word} above`);
    await terminal.press('Shift+Enter');
    await terminal.paste(`${word} below`);
    await terminal.waitFor(new RegExp(`› ${word} above\\n +${word} below`));
    await terminal.press('Control+C');
    await expect.poll(() => terminal.text()).not.toContain(`${word} above`);
  }

  /** Codex asks for key releases too, and one that comes at once would reach the next program. */
  async function holdUntil(keys: string[], shown: RegExp): Promise<void> {
    const { keyboard } = product.window.page;
    for (const each of keys) await keyboard.down(each);
    await terminal.waitFor(shown);
    for (const each of keys.toReversed()) await keyboard.up(each);
  }

  async function expectPlainKeys(): Promise<void> {
    const file = path.join(machine.home, 'keys');
    await writeFile(file, '');
    await terminal.waitFor('press keys');
    for (const key of ['x', 'Escape', 'Enter']) await terminal.press(key);
    await expect.poll(() => readFile(file, 'utf8')).toBe('x\x1b');
  }

  await test.step('in the tab in front and in a hidden one, twice in a row', async () => {
    for (const word of ['once', 'twice']) {
      await reload();
      for (const name of ['hidden', 'front']) await expectNewLine(name, word);
    }
  });

  await test.step('not in its external editor, nor in a program run while it is suspended', async () => {
    await holdUntil(['Control', 'z'], /Stopped[^]*\$$/);
    await terminal.run('clear; show-keys');
    await product.goTo('hidden');
    // The editor keeps Ctrl+G for itself.
    await product.window.sendText(await product.shellOf('hidden'), '\x07', { enter: false });
    await terminal.waitFor('press keys');
    await reload();
    await product.goTo('hidden');
    await expectPlainKeys();
    await product.goTo('front');
    await expectPlainKeys();
    await terminal.run('fg');
    await terminal.waitFor('›');
    for (const name of ['hidden', 'front']) await expectNewLine(name, 'back');
    await product.talk('front', 'still there', models.codex);
  });

  await test.step('not on either screen once it has quit', async () => {
    await reload();
    for (const name of ['hidden', 'front']) {
      await expectNewLine(name, 'last');
      await holdUntil(['Control', 'd'], /\$$/);
      for (const line of ['clear; show-keys', 'clear; tput smcup; show-keys; tput rmcup']) {
        await terminal.run(line);
        await expectPlainKeys();
      }
    }
  });
});
