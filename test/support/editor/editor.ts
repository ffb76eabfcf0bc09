import { cp, writeFile } from 'node:fs/promises';
import path from 'node:path';
import type { BrowserContext } from 'playwright';
import { Queue } from '../../../extension/system/scheduling';
import type { Machine } from '../machine/machine';
import type { EditorServer } from './server';
import type { Settings } from './settings';
import { EditorWindow } from './window';

/** VS Code as a user has it: a server, and windows on it. They share one browser profile, as it holds their state. */
export class Editor {
  private readonly opened: EditorWindow[] = [];
  private readonly consoleLines: string[] = [];
  /** The workbench is too large for Chromium's cache, and a page that shares its download fails to load. */
  private readonly downloads = new Queue();

  constructor(
    readonly server: EditorServer,
    readonly machine: Machine,
    private readonly browser: BrowserContext,
  ) {
    // What extensions print with `console` ends up here.
    browser.on('console', (message) => this.consoleLines.push(`[${message.type()}] ${message.text()}`));
  }

  get windows(): EditorWindow[] {
    return this.opened.filter(({ page }) => !page.isClosed());
  }

  /** Opens a further window, on `folder` or empty. */
  async open(folder?: string): Promise<EditorWindow> {
    const page = await this.browser.newPage();
    const window = new EditorWindow(page);
    this.opened.push(window);
    const query = folder ? `folder=${encodeURIComponent(folder)}` : 'ew=true';
    await this.downloads.run(() => page.goto(`${this.server.url}/?${query}`));
    await window.ready();
    return window;
  }

  /** Changes user settings for every window, open or opened later. `undefined` removes one. */
  async changeSettings(changes: Settings): Promise<void> {
    // An open window of code-server 4.114 does not notice when the settings file changes under it.
    for (const window of this.windows) await window.changeSettings(changes);
    await this.server.writeSettings(changes);
  }

  /** Windows opened from now on tell extensions their default shell this much later, as on a busy machine. */
  async delayDefaultShell(delayMs: number): Promise<void> {
    await this.browser.route('**/workbench/workbench.js', async (route) => {
      const response = await route.fetch();
      const [workbench, announcer] = [await response.text(), 'async _updateDefaultProfile(){'];
      if (!workbench.includes(announcer)) throw new Error(`This editor has no "${announcer}" to delay.`);
      const body = workbench.replace(announcer, `$&await new Promise((go) => setTimeout(go, ${delayMs}));`);
      await route.fulfill({ response, body });
    });
  }

  /** Ends the server, the agents and the windows, with no chance to save anything. */
  async powerCut(): Promise<void> {
    await this.server.kill();
    await this.machine.killCodexDaemons();
    await Promise.all(this.windows.map(({ page }) => page.close()));
  }

  /** A power cut, unless there just was one, and then a new server. Windows have to be opened again. */
  async restart(): Promise<void> {
    await this.powerCut();
    await this.server.start();
  }

  /** Keeps the logs and a picture of each window in `folder`. */
  async saveEvidence(folder: string): Promise<void> {
    await cp(this.server.logs, path.join(folder, 'logs'), { recursive: true });
    await writeFile(path.join(folder, 'logs', 'browser.log'), this.consoleLines.join('\n'));
    await Promise.allSettled(
      this.windows.map((window, index) => window.screenshot(path.join(folder, `window-${index + 1}.png`))),
    );
  }
}
