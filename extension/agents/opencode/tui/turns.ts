import type { ReportedActivity, Reporter } from '../../reporting/reporter';
import type { Api } from './api';
import { messagesOf, restAfter } from './rest';

/** Its first turn in a folder can take this long to begin. */
const BEGINS_WITHIN_MS = 60_000;

interface Turn {
  /** When a prompt was handed over whose turn has not begun. */
  readonly sentAt?: number;
  readonly failure?: { readonly reason?: string };
}

/** The turns that this process runs, of all its sessions and subagents. */
export class Turns {
  readonly #latest = new Map<string, Turn>();
  readonly startedAt = Date.now();

  constructor(
    private readonly api: Api,
    onChange: () => void,
  ) {
    api.event.on('session.status', ({ properties: { sessionID, status } }) => {
      if (status.type !== 'idle') this.#latest.set(sessionID, {});
      onChange();
    });
    api.event.on('session.error', ({ properties: { sessionID, error } }) => {
      if (sessionID !== undefined && error?.name !== 'MessageAbortedError')
        this.failed(sessionID, error?.data?.message ?? error?.name);
      onChange();
    });
  }

  get sessionIds(): string[] {
    return [...this.#latest.keys()];
  }

  sent(sessionId: string): void {
    this.#latest.set(sessionId, { sentAt: Date.now() });
  }

  failed(sessionId: string, reason: string | undefined): void {
    this.#latest.set(sessionId, { failure: { reason } });
  }

  isBusy(sessionId: string): boolean {
    return (this.api.state.session.status(sessionId)?.type ?? 'idle') !== 'idle';
  }

  activityOf(sessionId: string, reporter: Pick<Reporter, 'wasEndedInTurn'>): ReportedActivity {
    if (this.api.state.session.status(sessionId)?.type === 'retry')
      return { state: 'working', retrying: true };
    const turn = this.#latest.get(sessionId);
    const last = messagesOf(this.api, sessionId).at(-1);
    // A prompt of the user's is stored before its first turn is announced.
    const isTyped = !turn && last?.role === 'user' && last.time.created > this.startedAt;
    const sentAt = isTyped ? last.time.created : (turn?.sentAt ?? 0);
    if (this.isBusy(sessionId) || Date.now() - sentAt < BEGINS_WITHIN_MS) return { state: 'working' };
    if (turn?.failure) return { state: 'error', ...turn.failure };
    if (!turn && last?.error && reporter.wasEndedInTurn(last.time.created))
      return { state: 'idle', cutOffAt: last.time.created };
    return restAfter(this.api, last, turn !== undefined);
  }
}
