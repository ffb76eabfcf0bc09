import { isDeepStrictEqual } from 'node:util';
import type { StateMessage } from '../../../shared/protocol';

/** What one page has been told. A hidden page is destroyed, and says `ready` when it is back. */
export class PageFeed<State extends object> {
  #sent: Partial<State> | undefined;

  constructor(
    private readonly build: () => State,
    private readonly post: (message: StateMessage<State>) => void,
  ) {}

  ready(): void {
    this.#sent = {};
    this.push();
  }

  push(): void {
    const sent = this.#sent;
    if (!sent) return;
    const state = this.build();
    const changed = Object.entries(state).filter(
      ([slice, value]) => !isDeepStrictEqual(value, sent[slice as keyof State]),
    );
    this.#sent = state;
    if (changed.length > 0)
      this.post({ type: 'state', slices: Object.fromEntries(changed) as Partial<State> });
  }
}
