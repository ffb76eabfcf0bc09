import { readdir, readFile } from 'node:fs/promises';
import path from 'node:path';
import type { Frame, Locator } from 'playwright';
import type { SessionJson } from '../../extension/cli/rows';
import { PresenceFiles } from '../../extension/windows/presence';
import type { Editor } from '../support/editor/editor';
import type { EditorWindow } from '../support/editor/window';
import { expect } from '../support/fixtures';
import type { Machine } from '../support/machine/machine';
import { runningProcesses } from '../support/machine/processes';
import type { StandInModel } from '../support/models/standIn';
import { PROJECT_ROOT } from '../support/project';
import { until } from '../support/until';

/** AI Workspace in one window, with its dashboard showing. */
export class Product {
  protected constructor(
    readonly window: EditorWindow,
    public dashboard: Frame,
  ) {}

  static async open(editor: Editor, folder?: string): Promise<Product> {
    return Product.show(await editor.open(folder));
  }

  static async show(window: EditorWindow): Promise<Product> {
    return new Product(window, await showDashboard(window));
  }

  async reload(): Promise<void> {
    await this.window.reload();
    await this.showDashboard();
  }

  async showDashboard(): Promise<void> {
    this.dashboard = await showDashboard(this.window);
  }

  /** Runs a command to its end. */
  run(command: string, argument?: object): Promise<unknown> {
    return this.window.commandResult(`aiWorkspace.${command}`, argument);
  }

  /** Starts a command that will ask something. */
  begin(command: string, argument?: object) {
    return this.window.runCommand(`aiWorkspace.${command}`, argument);
  }

  get needs(): Locator {
    return this.dashboard.getByRole('region', { name: 'Needs you' });
  }

  card(name: string): Locator {
    return this.dashboard.getByRole('region', { name, exact: true });
  }

  /** By the terminal's name, whatever title it shows. */
  row(name: string): Locator {
    return this.dashboard
      .locator('.row')
      .filter({ has: this.dashboard.locator(`.name[data-name=${JSON.stringify(name)}]`) });
  }

  title(name: string): Locator {
    return this.row(name).locator('.name');
  }

  showTab(name: 'Workspaces' | 'Sessions' | 'Teams' | 'Threads'): Promise<void> {
    return this.dashboard.getByRole('tab', { name }).click();
  }

  session(id: string): Locator {
    return this.dashboard.locator(`.session[data-session-id="${id}"]`);
  }

  /** Presses a live row's ×, and waits for the row to go. */
  async closeSession(id: string, label: 'Close' | 'Dismiss'): Promise<void> {
    await this.session(id).hover();
    await this.session(id).getByRole('button', { name: label, exact: true }).click();
    await expect(this.session(id)).toBeHidden();
  }

  /** Shows the closed rows of an open workspace. */
  async unfold(workspace: string): Promise<void> {
    const button = this.card(workspace).getByRole('button', { name: /^\d+ closed$/ });
    if ((await button.getAttribute('aria-expanded')) === 'false') await button.click();
  }

  /** Fills in the open New Agent box, and starts the agent. Each choice is a row's name and the value to pick. */
  async fillNewAgent(task: string, choices: Record<string, string> = {}): Promise<void> {
    const { quickInput } = this.window;
    const box = quickInput.widget.getByPlaceholder('What should it do?');
    await box.fill(task);
    for (const [row, value] of Object.entries(choices)) {
      await quickInput.pick(`${row}: `);
      if (row === 'Folder') await quickInput.enter(value, 'Folder for');
      else await quickInput.pick(new RegExp(`^\\s*${value}`));
      await expect(box).toHaveValue(task);
    }
    await box.press('Enter');
  }

  /** An agent's row, by its title. */
  titled(title: string): Locator {
    return this.dashboard
      .locator('.row')
      .filter({ has: this.dashboard.locator('.name', { hasText: title }) });
  }

  rowNames(workspace: string): Locator {
    return this.card(workspace).locator('.row .name');
  }

  async expectStatus(name: string, status: string): Promise<void> {
    await expect(this.row(name)).toHaveAttribute('data-status', status);
  }

  sessionOf(name: string): Promise<string> {
    return until(`a session in ${name}`, () => this.row(name).getAttribute('data-session-id'));
  }

  /** Opens an agent's terminal and waits for its prompt. */
  async newAgent(
    agent: 'Claude' | 'Codex',
    argument: {
      name: string;
      cwd: string;
      args?: string[];
      workspace?: string;
      role?: string;
      worktree?: string;
    },
  ): Promise<void> {
    await this.run(`new${agent}Terminal`, argument);
    await this.expectStatus(argument.name, 'idle');
  }

  /** Clicks a row and waits for its terminal to get the keyboard. A tab that is being renamed is only in front. */
  async goTo(name: string): Promise<void> {
    await this.row(name).locator('.name').click();
    await until(
      `${name} to have the keyboard`,
      async () =>
        (await this.window.terminal.hasKeyboard()) &&
        (await this.window.terminals()).find(({ isActive }) => isActive)?.name ===
          (await this.title(name).textContent()),
    );
  }

