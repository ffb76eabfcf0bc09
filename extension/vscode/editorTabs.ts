import { homedir } from 'node:os';
import { join } from 'node:path';
import * as vscode from 'vscode';
import type { ReportError } from '../system/errors';
import { type Disposable, disposeTogether, Emitter, waitUntil } from '../system/events';
import { dataFolderOf } from '../system/paths';
import type { Processes } from '../system/processes';
import { runQuery } from '../system/processes/query';
import { type PromptSignal, promptSignalFor } from '../system/shells/firstPrompt';
import { PromptWait, type Wait } from '../windows/promptWait';
import type { CommandStart, Tab, Tabs, TabSpec } from '../windows/tabs';
import type { ActiveTabLock } from './activeTabLock';
import { EditorTab } from './editorTab';
import { shellIntegrationEnabled, terminalLocation, terminalVariable } from './settings';
import { TabNames } from './tabNames';
import { TASK_SOURCE } from './tasks';

/** Panel terminals have been seen to come back nine seconds after activation. */
const ARRIVAL_MS = 12_000;
/** `env.shell` is empty until the editor has found its terminal profiles, for which it allows 20 seconds. */
const PROFILES_MS = 25_000;
/** The editor (1.114) also leaves the first zsh after a reboot without integration, for want of a temporary folder. */
const NOT_SURELY_INTEGRATED = /(^|[\\/])(sh|dash|ash|ksh|mksh|zsh|cmd\.exe)$/i;

export class EditorTabs implements Tabs, Disposable {
  readonly #opened = new Emitter<Tab>();
  readonly onDidOpen = this.#opened.event;
  readonly #closed = new Emitter<Tab>();
  readonly onDidClose = this.#closed.event;
  readonly #started = new Emitter<CommandStart>();
  readonly onDidStartCommand = this.#started.event;
  readonly #ended = new Emitter<{ tab: Tab; exitCode: number | undefined }>();
  readonly onDidEndCommand = this.#ended.event;
  readonly #waited = new Emitter<{ tab: Tab; wait: Wait | undefined }>();
  readonly onDidChangeWait = this.#waited.event;

  readonly #renamed = new Emitter<Tab>();
  readonly onDidRename = this.#renamed.event;
  readonly #moved = new Emitter<Tab>();
  readonly onDidChangeFolder = this.#moved.event;

  readonly allArrivedAt = Date.now() + ARRIVAL_MS;
  readonly #tabs = new WeakMap<vscode.Terminal, EditorTab>();
  readonly #shellKnown = waitUntil(() => vscode.env.shell !== '', vscode.env.onDidChangeShell, PROFILES_MS);
  readonly #names: TabNames<EditorTab>;
  readonly #subscriptions: Disposable;

