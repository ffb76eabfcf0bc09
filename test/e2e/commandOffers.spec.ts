import { appendFile, mkdir, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { expect, test } from '../support/fixtures';
import { Product, savedTerminal } from './product';

test('in bash as on Ubuntu, a long command is offered and is in no file until then @extended', async ({
  editor,
  machine,
}, info) => {
  const shop = await machine.addProject('shop');
  await mkdir(path.join(shop, 'web'));
  // The editor reports now `up` and now `cd web`, and neither is what runs.
  const settings = `HISTCONTROL=ignoreboth\nalias up='cd web && serve 3000'\n`;
  await appendFile(path.join(machine.home, '.bashrc'), settings);
  await writeFile(path.join(machine.bin, 'serve'), '#!/bin/sh\necho serving\nsleep 600\n', { mode: 0o755 });
  const product = await Product.open(editor, shop);
  const { window } = product;

  await window.commandResult('workbench.action.createTerminalEditor');
  await window.terminal.run('serve 8080');
  await window.terminal.waitFor('serving');
  await product.run('createWorkspace', { name: 'shop' });
  for (const [name, line] of [
    ['db', 'serve -w hunter2'],
    ['web', 'up'],
    ['hidden', ' serve -k hunter2'],
    ['docs', 'serve ./docs'],
  ]) {
    await product.run('newPlainTerminal', { name, cwd: shop });
    await window.terminal.run(line);
    await window.terminal.waitFor('serving');
  }

  await test.step('a terminal in no workspace is added with its command', async () => {
    await product.pressInToast('Add the terminal that runs "serve 8080" to "shop"', 'Add');
    await expect(product.row('shop')).toContainText('serve 8080');
  });

  await test.step('a command that could hold a secret waits for the click', async () => {
    await expect(window.toast('Remember "serve -w hunter2"')).toBeVisible();
    await expect(window.toast('start command of "web"')).toBeVisible();
    await window.screenshot(info.outputPath('offers.png'));
    const search = 'grep -rlD skip -e "$0" "$@"; true';
    const filesWith = () => machine.run('sh', ['-c', search, 'hunter2', machine.root]);
    expect(await filesWith()).toBe('');
    await product.pressInToast('Remember "serve -w hunter2"', 'Remember');
    await expect.poll(filesWith).toContain('workspaces');
  });

  await test.step('a harmless one is remembered unasked', async () => {
    await expect(product.row('docs')).toContainText('serve ./docs');
  });

  await test.step('half a line is completed by the user', async () => {
    expect(await savedTerminal(editor, 'shop', 'web')).not.toHaveProperty('startCommand');
    await product.pressInToast('start command of "web"', 'Remember…');
    await expect(window.quickInput.field).toHaveValue(/^(cd web|up)$/);
    await window.quickInput.enter('cd web && serve 3000');
    await expect
      .poll(() => savedTerminal(editor, 'shop', 'web'))
      .toMatchObject({ startCommand: 'cd web && serve 3000', startFolder: shop });
  });
});
