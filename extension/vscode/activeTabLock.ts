/** The editor takes a moment to bring a tab forward. Any longer, and the user may be typing elsewhere. */
const ON_ITS_WAY_MS = 1000;

/** Which tab is in front. Renaming has to borrow that place, and a tab that the user asks for gets it last. */
export class ActiveTabLock {
  #borrowed = false;
  #request: { readonly show: () => void; readonly at: number } | undefined;

  get isBorrowed(): boolean {
    return this.#borrowed;
  }

  request(show: () => void): void {
    this.#request = { show, at: Date.now() };
    if (!this.#borrowed) show();
  }

  /** One borrower at a time. */
  async borrow(work: () => Promise<void>): Promise<void> {
    if (this.#request && Date.now() - this.#request.at > ON_ITS_WAY_MS) this.#request = undefined;
    this.#borrowed = true;
    try {
      await work();
    } finally {
      this.#borrowed = false;
      this.#request?.show();
    }
  }
}
