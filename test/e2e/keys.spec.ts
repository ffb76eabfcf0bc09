import { readFileSync } from 'node:fs';
import path from 'node:path';
import { imitateCursor } from '../support/editor/cursor';
import type { EditorWindow } from '../support/editor/window';
import { expect, test } from '../support/fixtures';
import { PROJECT_ROOT } from '../support/project';
import { until } from '../support/until';
import { Product } from './product';

/** In a browser, the editor takes its keymap from the user agent. */
const SYSTEMS = {
  Linux: { agent: 'X11; Linux x86_64', prefix: 'Shift+Alt+m', direct: 'Control+Alt', redo: 'ctrl+shift+z' },
  Windows: {
    agent: 'Windows NT 10.0; Win64; x64',
    prefix: 'Shift+Alt+m',
    direct: 'Control+Alt',
    redo: 'ctrl+y',
  },
  macOS: {
    agent: 'Macintosh; Intel Mac OS X 10_15_7',
    prefix: 'Control+Meta+m',
    direct: 'Meta+Alt',
    redo: 'shift+cmd+z',
  },
};

const { keybindings } = JSON.parse(readFileSync(path.join(PROJECT_ROOT, 'package.json'), 'utf8')).contributes;

/** Those of the editor, of its built-in extensions and ours, all spelled its way. */
async function defaultKeys(window: EditorWindow): Promise<{ key: string; command: string }[]> {
  await window.commandResult('workbench.action.openDefaultKeybindingsFile');
  await window.page.locator('.view-line').first().click();
  await window.commandResult('editor.action.selectAll');
  await window.commandResult('editor.action.clipboardCopyAction');
  const text = await until('the copied keys', () =>
    window.page.evaluate(() => navigator.clipboard.readText()),
  );
  return JSON.parse(text.replace(/^\/\/.*/gm, ''));
}

async function pressChord({ page }: EditorWindow, prefix: string, letter: string): Promise<void> {
  await page.keyboard.press(prefix);
  await page.keyboard.press(letter);
}

for (const [system, { agent, prefix, direct, redo }] of Object.entries(SYSTEMS))
  test.describe(`with the keymap of ${system}`, { tag: '@extended' }, () => {
    test.use({
      userAgent: `Mozilla/5.0 (${agent}) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/140.0.0.0 Safari/537.36`,
    });

    test.describe(() => {
      test.use({ builtIns: true });

      test("no key of ours starts like one of the editor's", async ({ editor }) => {
        const all = await defaultKeys(await editor.open());
        expect(all).toContainEqual({ key: redo, command: 'redo' });
        const ours = all.filter(({ command }) => /^aiWorkspace\./.test(command));
        expect(new Set(ours.map(({ key }) => key)).size).toBe(keybindings.length);

        const strokes = new Set(ours.map(({ key }) => key.split(' ')[0]));
        expect(all.filter((each) => !ours.includes(each) && strokes.has(each.key.split(' ')[0]))).toEqual([]);
      });
    });

    test('every key works from a terminal, and none reaches its program', async ({ editor, machine }) => {
      const cwd = await machine.addProject('shop');
      const product = await Product.open(editor, cwd);
      const { window } = product;
      const { quickInput, terminal } = window;
      await product.run('createWorkspace', { name: 'shop' });
      await product.newAgent('Claude', { name: 'api', cwd });
      await product.run('newPlainTerminal', { name: 'keys', cwd });
      await terminal.run('clear; cat -v');
      const pid = await product.shellOf('keys');

      async function backToTerminal(): Promise<void> {
        await window.showTerminal(pid);
        await terminal.screen.click();
      }
      const chord = (letter: string) => () => pressChord(window, prefix, letter);
      const stroke = (keys: string) => () => window.page.keyboard.press(keys);

      for (const [press, question] of [
        [chord('t'), 'Folder for the new terminal'],
        [chord('a'), 'Folder for Claude'],
        [chord('s'), 'Which session?'],
        [stroke('Control+Alt+t'), 'Folder for the new terminal'],
        [stroke(`${direct}+a`), 'Folder for Claude'],
      ] as const) {
        await backToTerminal();
        await press();
        await expect(quickInput.widget).toBeVisible();
        await expect(quickInput.widget).toContainText(question);
        await quickInput.cancel();
      }

      await test.step('the dashboard', async () => {
        await window.commandResult('workbench.action.closeAuxiliaryBar');
        await backToTerminal();
        await chord('d')();
        await expect(window.page.locator('.part.auxiliarybar')).toBeVisible();
        product.dashboard = await window.webview('#root main');
      });

      await test.step('search, with the dashboard showing and then hidden', async () => {
        for (const text of ['refunds', 'cart']) {
          await backToTerminal();
          await chord('f')();
          const box = (await window.webview('.sessions input:focus')).getByRole('searchbox');
          await window.page.keyboard.type(text);
          await expect(box).toHaveValue(text);
          await window.commandResult('workbench.action.closeAuxiliaryBar');
        }
      });

      await test.step('a chord that is pressed in a field types nothing there', async () => {
        await backToTerminal();
        await chord('f')();
        const box = (await window.webview('.sessions input:focus')).getByRole('searchbox');
        await chord('s')();
        await expect(quickInput.widget).toBeVisible();
        await expect(box).toHaveValue('cart');
        await quickInput.cancel();
      });

      await test.step('the next waiting agent', async () => {
        await product.run('reply', { terminal: 'api', text: 'run touch cart.ts' });
        await expect(window.statusBar).toContainText('1 waiting');
        for (const press of [chord('j'), stroke(`${direct}+j`)]) {
          await backToTerminal();
          await press();
          await terminal.waitFor(/1\. Yes/);
        }
      });

      await backToTerminal();
      await terminal.type('end');
      await expect.poll(() => terminal.text()).toBe('end');
    });
  });

test('in Cursor, Ctrl+Alt+A is left alone and its chord works @extended', async ({ editor, context }) => {
  await imitateCursor(context);
  const product = await Product.open(editor);
  const { window } = product;
  await product.run('createWorkspace', { name: 'shop' });
  await product.run('newPlainTerminal', { name: 'keys', cwd: editor.machine.home });
  await window.terminal.run('clear; echo ready $?; cat -v');
  await window.terminal.waitFor('ready 0');
  await window.terminal.press('Control+Alt+a');
  await window.terminal.waitFor('^[^A');
  await pressChord(window, SYSTEMS.Linux.prefix, 'a');
  await expect(window.quickInput.widget).toContainText('Folder for Claude');
});
