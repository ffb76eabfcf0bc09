import { setTimeout as sleep } from 'node:timers/promises';

type Falsy = false | undefined | null | '' | 0;

/** Polls until `probe` returns something truthy, and returns that. A probe that throws is tried again. */
export async function until<T>(
  what: string,
  probe: () => T | Falsy | Promise<T | Falsy>,
  timeoutMs = 30_000,
): Promise<T> {
  const deadline = Date.now() + timeoutMs;
  let cause: unknown;
  while (Date.now() < deadline) {
    try {
      const value = await probe();
      if (value) return value;
    } catch (error) {
      cause = error;
    }
    await sleep(50);
  }
  throw new Error(`Waited ${timeoutMs / 1000} s for ${what}`, { cause });
}
