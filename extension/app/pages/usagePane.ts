import type { UsageState, UsageView } from '../../../shared/usage';
import { timed, Unhurried } from '../../changes/live/unhurried';
import type { History, UsageCell } from '../../history/port';
import type { LiveSessions } from '../../sessions/liveSessions';
import type { AgentStates } from '../../sessions/state/agentStates';
import { messageOf } from '../../system/errors';
import { type Disposable, disposeTogether, every } from '../../system/events';
import { coalesce } from '../../system/scheduling';
import { reportUsage } from '../../usage/report';
import type { Titles } from '../../usage/rows';

export interface UsageParts {
  readonly history: History;
  readonly liveSessions: Pick<LiveSessions, 'onDidChange'>;
  readonly agentStates: Pick<AgentStates, 'ofSession'>;
}

const PACING = { settleMs: 2000, freeMs: 0, restFactor: 20 };
/** "Now" moves on even while no agent works. */
const REFRESH_MS = 45_000;

/** The Usage tab, which follows the agents for as long as it is on screen. */
export class UsagePane implements Disposable {
  #state: NonNullable<UsageState['usage']> = { problems: [] };
  #wanted: { readonly view: UsageView; readonly session: string | undefined } | undefined;
  #listed: Promise<Titles> | undefined;
  readonly #subscriptions: Disposable;

  constructor(
    private readonly parts: UsageParts,
    private readonly onChange: () => void,
  ) {
    const unhurried = new Unhurried(PACING, () => timed(this.#count));
    this.#subscriptions = disposeTogether(
      unhurried,
      parts.liveSessions.onDidChange(() => unhurried.request()),
      every(REFRESH_MS, () => {
        this.#listed = undefined;
        unhurried.request();
      }),
    );
  }

  get state(): UsageState['usage'] {
    return this.#state;
  }

  show(view: UsageView, session: string | undefined): Promise<void> {
    this.#wanted = { view, session };
    return this.#count();
  }

  dispose(): void {
    this.#wanted = undefined;
    this.#subscriptions.dispose();
  }

  /** Never rejects. A failure leaves the last report. */
  readonly #count = coalesce(async () => {
    if (!this.#wanted) return;
    const request = { ...this.#wanted, titlesFor: this.#titlesFor };
    this.#state = await reportUsage(this.parts.history, request, Date.now()).catch((error: unknown) => ({
      ...this.#state,
      problems: [messageOf(error)],
    }));
    this.onChange();
  });

  /** History is listed only for conversations that have no row. */
  readonly #titlesFor = async (cells: readonly UsageCell[]): Promise<Titles> => {
    const { history, agentStates } = this.parts;
    const ids = [...new Set(cells.map(({ sessionId }) => sessionId))];
    const shown = ids.flatMap((id) => {
      const state = agentStates.ofSession(id);
      return state ? [[id, state.title] as const] : [];
    });
    if (shown.length === ids.length) return new Map(shown);
    this.#listed ??= history
      .list()
      .then(({ sessions }) => new Map(sessions.map(({ transcript, title }) => [transcript.id, title])));
    return new Map([...(await this.#listed), ...shown]);
  };
}
