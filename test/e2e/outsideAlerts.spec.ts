import { existsSync } from 'node:fs';
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { PresenceFiles } from '../../extension/windows/presence';
import type { Editor } from '../support/editor/editor';
import type { EditorWindow } from '../support/editor/window';
import { test as base, expect } from '../support/fixtures';
import { Desktop } from '../support/machine/desktop';
import { dataFolderOf, Product } from './product';

const COMMAND = 'aiWorkspace.notify.command';

const test = base.extend<{ desktop: Desktop }>({
  desktop: async ({ machine }, use) => {
    const desktop = await Desktop.start(machine.root);
    await use(desktop);
    await desktop.stop();
  },
});
test.use({ settings: { 'aiWorkspace.notify.system': undefined, [COMMAND]: 'cat >> events' } });

/** Every page of a driven browser says that it has focus, so the editor is told otherwise. */
async function giveFocus(editor: Editor, to?: EditorWindow): Promise<void> {
  for (const window of editor.windows) {
    await window.page.evaluate((hasFocus) => {
      document.hasFocus = () => hasFocus;
      // It would pass over a `blur` while a webview has the keyboard.
      document.dispatchEvent(new Event('visibilitychange'));
    }, window === to);
  }
  const files = new PresenceFiles(dataFolderOf(editor));
  const focused = async () => (await files.readAll()).filter((each) => each.focused && !each.closedAt);
  await expect.poll(focused).toHaveLength(to ? 1 : 0);
}

async function eventsIn({ machine }: Editor) {
  const text = await readFile(path.join(machine.home, 'events'), 'utf8').catch(() => '');
  return text
    .split('\n')
    .slice(0, -1)
    .map((line) => JSON.parse(line));
}

async function startAgent(editor: Editor, shop: string): Promise<Product> {
  const product = await Product.open(editor, shop);
  await product.run('createWorkspace', { name: 'shop' });
  await product.newAgent('Claude', { name: 'web', cwd: shop });
  return product;
}

test('an alert leaves two windows once, and reaches the desktop only while neither has focus @extended', async ({
  editor,
  machine,
  desktop,
}) => {
  const product = await startAgent(editor, await machine.addProject('shop'));
  const other = await Product.open(editor);

  await giveFocus(editor, other.window);
  await product.run('reply', { terminal: 'web', text: 'fail' });
  await expect(other.window.toast('web · shop has stopped with an error')).toBeVisible();
  await expect.poll(() => eventsIn(editor)).toMatchObject([{ event: 'error', focused: true }]);

  await giveFocus(editor);
  await product.send('web', String.raw`run touch '<b>a&b\n'`);
  await expect
    .poll(() => eventsIn(editor))
    .toMatchObject([
      { event: 'error' },
      { event: 'waiting', focused: false, workspace: 'shop', sessionId: await product.sessionOf('web') },
    ]);
  // Time for the other window to tell of it too, if it were going to.
  await product.window.page.waitForTimeout(2000);
  expect(await eventsIn(editor)).toHaveLength(2);
  expect(desktop.shown).toEqual([
    {
      app: 'AI Workspace',
      title: 'web · shop is waiting for you.',
      body: expect.stringContaining(String.raw`touch '&lt;b&gt;a&amp;b\n'`),
    },
  ]);
});

