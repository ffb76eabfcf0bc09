import * as vscode from 'vscode';
import type { Gaze } from '../attention/attention';
import { type Disposable, disposeTogether, Emitter } from '../system/events';
import type { Tab } from '../windows/tabs';
import type { EditorTabs } from './editorTabs';

const AFTER_CLOSE_MS = 500;

const showsTerminal = (): boolean =>
  vscode.window.tabGroups.activeTabGroup.activeTab?.input instanceof vscode.TabInputTerminal;

/**
 * The editor does not say whether its panel is showing. A terminal there counts as looked at from when it
 * becomes the active one until the user turns to an editor, so in doubt there is an alert.
 */
export class EditorGaze implements Gaze, Disposable {
  readonly #changed = new Emitter();
  readonly onDidChange = this.#changed.event;
  readonly #subscriptions: Disposable;
  #hasTurnedAway = true;

  constructor(private readonly tabs: EditorTabs) {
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

  restsOn(tab: Tab): boolean {
    if (this.tabs.isRenaming) return false;
    return (
      vscode.window.state.focused && this.tabs.active === tab && (showsTerminal() || !this.#hasTurnedAway)
    );
  }

  dispose(): void {
    this.#subscriptions.dispose();
  }
}
