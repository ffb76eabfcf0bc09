/** Longer than the gap in a double click. */
const REPEAT_MS = 600;

/** Makes a second click do nothing, while the work of the first goes on or has only just been asked for. */
export class Clicks {
  readonly #running = new Set<string>();
  #last: { readonly key: string; readonly at: number } | undefined;

  /** `key` is the same for clicks that ask for the same. With `mayOverlap`, only a double click is dropped. */
  async once(key: string, act: () => Promise<unknown>, mayOverlap = false): Promise<void> {
    const at = performance.now();
    if (this.#running.has(key) || (this.#last?.key === key && at - this.#last.at < REPEAT_MS)) return;
    this.#last = { key, at };
    if (!mayOverlap) this.#running.add(key);
    try {
      await act();
    } finally {
      this.#running.delete(key);
    }
  }
}
