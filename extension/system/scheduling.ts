/** Runs tasks one after another. A failure reaches its own caller and does not stop the next task. */
export class Queue {
  #last: Promise<unknown> = Promise.resolve();

  run<Result>(task: () => Promise<Result>): Promise<Result> {
    const result = this.#last.then(task);
    this.#last = result.catch(() => undefined);
    return result;
  }
}

/**
 * Folds a burst of calls into one run at a time. Each call settles with a run that began after it,
 * so a caller never acts on a reading older than its request.
 */
export function coalesce<Result>(task: () => Promise<Result>): () => Promise<Result> {
  const queue = new Queue();
  let waiting: Promise<Result> | undefined;
  return () =>
    (waiting ??= queue.run(() => {
      waiting = undefined;
      return task();
    }));
}

/** Runs once, a fixed time after the first request, so that steady requests cannot put it off for ever. */
export class Throttle {
  #timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly delayMs: number,
    private readonly task: () => void,
  ) {}

  request(): void {
    this.#timer ??= setTimeout(() => {
      this.#timer = undefined;
      this.task();
    }, this.delayMs);
  }

  cancel(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
  }
}
