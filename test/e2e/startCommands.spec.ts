import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { userInfo } from 'node:os';
import path from 'node:path';
import { expect, test } from '../support/fixtures';
import { Product, savedTerminal, savedWorkspace } from './product';

// In bash nothing is saved as it starts, since its integration may not report a line as it was typed.
const platform = process.platform === 'darwin' ? 'osx' : 'linux';
test.use({ settings: { [`terminal.integrated.defaultProfile.${platform}`]: 'zsh' } });

test('long commands are remembered, and run again only once trusted @extended', async ({
  editor,
  machine,
}) => {
  const [shop, web] = [await machine.addProject('shop'), await machine.addProject('shop/web')];
  // Until this folder exists, the editor starts zsh without integration.
  await mkdir(path.join(machine.env.TMPDIR, `${userInfo().username}-code-server-zsh`));
  const log = path.join(machine.home, 'runs');
  await writeFile(
    path.join(machine.bin, 'serve'),
    `#!/bin/sh\necho "$1 in $PWD" >> ${log}\necho serving $1\nexec sleep 600\n`,
    { mode: 0o755 },
  );
  const runs = async () => (await readFile(log, 'utf8').catch(() => '')).split('\n').filter(Boolean).sort();
  const commandOf = async (name: string) => (await savedTerminal(editor, 'shop', name)).startCommand;
  let product = await Product.open(editor, shop);
  await product.run('createWorkspace', { name: 'shop' });
  await product.run('newPlainTerminal', { name: 'dev', cwd: shop });

  await test.step('a command is saved as it starts and withdrawn if it ends early', async () => {
    const { terminal } = product.window;
    await terminal.run('serve ./brief');
    await expect.poll(() => commandOf('dev')).toBe('serve ./brief');
    await terminal.press('Control+C');
    await expect.poll(() => commandOf('dev')).toBeUndefined();

    for (const [line, name] of [
      [' serve ./hidden', './hidden'],
      ['DB_PW=hunter2 serve ./secret', './secret'],
    ]) {
      await terminal.run(line);
      await terminal.waitFor(`serving ${name}`);
      await product.run('renameTerminal', { terminal: 'dev', name: 'dev' }); // flushes whatever is due
      expect(await commandOf('dev')).toBeUndefined();
      await terminal.press('Control+C');
    }
    await terminal.run('cd web');
    await expect.poll(() => savedTerminal(editor, 'shop', 'dev')).toMatchObject({ cwd: web });
    await terminal.run('serve ./site');
    await expect(product.row('dev')).toContainText('serve ./site');
  });

  await product.run('newPlainTerminal', { name: 'db', cwd: shop });
  await product.window.contextMenu(product.row('db'), 'Set Start Command…');
  await product.window.quickInput.enter('serve "data $(echo base)"', 'Start command of "db"');
  await product.newAgent('Claude', { name: 'lead', cwd: shop });
  await editor.restart();
  await writeFile(log, '');
  product = await Product.open(editor, shop);
  const { window } = product;

  await test.step('they are asked together, verbatim, and the agent does not wait', async () => {
    await product.run('activateWorkspace', { workspace: 'shop' });
    await product.expectStatus('lead', 'idle');
    const question = await window.answerModal('Open shell only');
    expect(question).toContain(`"dev", in ${web}:\nserve ./site`);
    expect(question).toContain('serve "data $(echo base)"');
    await product.goTo('dev');
    await window.terminal.run('echo "just a $((1 + 1))nd shell"');
    await window.terminal.waitFor('just a 2nd shell');
    expect(await runs()).toEqual([]);
  });

  await test.step('trusted, each runs once, and then without a question', async () => {
    await product.closeWorkspace('shop');
    await product.run('activateWorkspace', { workspace: 'shop' });
    await window.answerModal('Trust and run');
    await expect.poll(runs).toEqual([`./site in ${web}`, `data base in ${shop}`]);
    await product.closeWorkspace('shop');
    await writeFile(log, '');
  });

  await test.step('a command whose folder has changed in the file asks again', async () => {
    const { file, ...saved } = await savedWorkspace(editor, 'shop');
    saved.terminals[0].startFolder = shop;
    await writeFile(file, JSON.stringify(saved));
    await product.run('activateWorkspace', { workspace: 'shop' });
    await expect.poll(runs).toEqual([`data base in ${shop}`]);
    expect(await window.answerModal('Open shell only')).not.toContain('data');
  });
});

test("a start command takes an agent's place only once the agent has exited @extended", async ({
  editor,
  machine,
}) => {
  const shop = await machine.addProject('shop');
  const product = await Product.open(editor, shop);
  await product.run('createWorkspace', { name: 'shop' });
  await product.newAgent('Claude', { name: 'dev', cwd: shop });
  const change = { terminal: 'dev', command: 'npm run dev' };
  await expect(product.run('setStartCommand', change)).rejects.toThrow('exit the agent');

  await product.send('dev', '/exit');
  await expect(product.row('dev')).toContainText('Claude exited');
  await product.run('setStartCommand', change);
  await expect(product.row('dev')).toContainText('npm run dev');
  expect(await savedTerminal(editor, 'shop', 'dev')).toEqual({
    id: expect.any(String),
    kind: 'plain',
    name: 'dev',
    namedBy: 'user',
    cwd: shop,
    startCommand: 'npm run dev',
    startFolder: shop,
  });
});
