/** The editor takes a moment to bring a tab forward. Any longer, and the user may be typing elsewhere. */
const ON_ITS_WAY_MS = 1000;

/** Which tab is in front. Renaming has to take that place for a moment, and a tab that the user asks for gets it last. */
export class ActiveTabLock {
  #held: Promise<void> | undefined;
  #questions = 0;
  #request: { readonly show: () => void; readonly at: number } | undefined;

  get isHeld(): boolean {
    return this.#held !== undefined;
  }

  get isAsking(): boolean {
    return this.#questions > 0;
  }

  /** Renaming takes the keyboard, which would close a picker. So a question waits for it, and it for a question. */
  async ask<Answer>(question: () => Promise<Answer>): Promise<Answer> {
    this.#questions++;
    try {
      await Promise.allSettled([this.#held]);
      return await question();
    } finally {
      this.#questions--;
    }
  }

  request(show: () => void): void {
    this.#request = { show, at: Date.now() };
    if (!this.#held) show();
  }

  /** One holder at a time. */
  async hold(work: () => Promise<void>): Promise<void> {
    if (this.#request && Date.now() - this.#request.at > ON_ITS_WAY_MS) this.#request = undefined;
    // It is held before the work begins.
    this.#held = Promise.resolve().then(work);
    try {
      await this.#held;
    } finally {
      this.#held = undefined;
      this.#request?.show();
    }
  }
}
