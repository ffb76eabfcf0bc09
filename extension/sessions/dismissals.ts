import { Emitter } from '../system/events';
import type { Session } from './session';

type State = NonNullable<Session['activity']>['state'] | undefined;

/** The live sessions that the user has dismissed. One comes back when it starts a new turn or needs the user. */
export class Dismissals {
  readonly #changed = new Emitter();
  readonly onDidChange = this.#changed.event;
  readonly #lastStates = new Map<string, State>();

  has(id: string): boolean {
    return this.#lastStates.has(id);
  }

  add({ id, activity }: Session): void {
    this.#lastStates.set(id, activity?.state);
    this.#changed.fire();
  }

  review(live: readonly Session[]): void {
    for (const [id, before] of this.#lastStates) {
      const session = live.find((each) => each.id === id);
      const state = session?.activity?.state;
      const stirs =
        state !== before && (state === 'waiting' || (state === 'working' && before !== 'waiting'));
      if (!session || stirs) this.#lastStates.delete(id);
      else this.#lastStates.set(id, state);
    }
  }
}
