import type { Intent } from '../../shared/protocol';
import { HistoryView, type RequestedState } from '../../shared/sessions';
import { labelOfAgent } from '../agents';
import { lastMessages } from '../history/messages';
import type { Search } from '../history/search';
import type { Hosts } from '../hosts/hosts';
import { messageOf } from '../system/errors';
import { type Disposable, disposeTogether, type Event, onChangeOf } from '../system/events';
import { coalesce } from '../system/scheduling';
import { shortened } from '../system/text';
import { allTerminals, savedSessionIdOf } from '../workspaces/lookup';
import type { WorkspaceStore } from '../workspaces/store';
import { givenName } from '../workspaces/titles';
import { Losses } from './catalogue';
import { HistoryFeed, type HistorySources } from './historyFeed';
import { HostSearch } from './hostSearch';
import { SearchFeed } from './searchFeed';

export interface RequestSources extends HistorySources {
  readonly search: Search;
  readonly hosts: Pick<Hosts, 'all' | 'placeOf'>;
  readonly askedFiles: ReadonlySet<string>;
  readonly store: WorkspaceStore;
  readonly keptHistory: { readonly onDidChange: Event };
}

export type ListRequest = Extract<
  Intent,
  { type: 'showHistory' | 'showFilters' | 'preview' | 'prepareSearch' | 'search' | 'cancelSearch' }
>;

const PREVIEW_MESSAGES = 6;
const LONGEST_PREVIEW_TEXT = 1500;
const NOTHING = { history: null, filterChoices: null, keepAllOffer: null, preview: null, search: null };

/** The history, the preview and the search that one page has asked for, kept up to date. */
export class PageRequests implements Disposable {
  #state: RequestedState = NOTHING;
  #previewed: string | undefined;
  #hostPreview: Disposable | undefined;
  #liveIds = '';
  readonly #history: HistoryFeed;
  readonly #search: SearchFeed;
  readonly #hostSearch: HostSearch;
  readonly #subscription: Disposable;

  constructor(
    private readonly parts: RequestSources,
    private readonly onChange: () => void,
  ) {
    const { search, askedFiles, store, notes, backup, settings, liveSessions, keptHistory, reportError } =
      parts;
    const losses = new Losses(backup.copies);
    const history = (this.#history = new HistoryFeed(parts, losses, (slices) => this.#set(slices)));
    const rootOf = (project: string): Promise<string | undefined> => history.rootOf(project);
    this.#search = new SearchFeed({ search, notes, askedFiles, losses, rootOf }, (results) =>
      this.#set({ search: results }),
    );
    this.#hostSearch = new HostSearch(parts.hosts, onChange);
    const searchAgain = (): void => void this.#search.repeat().catch(reportError);
    const reload = (): void => {
      history.reload();
      searchAgain();
    };
    const notedNames = (): unknown => [...notes.all].flatMap(([id, { name }]) => (name ? [id, name] : []));
    const terminalNames = (): unknown =>
      allTerminals(store.workspaces)
        .flatMap(({ terminal }) => {
          const [id, name] = [savedSessionIdOf(terminal), givenName(terminal)];
          return id && name ? `${id} ${name}` : [];
        })
        .sort();
    this.#subscription = disposeTogether(
      liveSessions.onDidChange(() => this.#followLiveSessions()),
      keptHistory.onDidChange(reload),
      onChangeOf(terminalNames, store.onDidChange)(reload),
      onChangeOf(notedNames, notes.onDidChange)(() => history.reload()),
      notes.onDidChange(() => {
        history.rearrange();
        history.reconsiderOffer();
        searchAgain();
        onChange();
      }),
      backup.onDidChange(() => history.rearrange()),
      onChangeOf(
        () => backup.state.kept.count,
        backup.onDidChange,
      )(() => {
        history.reconsiderOffer();
        searchAgain();
      }),
      onChangeOf(
        () => [settings.keepsTranscripts(), settings.keepsAllTranscripts()],
        settings.onDidChange,
      )(() => history.reconsiderOffer()),
    );
  }

  get state(): RequestedState {
    return { ...this.#state, search: this.#hostSearch.joinedTo(this.#state.search) };
  }

  /** Every list's menu needs them, so a page gets them unasked. */
  get pinned(): string[] {
    return [...this.parts.notes.all].flatMap(([id, { pinned }]) => (pinned ? id : []));
  }

  handle(request: ListRequest): void {
    switch (request.type) {
      case 'showHistory':
        this.#history.show(request.shown ? (request.view ?? HistoryView.parse({})) : undefined);
        return;
      case 'showFilters':
        this.#history.showChoices(request.shown);
        return;
      case 'preview':
        this.#preview(request.session);
        return;
      case 'prepareSearch':
        // History's thread starts, and reads what has changed, while the user types.
        this.parts.history.list().catch(this.parts.reportError);
        return;
      case 'search':
        this.#hostSearch.start(request);
        this.#search.start(request).catch(this.parts.reportError);
        return;
      case 'cancelSearch':
        this.#search.cancel();
        this.#hostSearch.cancel();
    }
  }

  /** A hidden page is destroyed, and asks again when it is back. */
  clear(): void {
    this.#history.clear();
    this.#search.clear();
    this.#hostSearch.clear();
    this.#hostPreview?.dispose();
    this.#previewed = undefined;
    this.#state = NOTHING;
  }

  dispose(): void {
    this.clear();
    this.#subscription.dispose();
  }

  #preview(session: string | undefined): void {
    const place = this.parts.hosts.placeOf(session);
    this.#hostPreview?.dispose();
    this.#previewed = place ? undefined : session;
    this.#set({ preview: null });
    if (!place || session === undefined) return void this.#loadPreview();
    const { host, id } = place;
    const fail = (problem: string): void =>
      this.#set({ preview: { session, agentLabel: '', messages: [], problem } });
    if (!host.connection) fail(host.obstacle);
    this.#hostPreview = host.follow({ of: 'preview', session: id }, (preview) => {
      if (!preview?.ok) fail(preview?.reason ?? host.obstacle);
      else this.#set({ preview: preview.value && { ...preview.value, session } });
    });
  }

  #followLiveSessions(): void {
    const { all } = this.parts.liveSessions;
    if (all.some(({ id }) => id === this.#previewed)) void this.#loadPreview();
    const before = this.#liveIds;
    // Subagents come and go all the time, and History lists none.
    this.#liveIds = all
      .flatMap(({ id, isSubagent }) => (isSubagent ? [] : id))
      .sort()
      .join();
    if (this.#liveIds !== before) this.#history.reload();
  }

  readonly #loadPreview = coalesce(async () => {
    const session = this.#previewed;
    if (session === undefined) return;
    const { history, liveSessions } = this.parts;
    let preview: RequestedState['preview'];
    try {
      const stored = await history.find(session, liveSessions.all.find(({ id }) => id === session)?.home);
      const messages = stored ? await lastMessages(history, stored, PREVIEW_MESSAGES) : [];
      preview = {
        session,
        agentLabel: stored ? labelOfAgent(stored.home.agent).label : '',
        messages: messages.map(({ role, text }) => ({ role, text: shortened(text, LONGEST_PREVIEW_TEXT) })),
      };
    } catch (error) {
      preview = { session, agentLabel: '', messages: [], problem: messageOf(error) };
    }
    if (this.#previewed === session) this.#set({ preview });
  });

  #set(change: Partial<RequestedState>): void {
    this.#state = { ...this.#state, ...change };
    this.onChange();
  }
}
