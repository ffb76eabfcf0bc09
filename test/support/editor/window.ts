import type { Frame, Locator, Page } from 'playwright';
import { until } from '../until';
import { Companion, type Running } from './companion/client';
import type { NewTerminal, TerminalInfo } from './companion/protocol';
import { PanelLayout } from './panelLayout';
import { QuickInput } from './quickInput';
import type { Settings } from './settings';
import { TerminalView } from './terminal';

/** Themes that every supported version has, with the class that each puts on the workbench. */
const THEMES = {
  light: { name: 'Visual Studio Light', className: 'vs' },
  dark: { name: 'Visual Studio Dark', className: 'vs-dark' },
  highContrast: { name: 'Default High Contrast', className: 'hc-black' },
} as const;

/** One VS Code window. */
export class EditorWindow {
  readonly quickInput: QuickInput;
  /** The terminal on screen. Where both areas show one, use `editorTerminal` or `panelTerminal`. */
  readonly terminal: TerminalView;
  readonly editorTerminal: TerminalView;
  readonly panelTerminal: TerminalView;
  readonly panelLayout: PanelLayout;
  readonly modal: Locator;
  readonly toasts: Locator;
  readonly statusBar: Locator;
  readonly companion: Companion;
  private readonly tabs: Locator;

  constructor(readonly page: Page) {
    this.quickInput = new QuickInput(page);
    this.terminal = new TerminalView(page.locator('.monaco-workbench'));
    this.editorTerminal = new TerminalView(page.locator('.part.editor'));
    this.panelTerminal = new TerminalView(page.locator('.part.panel'));
    this.panelLayout = new PanelLayout(page);
    this.modal = page.locator('.monaco-dialog-box');
    this.toasts = page.locator('.notification-toast');
    this.statusBar = page.locator('.part.statusbar');
    this.tabs = page.locator('.part.editor .tabs-container > .tab');
    this.companion = new Companion(page);
  }

  /** Waits until extensions are running. The product may still be activating. */
  async ready(): Promise<void> {
    await this.companion.socketPath();
  }

  /** Waits for a command to be registered and starts it. It returns before the end, so dialogs can be answered. */
  async runCommand(id: string, ...args: unknown[]): Promise<Running<unknown>> {
    await until(`the command ${id} to be registered`, () => this.companion.call('hasCommand', id));
    return this.companion.begin('executeCommand', id, ...args);
  }

  /** Runs a command to its end and returns its result. */
  async commandResult(id: string, ...args: unknown[]): Promise<unknown> {
    return (await this.runCommand(id, ...args)).result();
  }

  /** Presses a button of the modal dialog and returns what the dialog said. */
  async answerModal(button: string): Promise<string> {
    const message = await this.modal.locator('.dialog-message-container').innerText();
    await this.modal.getByRole('button', { name: button, exact: true }).click();
    return message;
  }

  toast(text: string | RegExp): Locator {
    return this.toasts.filter({ hasText: text });
  }

  /** The webview document in which `selector` is visible. A reload, or hiding the view, replaces it. */
  webview(selector: string): Promise<Frame> {
    return until(`a webview that shows ${selector}`, async () => {
      // An extension's document sits inside a host frame of VS Code's own.
      for (const frame of this.page.frames().filter((candidate) => candidate.parentFrame()?.parentFrame())) {
        if (await frame.locator(selector).first().isVisible()) return frame;
      }
      return undefined;
    });
  }

  /** Right-clicks `target` and chooses from VS Code's menu. Several labels lead through submenus. */
  async contextMenu(target: Locator, ...labels: [string, ...string[]]): Promise<void> {
    await target.click({ button: 'right' });
    for (const label of labels) {
      const text = this.page.getByText(label, { exact: true });
      // A menu item starts to listen for the button's release 100 ms after it appears, and nothing shows when.
      await this.page
        .locator('.monaco-menu .action-menu-item')
        .filter({ has: text })
        .last()
        .click({ delay: 250 });
    }
  }

