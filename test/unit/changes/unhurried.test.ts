import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { Unhurried } from '../../../extension/changes/live/unhurried';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

function taking(workMs: number) {
  const [zero, starts] = [performance.now(), [] as number[]];
  const unhurried = new Unhurried({ settleMs: 100, freeMs: 10, restFactor: 10 }, async () => {
    starts.push(performance.now() - zero);
    await new Promise((resolve) => setTimeout(resolve, workMs));
    return workMs;
  });
  return { unhurried, starts };
}

test.each([
  ['quick work runs after each pause', 1, [100, 201, 302]],
  ['work that is slow twice rests by what it takes too much', 50, [100, 250, 700]],
  ['no rest is longer than ten seconds', 5000, [100, 5200, 20_200]],
])('%s, also when it was asked for during a run', async (_, workMs, expected) => {
  const { unhurried, starts } = taking(workMs);
  unhurried.request();
  for (const runs of [1, 2]) {
    while (starts.length < runs) await vi.advanceTimersToNextTimerAsync();
    unhurried.request();
    unhurried.request();
  }
  await vi.advanceTimersByTimeAsync(60_000);
  expect([starts, vi.getTimerCount()]).toEqual([expected, 0]);
});

test('a rest is cut short for the user', async () => {
  const { unhurried, starts } = taking(500);
  for (let count = 0; count < 3; count++) {
    unhurried.request();
    await vi.advanceTimersByTimeAsync(1000);
  }
  unhurried.hurry();
  await vi.advanceTimersByTimeAsync(60_000);
  expect(starts).toEqual([100, 1100, 3100]);
});

test('nothing runs after the end', async () => {
  const { unhurried, starts } = taking(50);
  unhurried.request();
  await vi.advanceTimersByTimeAsync(110);
  unhurried.request();
  unhurried.dispose();
  unhurried.request();
  await vi.advanceTimersByTimeAsync(60_000);
  expect(starts).toEqual([100]);
});
