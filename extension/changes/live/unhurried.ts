import type { Disposable } from '../../system/events';

export interface Pacing {
  /** An agent writes several lines for one step. */
  readonly settleMs: number;
  /** A run that takes no longer needs no rest. */
  readonly freeMs: number;
  /** The rest after a longer one is this many times what it takes beyond that. */
  readonly restFactor: number;
}

const LONGEST_REST_MS = 10_000;

/** Runs a task soon after it is asked for, and the more seldom the longer it takes. Unasked, it keeps no timer. */
export class Unhurried implements Disposable {
  #timer: NodeJS.Timeout | undefined;
  #state: 'resting' | 'running' | 'wanted-again' | 'disposed' = 'resting';
  #restUntil = 0;
  #lastWorkMs = 0;

  /** `task` never rejects, and returns how many milliseconds of work it was. */
  constructor(
    private readonly pacing: Pacing,
    private readonly task: () => Promise<number>,
  ) {}

  request(): void {
    if (this.#state === 'running') this.#state = 'wanted-again';
    if (this.#state !== 'resting') return;
    const delay = Math.max(this.pacing.settleMs, this.#restUntil - performance.now());
    this.#timer ??= setTimeout(() => void this.#run(), delay);
  }

  /** For what the user has done, and waits to see. */
  hurry(): void {
    clearTimeout(this.#timer);
    [this.#timer, this.#restUntil, this.#lastWorkMs] = [undefined, 0, 0];
    this.request();
  }

  dispose(): void {
    this.#state = 'disposed';
    clearTimeout(this.#timer);
  }

  async #run(): Promise<void> {
    [this.#timer, this.#state] = [undefined, 'running'];
    this.#rest(await this.task());
  }

  #rest(workMs: number): void {
    if (this.#state === 'disposed') return;
    const isWanted = this.#state === 'wanted-again';
    this.#state = 'resting';
    const { freeMs, restFactor } = this.pacing;
    // One slow run, such as the first, says nothing of the next.
    const usualMs = Math.min(workMs, this.#lastWorkMs);
    this.#lastWorkMs = workMs;
    this.#restUntil = performance.now() + Math.min(LONGEST_REST_MS, (usualMs - freeMs) * restFactor);
    if (isWanted) this.request();
  }
}

/** How many milliseconds `work` takes. */
export async function timed(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}
