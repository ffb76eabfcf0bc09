import type * as vscode from 'vscode';
import { Intent, type PageState } from '../../shared/protocol';
import type { Attention } from '../attention/attention';
import type { Safekeeping } from '../safekeeping';
import { messageOf, type ReportError } from '../system/errors';
import { disposeTogether } from '../system/events';
import type { Teamwork } from '../teamwork';
import type { WindowThreads } from '../threads/windowThreads';
import { OnDemand } from '../view/onDemand';
import { PageFeed } from '../view/pageFeed';
import { PageRequests, type RequestSources } from '../view/pageRequests';
import { ThreadsView } from '../view/threadsView';
import type { ViewModel } from '../view/viewModel';
import { runCommand } from './commands/run';
import { notify } from './notify';
import { loadPage } from './pageHtml';
import { onIntent } from './pageIntents';

export interface PageParts extends RequestSources, Pick<Teamwork, 'openBoard'> {
  readonly extensionUri: vscode.Uri;
  readonly attention: Attention;
  readonly viewModel: ViewModel;
  readonly safekeeping: Safekeeping;
  readonly threads: WindowThreads;
  readonly reportError: ReportError;
}

/** Runs the dashboard app in one view or tab: feeds it state, and acts on its intents. */
export function hostDashboardPage(
  frame: vscode.WebviewView | vscode.WebviewPanel,
  onDidChangeVisibility: vscode.Event<unknown>,
  parts: PageParts,
): void {
  const { attention, viewModel, safekeeping, threads, reportError } = parts;
  const { webview } = frame;
  const push = (): void => {
    if (frame.visible) feed.push();
  };
  const requests = new PageRequests(parts, push);
  const teams = new OnDemand(() => parts.openBoard(push));
  const snapshots = new OnDemand(() => safekeeping.openSnapshots(push));
  const threadBoard = new OnDemand(() => new ThreadsView(threads, push, reportError));
  const shownParts = disposeTogether(teams, snapshots, threadBoard, { dispose: () => requests.clear() });

  const feed = new PageFeed<PageState>(
    () => ({
      ...viewModel.build(),
      ...safekeeping.state(),
      ...requests.state,
      ...(snapshots.current?.state ?? { snapshots: null }),
      ...(teams.current?.state ?? { teams: null, audit: null }),
      threads: threadBoard.current?.state ?? null,
      threadNames: threads.names,
    }),
    (message) => void webview.postMessage(message),
  );

  function receive(intent: Intent): void {
    switch (intent.type) {
      case 'ready':
        feed.ready();
        return;
      case 'command':
        runCommand(intent.command, intent.target);
        return;
      case 'answer':
        attention
          .answer(intent.request, intent.decision)
          .catch((error: unknown) => notify('warning', messageOf(error)));
        return;
      case 'showSnapshots':
        snapshots.show(intent.shown)?.select(intent.snapshot);
        return;
      case 'showTeams':
        if (intent.shown) teams.current?.refresh();
        teams.show(intent.shown);
        return;
      case 'showThreads':
        threadBoard.show(intent.shown);
        return;
      default:
        requests.handle(intent);
    }
  }

  const subscriptions = disposeTogether(
    requests,
    shownParts,
    onIntent(webview, Intent, receive, reportError),
    ...[viewModel, safekeeping, threads].map(({ onDidChange }) => onDidChange(push)),
    // A hidden page is destroyed, and asks again when it is back.
    onDidChangeVisibility(() => (frame.visible ? push() : shownParts.dispose())),
  );
  frame.onDidDispose(() => subscriptions.dispose());
  loadPage(webview, parts.extensionUri, 'dashboard');
}