  constructor(
    private readonly activeTabLock: ActiveTabLock,
    private readonly processes: Processes,
    private readonly reportError: ReportError,
  ) {
    const { window } = vscode;
    this.#names = new TabNames(
      this.allArrivedAt,
      this.activeTabLock,
      (tab) => this.#renamed.fire(tab),
      reportError,
    );
    for (const terminal of window.terminals) this.#tabOf(terminal, 'at-startup');
    this.#subscriptions = disposeTogether(
      this.#names,
      window.onDidOpenTerminal((terminal) => this.#opened.fire(this.#tabOf(terminal))),
      window.onDidCloseTerminal((terminal) => {
        if (terminal.exitStatus?.reason === vscode.TerminalExitReason.Shutdown) return;
        this.#tabOf(terminal).markClosed();
        this.#closed.fire(this.#tabOf(terminal));
      }),
      window.onDidChangeTerminalShellIntegration(({ terminal }) => {
        // The folder is reported at each prompt. The integration itself is announced before `.zlogin` has run.
        if (terminal.shellIntegration?.cwd) this.#tabOf(terminal).prompt.markPrompt();
        this.#moved.fire(this.#tabOf(terminal));
      }),
      window.onDidStartTerminalShellExecution(({ terminal, execution }) => {
        this.#tabOf(terminal).prompt.markCommand(true);
        const { value, confidence } = execution.commandLine;
        const line =
          confidence === vscode.TerminalShellExecutionCommandLineConfidence.High ? value : undefined;
        this.#started.fire({ tab: this.#tabOf(terminal), line, readOutput: () => execution.read() });
      }),
      window.onDidEndTerminalShellExecution(({ terminal, exitCode }) => {
        this.#tabOf(terminal).prompt.markCommand(false);
        this.#ended.fire({ tab: this.#tabOf(terminal), exitCode });
      }),
    );
  }

  async defaultShell(): Promise<string> {
    await this.#shellKnown;
    return vscode.env.shell;
  }

  /** Tabs are passing through the front to be renamed. */
  get isRenaming(): boolean {
    return this.activeTabLock.isHeld;
  }

  get active(): Tab | undefined {
    const { activeTerminal } = vscode.window;
    return activeTerminal && this.#tabs.get(activeTerminal);
  }

  all(): readonly Tab[] {
    return vscode.window.terminals.map((terminal) => this.#tabOf(terminal)).filter(({ closed }) => !closed);
  }

  open(spec: TabSpec): Tab {
    const {
      name,
      cwd,
      env,
      agent,
      colour,
      shell,
      program,
      getsCommand,
      location = terminalLocation(),
    } = spec;
    const inPanel = location === 'panel';
    const signal = getsCommand ? this.#promptSignal(shell ?? likelyShell()) : undefined;
    const terminal = vscode.window.createTerminal({
      name,
      cwd,
      env: { ...env, ...signal?.env },
      shellPath: shell,
      iconPath: agent === undefined ? undefined : new vscode.ThemeIcon('sparkle'),
      ...(program && {
        shellPath: program.executable,
        shellArgs: [...program.args],
        isTransient: true,
        iconPath: new vscode.ThemeIcon('remote'),
      }),
      color: colour && new vscode.ThemeColor(`terminal.ansi${colour}`),
      location: inPanel ? vscode.TerminalLocation.Panel : vscode.TerminalLocation.Editor,
    });
    // Editor tabs show themselves. Showing several in one tick would leave all but the last unstarted.
    if (inPanel) void terminal.processId.then(() => this.#tabOf(terminal).focus());
    const tab = this.#tabOf(terminal, 'later', program ? 'hidden' : 'us');
    if (signal) listenForPrompt(tab, signal).catch(this.reportError);
    return tab;
  }

  dispose(): void {
    this.#subscriptions.dispose();
  }

  /** With neither this nor shell integration, the row offers Start. */
  #promptSignal(shell: string): PromptSignal | undefined {
    if (shellIntegrationEnabled() && !NOT_SURELY_INTEGRATED.test(shell)) return undefined;
    const folder = join(dataFolderOf(process.env, homedir()), 'shell');
    try {
      return promptSignalFor(shell, {
        folder,
        variable: terminalVariable,
        processes: this.processes,
        runQuery,
      });
    } catch (error) {
      this.reportError(error);
      return undefined;
    }
  }

  #tabOf(terminal: vscode.Terminal, arrival?: Tab['arrival'], origin?: Tab['origin']): EditorTab {
    let tab = this.#tabs.get(terminal);
    if (!tab) {
      arrival ??= Date.now() < this.allArrivedAt ? 'soon-after' : 'later';
      const prompt = new PromptWait((wait) => this.#waited.fire({ tab: this.#tabOf(terminal), wait }));
      tab = new EditorTab(
        terminal,
        arrival,
        origin ?? originOf(terminal),
        prompt,
        this.activeTabLock,
        this.#names,
      );
      this.#tabs.set(terminal, tab);
    }
    return tab;
  }
}

/** Just after the start the editor has not named its shell yet. It is mostly the login shell. */
function likelyShell(): string {
  return vscode.env.shell || (process.env.SHELL ?? '');
}

async function listenForPrompt(tab: EditorTab, signal: PromptSignal): Promise<void> {
  if (await signal.seen(await tab.shellPid(), () => tab.prompt.isOver)) tab.prompt.markPrompt();
}

/** The editor fills in every option of a terminal that it opens itself. An extension's options are as it gave them. */
function originOf({ creationOptions: options }: vscode.Terminal): Tab['origin'] {
  if ('pty' in options || options.hideFromUser || options.name?.startsWith(`${TASK_SOURCE}:`))
    return 'hidden';
  return !options.name && 'hideFromUser' in options && 'shellArgs' in options ? 'user' : 'program';
}
