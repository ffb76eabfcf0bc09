import * as l10n from '@vscode/l10n';
import * as vscode from 'vscode';
import { Intent, type PageState } from '../../shared/protocol';
import type { ReportError } from '../system/errors';
import { type Disposable, disposeTogether } from '../system/events';
import { parseValue } from '../system/json';
import { PageFeed } from '../view/pageFeed';
import { PageRequests, type RequestSources } from '../view/pageRequests';
import type { ViewModel } from '../view/viewModel';
import { runCommand } from './commands/run';
import { pageHtml } from './pageHtml';

/** Each place has a view of its own in the manifest, and a context key shows one of them. */
const VIEWS = {
  secondarySidebar: 'aiWorkspace.dashboard',
  activityBar: 'aiWorkspace.dashboardInActivityBar',
};

function hasSecondarySidebarViews(): boolean {
  const [major = 0, minor = 0] = vscode.version.split('.').map(Number);
  return major > 1 || minor >= 106;
}

/** Hosts the dashboard app, in the sidebar and as an editor tab. */
export class Dashboard implements Disposable {
  readonly #subscriptions: Disposable;
  readonly #placed: Thenable<unknown>;
  #panel: vscode.WebviewPanel | undefined;

  constructor(
    private readonly extensionUri: vscode.Uri,
    private readonly viewModel: ViewModel,
    private readonly requestSources: RequestSources,
    private readonly reportError: ReportError,
  ) {
    this.#placed = vscode.commands.executeCommand(
      'setContext',
      'aiWorkspace.useActivityBar',
      !hasSecondarySidebarViews(),
    );
    const provider: vscode.WebviewViewProvider = {
      resolveWebviewView: (view) => this.#host(view, view.onDidChangeVisibility),
    };
    this.#subscriptions = disposeTogether(
      ...Object.values(VIEWS).map((id) => vscode.window.registerWebviewViewProvider(id, provider)),
    );
  }

  async showInSidebar(): Promise<void> {
    await this.#placed;
    await vscode.commands.executeCommand(
      `${hasSecondarySidebarViews() ? VIEWS.secondarySidebar : VIEWS.activityBar}.focus`,
    );
  }

  showInEditor(): void {
    if (this.#panel) {
      this.#panel.reveal();
      return;
    }
    const panel = vscode.window.createWebviewPanel(
      'aiWorkspace.dashboardInEditor',
      l10n.t('AI Workspace'),
      vscode.ViewColumn.Active,
    );
    this.#panel = panel;
    panel.onDidDispose(() => (this.#panel = undefined));
    this.#host(panel, panel.onDidChangeViewState);
  }

  dispose(): void {
    this.#panel?.dispose();
    this.#subscriptions.dispose();
  }

  #host(frame: vscode.WebviewView | vscode.WebviewPanel, onDidChangeVisibility: vscode.Event<unknown>): void {
    const { webview } = frame;
    const assets = vscode.Uri.joinPath(this.extensionUri, 'dist', 'webview');
    const push = (): void => {
      if (frame.visible) feed.push();
    };
    const requests = new PageRequests(this.requestSources, push);
    const feed = new PageFeed(
      () => ({ ...this.viewModel.build(), ...requests.state }),
      (message) => void webview.postMessage(message),
    );
    const subscriptions = disposeTogether(
      requests,
      webview.onDidReceiveMessage((message: unknown) => this.#receive(message, feed, requests)),
      this.viewModel.onDidChange(push),
      onDidChangeVisibility(() => (frame.visible ? push() : requests.clear())),
    );
    frame.onDidDispose(() => subscriptions.dispose());
    webview.options = { enableScripts: true, localResourceRoots: [assets] };
    webview.html = pageHtml(webview, assets);
  }

  #receive(message: unknown, feed: PageFeed<PageState>, requests: PageRequests): void {
    const intent = parseValue(Intent, message);
    if (!intent.ok) this.reportError(new Error(`Unknown dashboard message. ${intent.reason}`));
    else if (intent.value.type === 'ready') feed.ready();
    else if (intent.value.type === 'command') runCommand(intent.value.command, intent.value.target);
    else requests.handle(intent.value);
  }
}
