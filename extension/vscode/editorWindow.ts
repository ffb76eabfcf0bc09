import { delimiter } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import * as l10n from '@vscode/l10n';
import * as vscode from 'vscode';
import { type Disposable, disposeTogether, Emitter } from '../system/events';
import type { Editor } from '../windows/editor';
import type { Tab } from '../windows/tabs';
import type { EditorTabs } from './editorTabs';
import { openFiles } from './openFiles';
import { runTask } from './tasks';

const AFTER_CLOSE_MS = 500;
const ANSWER_MS = 2000;

const showsTerminal = (): boolean =>
  vscode.window.tabGroups.activeTabGroup.activeTab?.input instanceof vscode.TabInputTerminal;

/** The desktop editor has it. A browser tab cannot raise itself. */
const FOCUS_WINDOW = 'workbench.action.focusWindow';

export class EditorWindow implements Editor, Disposable {
  readonly onDidChangeFolders = vscode.workspace.onDidChangeWorkspaceFolders;
  readonly runTask = runTask;
  readonly openFiles = openFiles;

  readonly #changed = new Emitter();
  readonly onDidChangeFocus = this.#changed.event;
  readonly #subscriptions: Disposable;
  #hasTurnedAway = true;
  #isCutOff = false;

  constructor(
    private readonly tabs: EditorTabs,
    private readonly terminalEnvironment: vscode.EnvironmentVariableCollection,
  ) {
    const { window } = vscode;
    let closedAt = 0;
    const turn = (away: boolean): void => {
      this.#hasTurnedAway = away;
      this.#changed.fire();
    };
    this.#subscriptions = disposeTogether(
      window.onDidChangeActiveTerminal(() => turn(Date.now() - closedAt < AFTER_CLOSE_MS)),
      // The terminal that takes a closed one's place may be out of sight.
      window.onDidCloseTerminal(() => {
        closedAt = Date.now();
        turn(true);
      }),
      window.onDidChangeWindowState(() => this.#changed.fire()),
      window.onDidChangeTextEditorSelection(({ kind }) => {
        if (kind !== undefined && !this.#hasTurnedAway) turn(true);
      }),
      window.tabGroups.onDidChangeTabs(({ opened, changed }) => {
        if ([...opened, ...changed].some(({ isActive }) => isActive)) turn(!showsTerminal());
      }),
    );
  }

  folders(): string[] {
    return vscode.workspace.workspaceFolders?.map(({ uri }) => uri.fsPath) ?? [];
  }

  activeFile(): string | undefined {
    const input = vscode.window.tabGroups.activeTabGroup.activeTab?.input;
    const { uri, modified = uri } = (input ?? {}) as { uri?: vscode.Uri; modified?: vscode.Uri };
    return modified?.scheme === 'file' ? modified.fsPath : undefined;
  }

  isTrusted(): boolean {
    return vscode.workspace.isTrusted;
  }

  isFocused(): boolean {
    return vscode.window.state.focused && !this.#isCutOff;
  }

  isInUse(): boolean {
    return vscode.window.state.active;
  }

  async isConnected(): Promise<boolean> {
    if (this.#isCutOff) return false;
    // Any call would do that the window itself must answer. It is held back until the window reconnects.
    const answered = vscode.commands.getCommands(true).then(
      () => true,
      () => true,
    );
    if (await Promise.race([answered, delay(ANSWER_MS, false)])) return true;
    this.#setCutOff(true);
    void answered.then(() => this.#setCutOff(false));
    return false;
  }

  /**
   * The editor does not say whether its panel is showing. A terminal there counts as looked at from when it
   * becomes the active one until the user turns to an editor, so in doubt there is an alert.
   */
  isShowing(tab: Tab): boolean {
    if (this.tabs.isRenaming) return false;
    return this.isFocused() && this.tabs.active === tab && (showsTerminal() || !this.#hasTurnedAway);
  }

  async raise(): Promise<{ raised: boolean; title: string }> {
    const raised = (await vscode.commands.getCommands()).includes(FOCUS_WINDOW);
    if (raised) await vscode.commands.executeCommand(FOCUS_WINDOW);
    return { raised, title: vscode.workspace.name ?? l10n.t('no folder') };
  }

  addToTerminalPath(folder: string): void {
    this.terminalEnvironment.append('PATH', delimiter + folder);
  }

  dispose(): void {
    this.#subscriptions.dispose();
  }

  #setCutOff(isCutOff: boolean): void {
    this.#isCutOff = isCutOff;
    this.#changed.fire();
  }
}
