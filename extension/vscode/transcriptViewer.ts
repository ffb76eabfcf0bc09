import * as l10n from '@vscode/l10n';
import * as vscode from 'vscode';
import { TranscriptIntent, type TranscriptPageState } from '../../shared/transcript';
import type { History, StoredSession } from '../history/port';
import type { ReportError } from '../system/errors';
import { type Disposable, disposeTogether, type Event } from '../system/events';
import { headerOf, tabTitleOf } from '../history/transcripts/header';
import { readWhole } from '../history/transcripts/pages';
import { TranscriptReader } from '../history/transcripts/reader';
import { PageFeed } from '../view/pageFeed';
import { runCommand } from './commands/run';
import { loadPage } from './pageHtml';
import { onIntent } from './pageIntents';

/** Of the read-only documents that hold an entry too long for the page. */
const SCHEME = 'ai-workspace-transcript';

interface Parts {
  readonly extensionUri: vscode.Uri;
  readonly history: History;
  readonly isLive: (id: string) => boolean;
  readonly onDidChangeLive: Event<unknown>;
  readonly reportError: ReportError;
}

interface Viewer {
  readonly panel: vscode.WebviewPanel;
  readonly reader: TranscriptReader;
}

/** Hosts an editor tab for each conversation that is being read. */
export class TranscriptViewers implements Disposable {
  readonly #viewers = new Map<string, Viewer>();
  readonly #documents: Disposable;

  constructor(private readonly parts: Parts) {
    this.#documents = vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
      provideTextDocumentContent: async ({ query, fragment }) => {
        const session = await parts.history.find(query);
        return session && readWhole(parts.history, session, Number(fragment));
      },
    });
  }

  /** Without a position, a new tab opens at the end and an open one stays where it is. */
  show(session: StoredSession, position?: number): void {
    const open = this.#viewers.get(session.transcript.id);
    open?.panel.reveal();
    if (!open || position !== undefined) void (open ?? this.#create(session)).reader.jumpTo(position);
  }

  dispose(): void {
    for (const { panel } of [...this.#viewers.values()]) panel.dispose();
    this.#documents.dispose();
  }

  #create(session: StoredSession): Viewer {
    const { extensionUri, history, isLive, onDidChangeLive, reportError } = this.parts;
    const { id } = session.transcript;
    const panel = vscode.window.createWebviewPanel(
      'aiWorkspace.transcript',
      tabTitleOf(session),
      vscode.ViewColumn.Active,
      { enableFindWidget: true },
    );
    const { webview } = panel;
    const reader = new TranscriptReader(history, session, reportError);
    const feed = new PageFeed<TranscriptPageState>(
      () => ({
        header: headerOf(reader.session, isLive(id)),
        window: reader.window,
        problem: reader.problem,
      }),
      (message) => void webview.postMessage(message),
    );
    const push = (): void => {
      panel.title = tabTitleOf(reader.session);
      if (panel.visible) feed.push();
    };
    const subscriptions = disposeTogether(
      reader,
      reader.onDidChange(push),
      onDidChangeLive(push),
      panel.onDidChangeViewState(() => reader.watch(panel.visible)),
      onIntent(webview, TranscriptIntent, (intent) => this.#handle(intent, reader, feed), reportError),
    );
    panel.onDidDispose(() => {
      subscriptions.dispose();
      this.#viewers.delete(id);
    });
    loadPage(webview, extensionUri, 'transcript');
    reader.watch(true);

    const viewer = { panel, reader };
    this.#viewers.set(id, viewer);
    return viewer;
  }

  async #handle(
    intent: TranscriptIntent,
    reader: TranscriptReader,
    feed: PageFeed<TranscriptPageState>,
  ): Promise<void> {
    const { id } = reader.session.transcript;
    switch (intent.type) {
      case 'ready': {
        feed.ready();
        return;
      }
      case 'earlier':
        return reader.earlier(intent.edge);
      case 'later':
        return reader.later(intent.edge);
      case 'latest':
        return reader.jumpTo();
      case 'retry':
        return reader.refresh();
      case 'follow':
        reader.following = intent.following;
        return;
      case 'command': {
        runCommand(intent.command, { session: id });
        return;
      }
      case 'showWhole': {
        const path = `/${l10n.t('Full text')}`;
        const uri = vscode.Uri.from({ scheme: SCHEME, path, query: id, fragment: String(intent.position) });
        await vscode.commands.executeCommand('vscode.open', uri);
      }
    }
  }
}
