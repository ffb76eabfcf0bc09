import type { AgentId } from '../../shared/model';
import { Emitter } from '../system/events';

/** What the last restore did with a terminal. Whether a launch then worked is read from the terminal. */
export type Outcome = Origin &
  (
    | { readonly kind: 'pending' | 'resumed' | 'fresh' | 'reattached' | 'declined' }
    | { readonly kind: 'elsewhere'; readonly holder?: string }
    | { readonly kind: 'failed'; readonly reason: string; readonly missingAgent?: AgentId }
  );

export interface Origin {
  /** The terminal has just been made, so it is not coming back. */
  readonly isNew?: boolean;
}

/** The outcomes that the user has not dismissed yet, by terminal id. */
export class Outcomes {
  readonly #changed = new Emitter();
  readonly onDidChange = this.#changed.event;
  readonly #outcomes = new Map<string, Outcome>();

  get all(): ReadonlyMap<string, Outcome> {
    return this.#outcomes;
  }

  set(terminalId: string, outcome: Outcome): void {
    this.#outcomes.set(terminalId, outcome);
    this.#changed.fire();
  }

  /** Leaves alone any outcome that a later restore has set meanwhile. */
  dismissAfter(delayMs: number, terminalIds: readonly string[]): void {
    const current = new Map(this.#outcomes);
    const unchanged = (id: string): boolean => this.#outcomes.get(id) === current.get(id);
    setTimeout(() => this.dismiss(terminalIds.filter(unchanged)), delayMs).unref();
  }

  dismiss(terminalIds: readonly string[]): void {
    for (const id of terminalIds) this.#outcomes.delete(id);
    this.#changed.fire();
  }
}
