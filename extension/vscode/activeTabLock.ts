/** The editor takes a moment to bring a tab forward. Any longer, and the user may be typing elsewhere. */
const ON_ITS_WAY_MS = 1000;

/** Which tab is in front. Renaming has to take that place for a moment, and a tab that the user asks for gets it last. */
export class ActiveTabLock {
  #held = false;
  #request: { readonly show: () => void; readonly at: number } | undefined;

  get isHeld(): boolean {
    return this.#held;
  }

  request(show: () => void): void {
    this.#request = { show, at: Date.now() };
    if (!this.#held) show();
  }

  /** One holder at a time. */
  async hold(work: () => Promise<void>): Promise<void> {
    if (this.#request && Date.now() - this.#request.at > ON_ITS_WAY_MS) this.#request = undefined;
    this.#held = true;
    try {
      await work();
    } finally {
      this.#held = false;
      this.#request?.show();
    }
  }
}
