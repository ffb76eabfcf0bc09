import type { Intent } from '../../shared/protocol';
import type { RequestedState, SearchResults } from '../../shared/sessions';
import { labelOfAgent } from '../agents';
import { knownFrom } from '../history/knownSession';
import { lastMessages } from '../history/messages';
import { rowMaker } from '../history/pastRows';
import type { History } from '../history/port';
import type { Hit, Search } from '../history/search';
import type { LiveSessions } from '../sessions/liveSessions';
import { messageOf } from '../system/errors';
import { type Disposable, disposeTogether, type Event } from '../system/events';
import { findProject, findProjects, type Project } from '../system/projects';
import { coalesce, Throttle } from '../system/scheduling';
import { shortened } from '../system/text';

export interface RequestSources {
  readonly history: History;
  readonly search: Search;
  readonly liveSessions: Pick<LiveSessions, 'all' | 'onDidChange'>;
  readonly keptHistory: { readonly onDidChange: Event };
}

export type ListRequest = Extract<Intent, { type: 'showHistory' | 'preview' | 'search' | 'cancelSearch' }>;

const PREVIEW_MESSAGES = 6;
const LONGEST_PREVIEW_TEXT = 1500;
const MOST_HITS = 500;
const HITS_DELAY_MS = 80;

/** The history, the preview and the search that one page has asked for, kept up to date. */
export class PageRequests implements Disposable {
  #state: RequestedState = { history: null, preview: null, search: null };
  #previewed: string | undefined;
  #liveIds = '';
  #searching: AbortController | undefined;
  readonly #subscription: Disposable;

  constructor(
    private readonly parts: RequestSources,
    private readonly onChange: () => void,
  ) {
    this.#subscription = disposeTogether(
      parts.liveSessions.onDidChange(() => this.#followLiveSessions()),
      parts.keptHistory.onDidChange(() => {
        void this.#loadHistory();
        if (this.#state.search) void this.#search(this.#state.search.text);
      }),
    );
  }

  get state(): RequestedState {
    return this.#state;
  }

  handle(request: ListRequest): void {
    switch (request.type) {
      case 'showHistory':
        this.#set({
          history: request.shown ? (this.#state.history ?? { loading: true, rows: [], problems: [] }) : null,
        });
        void this.#loadHistory();
        return;
      case 'preview':
        this.#previewed = request.session;
        this.#set({ preview: null });
        void this.#loadPreview();
        return;
      case 'search':
        void this.#search(request.text);
        return;
      case 'cancelSearch':
        this.#searching?.abort();
    }
  }

  /** A hidden page is destroyed, and asks again when it is back. */
  clear(): void {
    this.#searching?.abort();
    this.#searching = undefined;
    this.#previewed = undefined;
    this.#state = { history: null, preview: null, search: null };
  }

  dispose(): void {
    this.clear();
    this.#subscription.dispose();
  }

  #followLiveSessions(): void {
    const ids = this.parts.liveSessions.all.map(({ id }) => id);
    if (this.#previewed !== undefined && ids.includes(this.#previewed)) void this.#loadPreview();
    const before = this.#liveIds;
    this.#liveIds = ids.sort().join();
    if (this.#liveIds !== before) void this.#loadHistory();
  }

  readonly #loadHistory = coalesce(async () => {
    if (!this.#wantsHistory()) return;
    const { history, liveSessions } = this.parts;
    const { sessions, problems } = await history
      .list()
      .catch((error: unknown) => ({ sessions: [], problems: [messageOf(error)] }));
    const live = new Set(liveSessions.all.map(({ id }) => id));
    const past = sessions.map(knownFrom).filter(({ id }) => !live.has(id));
    const rows = past.map(rowMaker(past, await findProjects(past.map(({ cwd }) => cwd))));
    if (this.#wantsHistory()) this.#set({ history: { loading: false, rows, problems } });
  });

  #wantsHistory(): boolean {
    return this.#state.history !== null;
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

  async #search(text: string): Promise<void> {
    this.#searching?.abort();
    const searching = (this.#searching = new AbortController());
    if (text.trim() === '') {
      this.#set({ search: null });
      return;
    }
    const found: Hit[] = [];
    const projects = new Map<string, Project>();
    const problems: string[] = [];
    const show = (state: SearchResults['state']): void => {
      if (this.#searching !== searching) return;
      const rowOf = rowMaker(
        found.map(({ session }) => knownFrom(session)),
        projects,
      );
      const hits = found.map(({ session, role, position, snippet }) => ({
        role,
        position,
        snippet,
        session: rowOf(knownFrom(session)),
      }));
      this.#set({ search: { text, state, hits, problems: [...problems] } });
    };
    const showSoon = new Throttle(HITS_DELAY_MS, () => show('running'));
    show('running');
    const { signal } = searching;
    try {
      for await (const hit of this.parts.search.find(
        { text },
        {
          signal,
          onProblem: (problem) => problems.push(problem),
        },
      )) {
        const { cwd } = hit.session;
        if (cwd !== undefined && !projects.has(cwd)) projects.set(cwd, await findProject(cwd));
        if (found.push(hit) === MOST_HITS) break;
        showSoon.request();
      }
    } catch (error) {
      if (!signal.aborted) problems.push(messageOf(error));
    }
    showSoon.cancel();
    show(signal.aborted ? 'cancelled' : found.length === MOST_HITS ? 'full' : 'done');
  }

  #set(change: Partial<RequestedState>): void {
    this.#state = { ...this.#state, ...change };
    this.onChange();
  }
}
