import type { UsageState, UsageView } from '../../../shared/usage';
import { timed, Unhurried } from '../../changes/live/unhurried';
import type { History, UsageCount, UsageQuery } from '../../history/port';
import type { Hosts } from '../../hosts/hosts';
import type { LiveSessions } from '../../sessions/liveSessions';
import { messageOf } from '../../system/errors';
import { type Disposable, disposeTogether, every } from '../../system/events';
import { coalesce, Throttle } from '../../system/scheduling';
import { UsageOnHosts } from '../../usage/onHosts';
import { reportUsage } from '../../usage/report';
import { titleFinder, type TitleSources } from '../../usage/titles';

export interface UsageParts extends TitleSources {
  readonly history: History;
  readonly hosts: Pick<Hosts, 'all' | 'onDidChange'>;
  readonly liveSessions: Pick<LiveSessions, 'onDidChange'>;
}

const PACING = { settleMs: 2000, freeMs: 0, restFactor: 20 };
/** Each count of a host's travels whole. */
const HOSTS_MS = 10_000;
/** "Now" moves on even while no agent works. */
const REFRESH_MS = 45_000;

/** The Usage tab, which follows the agents for as long as it is on screen. */
export class UsagePane implements Disposable {
  #state: NonNullable<UsageState['usage']> = { problems: [] };
  #wanted: { readonly view: UsageView; readonly session: string | undefined } | undefined;
  #titlesFor: ReturnType<typeof titleFinder>;
  readonly #onHosts: UsageOnHosts;
  readonly #subscriptions: Disposable;

  constructor(
    private readonly parts: UsageParts,
    private readonly onChange: () => void,
  ) {
    this.#titlesFor = titleFinder(parts);
    this.#onHosts = new UsageOnHosts(parts.hosts, () => void this.#count());
    const unhurried = new Unhurried(PACING, () => timed(this.#count));
    const hostsSoon = new Throttle(HOSTS_MS, () => void this.#countAll());
    this.#subscriptions = disposeTogether(
      unhurried,
      { dispose: () => hostsSoon.cancel() },
      parts.liveSessions.onDidChange(() => unhurried.request()),
      parts.hosts.onDidChange(() => hostsSoon.request()),
      every(REFRESH_MS, () => {
        this.#titlesFor = titleFinder(parts);
        unhurried.request();
        if (parts.hosts.all.length > 0) hostsSoon.request();
      }),
    );
  }

  get state(): UsageState['usage'] {
    return this.#state;
  }

  show(view: UsageView, session: string | undefined): Promise<void> {
    this.#wanted = { view, session };
    return this.#countAll();
  }

  dispose(): void {
    this.#wanted = undefined;
    this.#subscriptions.dispose();
  }

  #countAll(): Promise<void> {
    if (this.#wanted) this.#onHosts.ask(this.#wanted.view, this.#wanted.session);
    return this.#count();
  }

  /** Never rejects. A failure leaves the last report. */
  readonly #count = coalesce(async () => {
    if (!this.#wanted) return;
    const countUsage = async (query: UsageQuery): Promise<UsageCount> =>
      this.#onHosts.addedTo(await this.parts.history.countUsage(query));
    const request = { ...this.#wanted, titlesFor: this.#titlesFor };
    this.#state = await reportUsage({ countUsage }, request, Date.now()).catch((error: unknown) => ({
      ...this.#state,
      problems: [messageOf(error)],
    }));
    this.onChange();
  });
}
