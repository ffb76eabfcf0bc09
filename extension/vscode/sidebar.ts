import * as l10n from '@vscode/l10n';
import * as vscode from 'vscode';
import type { FocusSearch } from '../../shared/focusSearch';
import type { App } from '../app/createApp';
import { type Disposable, disposeTogether } from '../system/events';
import type { EditorFrames } from './frames';

/** Each place has a view of its own in the manifest, and a context key shows one of them. */
const VIEWS = {
  secondarySidebar: 'aiWorkspace.dashboard',
  activityBar: 'aiWorkspace.dashboardInActivityBar',
};
/** The editor makes this command when it accepts our container in the secondary sidebar. */
const SECONDARY_CONTAINER_COMMAND = 'workbench.view.extension.aiWorkspace';

const INTRODUCED_KEY = 'introduced';

/** Returns the id of the view that now shows. No version tells which: Cursor 3.15 is new enough, and refuses. */
async function placeDashboard(): Promise<string> {
  const useActivityBar = !(await vscode.commands.getCommands()).includes(SECONDARY_CONTAINER_COMMAND);
  await vscode.commands.executeCommand('setContext', 'aiWorkspace.useActivityBar', useActivityBar);
  return useActivityBar ? VIEWS.activityBar : VIEWS.secondarySidebar;
}

/** The dashboard in the secondary sidebar, or behind an icon in the activity bar. */
export class Sidebar {
  readonly #viewId = placeDashboard();
  /** The view whose page takes messages. Hiding a view destroys its page. */
  #listening: vscode.WebviewView | undefined;
  #wantedSearch: FocusSearch | undefined;

  async show(part?: 'search', file?: string): Promise<void> {
    await vscode.commands.executeCommand(`${await this.#viewId}.focus`);
    this.#wantedSearch = part && { type: 'focusSearch', file };
    this.#focusSearchIfWanted();
  }

  /** The secondary sidebar starts closed, so a new user would see nothing of us. It takes no keyboard. */
  async introduce(memory: vscode.Memento): Promise<void> {
    if (memory.get(INTRODUCED_KEY)) return;
    await memory.update(INTRODUCED_KEY, true);
    await vscode.commands.executeCommand(`${await this.#viewId}.focus`, { preserveFocus: true });
  }

  provide(app: App, frames: EditorFrames): Disposable {
    const resolveWebviewView = (view: vscode.WebviewView): Promise<void> => {
      const subscriptions = disposeTogether(showBadge(view, app), this.#followPage(view));
      view.onDidDispose(() => subscriptions.dispose());
      return app.pages.showDashboardIn(frames.frameOf(view));
    };
    return disposeTogether(
      ...Object.values(VIEWS).map((id) =>
        vscode.window.registerWebviewViewProvider(id, { resolveWebviewView }),
      ),
    );
  }

  #followPage(view: vscode.WebviewView): Disposable {
    const forget = (): void => {
      if (this.#listening === view) this.#listening = undefined;
    };
    return disposeTogether(
      view.webview.onDidReceiveMessage((message: { type?: unknown } | null) => {
        if (message?.type !== 'ready') return;
        this.#listening = view;
        this.#focusSearchIfWanted();
      }),
      view.onDidChangeVisibility(() => {
        if (!view.visible) forget();
      }),
      { dispose: forget },
    );
  }

  #focusSearchIfWanted(): void {
    if (!this.#wantedSearch || !this.#listening) return;
    void this.#listening.webview.postMessage(this.#wantedSearch);
    this.#wantedSearch = undefined;
  }
}

function showBadge(view: vscode.WebviewView, { attention }: App): Disposable {
  const update = (): void => {
    const { length: value } = attention.waitingTitles;
    // Undefined would leave the last badge up.
    if (value !== (view.badge?.value ?? 0)) view.badge = { value, tooltip: l10n.t('{0} waiting', value) };
  };
  update();
  return attention.onDidChange(update);
}
