import * as l10n from '@vscode/l10n';
import { idOnHost, ownIdOf } from '../../shared/hosts';
import type { SearchHit, SearchResults } from '../../shared/sessions';
import type { Host } from '../hosts/host';
import type { Hosts } from '../hosts/hosts';
import { type Disposable, disposeTogether } from '../system/events';
import { uniqueBy } from '../system/iterables';
import { MOST_HITS, type SearchRequest } from './searchFeed';

type Part = Pick<SearchResults, 'state' | 'hits' | 'problems'>;

/** A page's search on every host. Each answers when it can, and none waits for another. */
export class HostSearch {
  readonly #parts = new Map<string, Part>();
  #feeds: Disposable = disposeTogether();
  #id: string | undefined;

  constructor(
    private readonly hosts: Pick<Hosts, 'all'>,
    private readonly onChange: () => void,
  ) {}

  start(request: SearchRequest): void {
    this.clear();
    const { id = '', text, file = '', filter } = request;
    // The projects to choose from are this machine's.
    if ((text + file).trim() === '' || filter?.project !== undefined) return;
    this.#id = id;
    this.#feeds = disposeTogether(...this.hosts.all.map((host) => this.#ask(host, request)));
  }

  cancel(): void {
    this.#feeds.dispose();
    for (const [name, part] of this.#parts)
      if (part.state === 'running') this.#parts.set(name, { ...part, state: 'cancelled' });
    this.onChange();
  }

  clear(): void {
    this.#feeds.dispose();
    this.#parts.clear();
    this.#id = undefined;
  }

  /** This machine's results, with the hosts' among them. */
  joinedTo(here: SearchResults | null): SearchResults | null {
    if (!here || here.id !== this.#id || this.#parts.size === 0) return here;
    const parts = [here, ...this.#parts.values()];
    const found = [...this.#parts.values()].flatMap(({ hits }) => hits);
    const all =
      found.length === 0 ? here.hits : inOrder([...(here.hitsOf === here.id ? here.hits : []), ...found]);
    const isAny = (wanted: Part['state']): boolean => parts.some(({ state }) => state === wanted);
    return {
      ...here,
      state:
        (['running', 'cancelled', 'full'] as const).find(isAny) ?? (all.length > MOST_HITS ? 'full' : 'done'),
      hits: all.slice(0, MOST_HITS),
      hitsOf: found.length === 0 ? here.hitsOf : here.id,
      problems: parts.flatMap(({ problems }) => problems),
    };
  }

  #ask(host: Host, { text, file, filter }: SearchRequest): Disposable {
    const { name } = host;
    const failed = (reason: string): Part => ({
      state: 'done',
      hits: this.#parts.get(name)?.hits ?? [],
      problems: [l10n.t('{0} was not searched. {1}', name, reason)],
    });
    this.#parts.set(
      name,
      host.connection ? { state: 'running', hits: [], problems: [] } : failed(host.obstacle),
    );
    return host.follow({ of: 'search', text, file, filter }, (results) => {
      if (!results?.ok) this.#parts.set(name, failed(results?.reason ?? host.obstacle));
      else if (results.value)
        this.#parts.set(name, {
          state: results.value.state,
          hits: results.value.hits.map((hit) => ({
            ...hit,
            session: { ...hit.session, id: idOnHost(hit.session.id, name), host: name, resumable: false },
          })),
          problems: results.value.problems.map((problem) => `${name}: ${problem}`),
        });
      this.onChange();
    });
  }
}

/** Titles first, then the newest. Machines that share a home find the same conversation, which counts once. */
function inOrder(hits: readonly SearchHit[]): SearchHit[] {
  const isTitle = ({ kind }: SearchHit): number => Number(kind === 'title');
  return uniqueBy(hits, ({ session: { id, updatedAt } }) => `${ownIdOf(id)} ${updatedAt}`).sort(
    (a, b) => isTitle(b) - isTitle(a) || b.session.updatedAt - a.session.updatedAt,
  );
}
