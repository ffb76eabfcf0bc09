import { isDeepStrictEqual } from 'node:util';

export interface Disposable {
  dispose(): unknown;
}

export type Event<Value = void> = (listener: (value: Value) => void) => Disposable;

export class Emitter<Value = void> {
  readonly #listeners = new Set<(value: Value) => void>();

  readonly event: Event<Value> = (listener) => {
    this.#listeners.add(listener);
    return { dispose: () => this.#listeners.delete(listener) };
  };

  fire(value: Value): void {
    for (const listener of [...this.#listeners]) listener(value);
  }
}

export function disposeTogether(...parts: readonly Disposable[]): Disposable {
  return {
    dispose: () => {
      for (const part of parts) part.dispose();
    },
  };
}

/** Passes an event on only when `read` has a new value. */
export function onChangeOf(read: () => unknown, changed: Event): Event {
  return (listener) => {
    let known = read();
    return changed(() => {
      const before = known;
      known = read();
      if (!isDeepStrictEqual(known, before)) listener();
    });
  };
}

export function every(intervalMs: number, tick: () => void): Disposable {
  const timer = setInterval(tick, intervalMs);
  return { dispose: () => clearInterval(timer) };
}

/** Resolves true as soon as `holds` does, checking at each event, or false when the time is up. */
export function waitUntil(
  holds: () => boolean,
  changed: Event<unknown>,
  timeoutMs: number,
): Promise<boolean> {
  if (holds()) return Promise.resolve(true);
  return new Promise((resolve) => {
    const timer = setTimeout(finish, timeoutMs, false);
    const subscription = changed(() => {
      if (holds()) finish(true);
    });
    function finish(result: boolean): void {
      clearTimeout(timer);
      subscription.dispose();
      resolve(result);
    }
  });
}