  /** The labels in the menu of `target`, without those of its submenus. */
  async menuOf(target: Locator): Promise<string[]> {
    await target.click({ button: 'right' });
    const labels = this.page.locator('.monaco-menu .action-menu-item .action-label');
    await labels.first().waitFor();
    const texts = await labels.allTextContents();
    await this.page.locator('.monaco-menu .actions-container').press('Escape');
    await labels.first().waitFor({ state: 'hidden' });
    return texts;
  }

  /** Drags with the mouse. `height` is where to let go: 0 is the target's top edge and 1 its bottom edge. */
  async drag(source: Locator, target: Locator, height = 0.5): Promise<void> {
    const { mouse } = this.page;
    await source.hover();
    const box = await until('the drop target to be visible', () => target.boundingBox());
    const x = box.x + box.width / 2;
    const y = box.y + Math.min(Math.max(box.height * height, 1), box.height - 1);
    await mouse.down();
    await mouse.move(x, y, { steps: 10 });
    await mouse.move(x + 1, y); // `dragover` needs a move after the one that enters
    await mouse.up();
  }

  /** In the text editor. The modifier redraws the link, which would take it away from under a locator's click. */
  async followFirstLink(): Promise<void> {
    const { keyboard, mouse } = this.page;
    await this.page.locator('.view-line .detected-link').first().hover();
    await keyboard.down('ControlOrMeta');
    await this.page.locator('.view-line .detected-link-active').first().waitFor();
    await mouse.down();
    await mouse.up();
    await keyboard.up('ControlOrMeta');
  }

  /** The titles of the editor tabs, from left to right. */
  tabTitles(): Promise<string[]> {
    return this.tabs.locator('.label-name').allTextContents();
  }

  tab(title: string): Locator {
    return this.tabs.filter({ has: this.page.getByText(title, { exact: true }) });
  }

  async closeTab(title: string): Promise<void> {
    await this.tab(title).hover();
    await this.tab(title).locator('.tab-actions .action-label').click();
  }

  /** The terminals that extensions can see. */
  terminals(): Promise<TerminalInfo[]> {
    return this.companion.call('terminals');
  }

  /** Opens and shows a terminal as another extension would, and returns its shell's pid. */
  createTerminal(options: NewTerminal = {}): Promise<number> {
    return this.companion.call('createTerminal', options);
  }

  /** Brings a terminal to the front. It waits for it first, since terminals trickle in after a reload. */
  async showTerminal(pid: number): Promise<void> {
    const find = async (): Promise<TerminalInfo | undefined> =>
      (await this.terminals()).find((info) => info.pid === pid);
    await until(`terminal ${pid}`, find);
    await this.companion.call('showTerminal', pid);
    await until(`terminal ${pid} to be active`, async () => (await find())?.isActive);
  }

  /** Sends text to a terminal as another extension would. */
  sendText(pid: number, text: string, { enter = true } = {}): Promise<void> {
    return this.companion.call('sendText', pid, text, enter);
  }

  /** Changes user settings. Other open windows do not notice: `Editor.changeSettings` tells them all. */
  async changeSettings(changes: Settings): Promise<void> {
    for (const [key, value] of Object.entries(changes))
      await this.companion.call('changeSetting', key, value);
  }

  async switchTheme(theme: keyof typeof THEMES): Promise<void> {
    const { name, className } = THEMES[theme];
    await this.changeSettings({ 'workbench.colorTheme': name });
    await this.page.locator(`.monaco-workbench.${className}`).waitFor();
  }

  async screenshot(file: string): Promise<void> {
    await this.page.screenshot({ path: file });
  }

  async reload(): Promise<void> {
    await Promise.all([this.page.waitForEvent('load'), this.runCommand('workbench.action.reloadWindow')]);
    await this.ready();
  }

  /** Closes the window as a user would, so that the workbench shuts down in order. Shells live on. */
  async close(): Promise<void> {
    this.page.once('dialog', (dialog) => void dialog.accept());
    await Promise.all([this.page.waitForEvent('close'), this.page.close({ runBeforeUnload: true })]);
  }
}
