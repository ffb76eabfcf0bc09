import { MAX_SEARCH_LENGTH } from '../../shared/inputLimits';
import type { Intent } from '../../shared/protocol';
import type { SearchHit, SearchResults } from '../../shared/sessions';
import { knownFrom } from '../history/knownSession';
import type { ConversationNotes } from '../history/notes';
import { rowMaker } from '../history/pastRows';
import type { Hit, Query, Search, SearchOptions } from '../history/search';
import { messageOf } from '../system/errors';
import { findProjects } from '../system/projects';
import { coalesce, Throttle } from '../system/scheduling';
import type { Losses } from './catalogue';

export type SearchRequest = Extract<Intent, { type: 'search' }>;

interface Parts {
  readonly search: Search;
  readonly notes: Pick<ConversationNotes, 'all'>;
  readonly askedFiles: ReadonlySet<string>;
  readonly losses: Losses;
  readonly rootOf: (project: string) => Promise<string | undefined>;
}

export const MOST_HITS = 500;
const HITS_DELAY_MS = 80;

/** The one search of a page. */
export class SearchFeed {
  #running: { readonly request: SearchRequest; readonly stop: AbortController } | undefined;
  #results: SearchResults | null = null;

  constructor(
    private readonly parts: Parts,
    private readonly set: (results: SearchResults | null) => void,
  ) {}

  async start(request: SearchRequest): Promise<void> {
    const isAgain = request === this.#running?.request && this.#results?.state !== 'running';
    this.cancel();
    if (request.text.trim() !== '' || request.file?.trim()) return this.#search(request, isAgain);
    this.clear();
    this.set(null);
  }

  /** Its hits stay as they are until the new ones are all there. One that the user has cancelled stays so. */
  async repeat(): Promise<void> {
    if (this.#running && !this.#running.stop.signal.aborted) await this.start(this.#running.request);
  }

  cancel(): void {
    this.#running?.stop.abort();
  }

  clear(): void {
    this.cancel();
    [this.#running, this.#results] = [undefined, null];
  }

  async #search(request: SearchRequest, isQuiet: boolean): Promise<void> {
    const running = (this.#running = { request, stop: new AbortController() });
    const { signal } = running.stop;
    const { id = '', text, file, filter: { project, ...filter } = {} } = request;
    const [found, problems] = [[] as Hit[], [] as string[]];
    let state: SearchResults['state'] = 'running';
    let progress: SearchResults['progress'];

    const show = coalesce(async () => {
      const [now, before] = [{ id, state, progress, problems: [...problems] }, this.#results];
      const { hits, hitsOf } =
        before && now.state === 'running' && found.length === 0
          ? before
          : { hits: await this.#hitsOf([...found]), hitsOf: id };
      if (this.#running === running) this.set((this.#results = { ...now, hits, hitsOf }));
    });
    const showNow = (): void => {
      if (!isQuiet) show().catch((error: unknown) => problems.push(messageOf(error)));
    };
    const showSoon = new Throttle(HITS_DELAY_MS, showNow);
    const onProgress = (done: number, total: number): void => {
      progress = done < total ? { done, total } : undefined;
      showSoon.request();
    };

    try {
      if (!isQuiet) await show();
      const repository = project === undefined ? undefined : await this.parts.rootOf(project);
      const query = { ...filter, text, repository, file: this.#fileFor(file) };
      const options = { signal, onProgress, onProblem: (problem: string) => problems.push(problem) };
      const isProjectGone = project !== undefined && repository === undefined;
      for await (const hit of isProjectGone ? [] : someHits(this.parts.search, query, options)) {
        if (found.push(hit) === 1) showNow();
        else showSoon.request();
      }
    } catch (error) {
      if (!signal.aborted) problems.push(messageOf(error));
    }
    showSoon.cancel();
    state = signal.aborted ? 'cancelled' : found.length >= MOST_HITS ? 'full' : 'done';
    progress = undefined;
    if (this.#running === running) await show();
  }

  /** A search follows a whole path on disk. Unless a command has named it, it is made the end of one, which is only compared. */
  #fileFor(file = ''): string | undefined {
    if (this.parts.askedFiles.has(file)) return file;
    return file.trim().replace(/^([a-z]:|[.]?[\\/])+/i, '') || undefined;
  }

  async #hitsOf(found: readonly Hit[]): Promise<SearchHit[]> {
    const { losses, notes } = this.parts;
    const sessions = found.map(({ session }) => session);
    const rowOf = rowMaker(sessions, await findProjects(sessions.map(({ cwd }) => cwd)));
    const hits: SearchHit[] = [];
    for (const { session, kind, role, position, snippet } of found) {
      const row = await losses.withMarks(rowOf(knownFrom(session)), session, notes.all);
      hits.push({ session: row, kind, role, position, snippet });
    }
    return hits;
  }
}

/** Short words are in most conversations. Those that have the very phrase must not be crowded out by them. */
async function* someHits(search: Search, query: Query, options: SearchOptions): AsyncGenerator<Hit> {
  const shown = new Set<string>();
  const asPhrase = { ...query, text: `"${query.text}"` };
  const isWords = /^[^"]+ [^"]+$/.test(query.text.trim()) && asPhrase.text.length <= MAX_SEARCH_LENGTH;
  for (const each of isWords ? [query, asPhrase] : [query]) {
    let count = 0;
    for await (const hit of search.find(
      each,
      each === query ? options : { ...options, onProblem: () => undefined },
    )) {
      const { id } = hit.session.transcript;
      if (!shown.has(id)) yield hit;
      shown.add(id);
      if (++count === MOST_HITS) break;
    }
    if (count < MOST_HITS) return;
  }
}
