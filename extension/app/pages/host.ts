import * as l10n from '@vscode/l10n';
import { splitHostId } from '../../../shared/hosts';
import type { ChangesOnDemand } from '../../changes/onDemand';
import { tabTitleOf } from '../../history/transcripts/header';
import type { Hosts } from '../../hosts/hosts';
import type { Disposable } from '../../system/events';
import { notifyFailure, type PageRequest } from '../../system/ui';
import type { ReviewParts } from '../../teams/review';
import type { Frame, Frames, RevivedFrame, TabFrame } from '../ports';
import type { Dashboard, DashboardParts } from './dashboard';
import type { TranscriptParts } from './transcriptPane';

interface Parts extends DashboardParts, TranscriptParts, ReviewParts {
  readonly frames: Frames;
  readonly changes: ChangesOnDemand;
  readonly hosts: Hosts;
}

interface Viewer {
  readonly title: string;
  readonly host: (frame: TabFrame) => { show(position?: number, find?: string): unknown };
}

/** Opens our pages as editor tabs, each once. A page's code loads when it first opens. */
export class PageHost implements Disposable {
  /** By the page and what it shows. */
  readonly #tabs = new Map<string, TabFrame>();
  readonly #panes = new WeakMap<TabFrame, ReturnType<Viewer['host']>>();
  #dashboard: Dashboard | undefined;
  readonly #subscription: Disposable;

  constructor(private readonly parts: Parts) {
    // The user may be typing in a terminal.
    this.#subscription = parts.proposals.onDidPropose(
      (workspaceId) => void this.#openReview(workspaceId, true).catch(parts.reportError),
    );
  }

  /** For a view that the editor makes by itself. */
  async showDashboardIn(frame: Frame): Promise<void> {
    const { hostDashboard } = await import('./dashboard');
    hostDashboard(frame, false, this.parts);
  }

  /** For a tab that the editor has brought back with its window. Never rejects. */
  async revive(frame: RevivedFrame, request: PageRequest | undefined): Promise<void> {
    // A tab that is opened anew while this one lies in the background is the one in use.
    if (request) await this.#open(request, frame).catch(this.parts.reportError);
    if (![...this.#tabs.values()].includes(frame)) frame.close();
  }

  /** Never rejects. */
  async open(request: PageRequest): Promise<void> {
    try {
      await this.#open(request);
    } catch (error) {
      notifyFailure(this.parts.ui, error);
    }
  }

  /** The text of a `MadeText`. */
  async readText(key: string): Promise<string | undefined> {
    return (await import('./madeText')).readMadeText(key, this.parts);
  }

  dispose(): void {
    this.#subscription.dispose();
    for (const frame of [...this.#tabs.values()]) frame.close();
  }

  async #open(request: PageRequest, revived?: RevivedFrame): Promise<void> {
    if (request.page === 'transcript') await this.#openTranscript(request, revived);
    else if (request.page === 'review') await this.#openReview(request.workspace, false);
    else {
      const { hostDashboard } = await import('./dashboard');
      const host = (frame: Frame): void => void (this.#dashboard = hostDashboard(frame, true, this.parts));
      this.#show(request, l10n.t('AI Workspace'), host, { revived });
      if (request.part === 'usage') this.#dashboard?.showUsage();
    }
  }

  /** Without a position, a new tab opens at the end and an open one stays where it is. */
  async #openTranscript(
    request: Extract<PageRequest, { page: 'transcript' }>,
    revived?: RevivedFrame,
  ): Promise<void> {
    const { session: id, position, find } = request;
    // A tab can be revived before the list has been read.
    if (splitHostId(id)) await this.parts.hosts.refresh();
    const { title, host } = await (this.parts.hosts.placeOf(id)
      ? this.#viewerOnHost(id)
      : this.#viewerOf(id));
    const isNew = !this.#tabs.has(keyOf(request));
    const tab = this.#show(request, title, (frame) => this.#panes.set(frame, host(frame)), { revived });
    if (isNew || position !== undefined) await this.#panes.get(tab)?.show(position, find);
  }

  async #viewerOf(id: string): Promise<Viewer> {
    const { history, agentStates } = this.parts;
    const { hostTranscript } = await import('./transcript');
    const session = await history.find(id, agentStates.ofSession(id)?.session?.home);
    if (!session) throw new Error(l10n.t('There is no session {0}.', id));
    return { title: tabTitleOf(session), host: (frame) => hostTranscript(frame, session, this.parts) };
  }

  async #viewerOnHost(id: string): Promise<Viewer> {
    const { hostFarTranscript } = await import('./transcript');
    const { host, agent, title } = this.parts.hosts.find(id);
    return {
      title: tabTitleOf({ title }),
      host: (frame) => hostFarTranscript(frame, id, { host, id: agent }, this.parts),
    };
  }

  async #openReview(workspaceId: string, keepFocus: boolean): Promise<void> {
    const [{ Review }, { hostReview }] = await Promise.all([
      import('../../teams/review'),
      import('./review'),
    ]);
    const review = new Review(workspaceId, this.parts);
    const first = review.state;
    if (!first) throw new Error(l10n.t('No team is waiting for review.'));
    const title = l10n.t('Team for {0}', first.workspace);
    this.#show(
      { page: 'review', workspace: workspaceId },
      title,
      (frame) => hostReview(frame, review, first, this.parts),
      { keepFocus },
    );
  }

  #show(
    request: PageRequest,
    title: string,
    host: (frame: TabFrame) => void,
    { keepFocus = false, revived }: { readonly keepFocus?: boolean; readonly revived?: RevivedFrame },
  ): TabFrame {
    const key = keyOf(request);
    const open = this.#tabs.get(key);
    open?.reveal(keepFocus);
    if (open) return open;
    const frame = revived ?? this.parts.frames.openTab(request.page, title, keepFocus);
    this.#tabs.set(key, frame);
    frame.onDidClose(() => this.#tabs.delete(key));
    host(frame);
    revived?.load();
    return frame;
  }
}

function keyOf(request: PageRequest): string {
  const id = 'session' in request ? request.session : 'workspace' in request ? request.workspace : '';
  return `${request.page} ${id}`;
}