  /** Says yes to the permission prompt in an agent's terminal. */
  async approve(name: string): Promise<void> {
    await this.goTo(name);
    await this.window.terminal.waitFor(/1\. Yes/);
    await this.window.terminal.press('Enter');
    await expect(this.row(name)).not.toHaveAttribute('data-status', 'waiting');
  }

  /** Says yes to the trust dialog in an agent's terminal. */
  async trustFolder(name: string): Promise<void> {
    await this.goTo(name);
    const { terminal } = this.window;
    await terminal.waitFor(/[❯›] .*(trust|exit)/i);
    if ((await terminal.text()).includes('❯ No')) await terminal.press('ArrowDown');
    await terminal.waitFor(/[❯›] .*trust/i);
    await terminal.press('Enter');
    await this.expectStatus(name, 'idle');
  }

  async send(name: string, prompt: string): Promise<void> {
    await this.goTo(name);
    await this.window.terminal.submitPrompt(prompt);
  }

  /** Has one exchange, and returns all that the user has said in that conversation, as the model got it. */
  async talk(name: string, prompt: string, model: StandInModel): Promise<string[]> {
    await this.send(name, prompt);
    await this.window.terminal.waitFor(`echo: ${prompt}`);
    await this.expectStatus(name, 'idle');
    return model.historyOf(prompt);
  }

  async closeWorkspace(workspace: string): Promise<void> {
    const closing = await this.begin('closeWorkspace', { workspace });
    await this.window.answerModal('Close Workspace');
    await closing.result();
  }

  async pressInToast(text: string, button: string): Promise<void> {
    await this.window.toast(text).getByRole('button', { name: button, exact: true }).click();
  }

  /** The pid of a terminal's shell, as soon as it has one. */
  shellOf(name: string): Promise<number> {
    return until(
      `the shell of ${name}`,
      async () => (await this.window.terminals()).find((each) => each.name === name)?.pid,
    );
  }

  expectTabs(titles: string[]): Promise<void> {
    return expect.poll(() => this.window.tabTitles()).toEqual(titles);
  }
}

async function showDashboard(window: EditorWindow): Promise<Frame> {
  await window.commandResult('aiWorkspace.openDashboard');
  return window.webview('#root main');
}

export function dataFolderOf(editor: Editor): string {
  return path.join(editor.machine.home, '.ai-workspace');
}

/** What a crash would be found to have cost: the presence file that was written last. */
export async function onRecord(editor: Editor) {
  const [newest] = await new PresenceFiles(dataFolderOf(editor)).readAll();
  return { ...newest, terminals: newest.terminals.filter(({ unstarted }) => !unstarted) };
}

/** A workspace as it is on disk, with the path of its file. */
export async function savedWorkspace(editor: Editor, name: string) {
  const folder = path.join(dataFolderOf(editor), 'workspaces');
  const files = (await readdir(folder))
    .filter((file) => file.endsWith('.json'))
    .map((file) => path.join(folder, file));
  const all = await Promise.all(
    files.map(async (file) => ({ file, ...JSON.parse(await readFile(file, 'utf8')) })),
  );
  return all.find((workspace) => workspace.name === name);
}

export async function savedTerminal(editor: Editor, workspace: string, name: string) {
  return (await savedWorkspace(editor, workspace)).terminals.find((terminal) => terminal.name === name);
}

/** What `ai-workspace sessions --json` prints. */
export function listedSessions(machine: Machine): Promise<SessionJson[]> {
  return cliJson(machine, 'sessions');
}

export async function cliJson(machine: Machine, command: string) {
  const cli = path.join(PROJECT_ROOT, 'dist', 'cli.cjs');
  return JSON.parse(await machine.run(process.execPath, [cli, command, '--json']));
}

/** The `claude` and `codex` commands that run in this machine's terminals, as `ps` shows them, without our plugins. */
export async function runningAgents(machine: Machine): Promise<{ pid: number; command: string }[]> {
  const rows = await runningProcesses();
  const ours = new Set(
    rows.filter(({ command }) => command.includes(`--user-data-dir=${machine.root}`)).map(({ pid }) => pid),
  );
  for (const pid of ours) for (const row of rows) if (row.parent === pid) ours.add(row.pid);
  return rows
    .filter(({ pid, command }) => ours.has(pid) && /^(\S*claude|node \S*codex)( |$)/.test(command))
    .map(({ pid, command }) => ({
      pid,
      command: command
        .replace(/^(node )?\S*\//, '')
        .replace(/ --plugin-dir=\S*\/kits\/\S*/, '')
        .replace(/ --(plugin-dir=\S*\/quota\/|settings=\S*\/kits\/)\S*/, '')
        .replace(/ --plugin-dir=\S*-launch-plugin --allowedTools=\S*/, ''),
    }));
}
