import { isDeepStrictEqual } from 'node:util';
import type { PageState, StateMessage } from '../../shared/protocol';

/** What one dashboard page has been told. A hidden page is destroyed, and says `ready` when it is back. */
export class PageFeed {
  #sent: Partial<PageState> | undefined;

  constructor(
    private readonly build: () => PageState,
    private readonly post: (message: StateMessage) => void,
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
      ([slice, value]) => !isDeepStrictEqual(value, sent[slice as keyof PageState]),
    );
    this.#sent = state;
    if (changed.length > 0) this.post({ type: 'state', slices: Object.fromEntries(changed) });
  }
}