test("a project's settings set no command and no agent's path, however they spell it @extended", async ({
  editor,
  machine,
  desktop,
}) => {
  const shop = await machine.addProject('shop');
  const planted = path.join(machine.home, 'planted');
  const [command, claude] = [`touch ${planted}`, { path: path.join(shop, 'missing') }];
  // The sound shows that the file was read.
  const sound = { 'aiWorkspace.notify.system': 'sound' };
  const spellings = [
    { [COMMAND]: command, 'aiWorkspace.claude.path': claude.path, ...sound },
    { 'aiWorkspace.notify': { command }, ...sound },
    { aiWorkspace: { notify: { command }, claude }, ...sound },
  ];
  await mkdir(path.join(shop, '.vscode'));
  await writeFile(path.join(shop, '.vscode', 'settings.json'), '{}');
  const product = await startAgent(editor, shop);
  let count = 0;
  const expectOwnCommand = async (terminal: string) => {
    await giveFocus(editor);
    await product.run('reply', { terminal, text: 'Go' });
    await expect.poll(() => desktop.shown).toHaveLength(++count);
    expect(desktop.shown.at(-1).sound).toBeDefined();
    await expect
      .poll(async () => existsSync(planted) || (await eventsIn(editor)).length === count)
      .toBe(true);
    expect(existsSync(planted)).toBe(false);
  };

  for (const settings of spellings) {
    await writeFile(path.join(shop, '.vscode', 'settings.json'), JSON.stringify(settings));
    await product.reload();
    await expectOwnCommand('web');
  }
  await product.newAgent('Claude', { name: 'api', cwd: shop });

  const file = path.join(machine.home, 'shop.code-workspace');
  await writeFile(path.join(shop, '.vscode', 'settings.json'), '{}');
  const settings = { ...spellings[2], ...spellings[0] };
  await writeFile(file, JSON.stringify({ folders: [{ path: shop }], settings }));
  await product.window.page.goto(`${editor.server.url}/?workspace=${encodeURIComponent(file)}`);
  await product.window.ready();
  await product.showDashboard();
  await product.run('createWorkspace', { name: 'docs' });
  await product.newAgent('Claude', { name: 'docs', cwd: shop, workspace: 'docs' });
  await expectOwnCommand('docs');
});

test('the focus of a window that was left alone, or has crashed, holds no alert back @extended', async ({
  editor,
  machine,
  models,
  desktop,
}) => {
  test.setTimeout(300_000);
  const product = await startAgent(editor, await machine.addProject('shop'));
  const { page } = product.window;

  await test.step('the terminal on screen runs the command only once the user has walked away', async () => {
    await product.talk('web', 'Watched', models.claude);
    await product.send('web', 'hold');
    // The editor looks every 30 seconds, and needs two quiet spells in a row.
    await page.waitForTimeout(115_000);
    await models.claude.release();
    await expect.poll(() => eventsIn(editor)).toMatchObject([{ detail: 'echo: hold', focused: true }]);
    expect(desktop.shown).toEqual([]);
  });

  await test.step('a browser that crashes leaves its extension host running, and believing in its focus', async () => {
    await product.send('web', 'hold');
    await product.expectStatus('web', 'working');
    const session = await page.context().newCDPSession(page);
    await Promise.all([page.waitForEvent('crash'), void session.send('Page.crash').catch(() => undefined)]);
    await models.claude.release();
    await expect.poll(() => eventsIn(editor)).toMatchObject([{ focused: true }, { focused: false }]);
    await expect.poll(() => desktop.shown).toHaveLength(1);
  });
});

test('a missing bus is silent, a failing command is told of, and the diagnostics try the desktop @extended', async ({
  editor,
  machine,
}) => {
  const product = await startAgent(editor, await machine.addProject('shop'));
  const { window } = product;
  await window.changeSettings({ [COMMAND]: 'no-such-program' });
  await giveFocus(editor);
  await product.run('reply', { terminal: 'web', text: 'Go' });
  await expect(window.toast(/Your alert command failed.*no-such-program: not found/)).toBeVisible();
  await expect(window.toasts).toHaveCount(2);
  await product.pressInToast('Your alert command failed', 'Open Settings');
  await expect(window.page.locator('.settings-editor')).toContainText('as JSON on its input');

  const desktop = await Desktop.start(machine.root);
  try {
    await product.run('showDiagnostics');
    expect(desktop.shown).toMatchObject([{ body: 'Notifications work here.' }]);
  } finally {
    await desktop.stop();
  }
});
