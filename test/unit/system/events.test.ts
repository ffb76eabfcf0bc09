import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { disposeTogether, Emitter, every, waitUntil } from '../../../extension/system/events';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

test('listeners and timers run until they are disposed', () => {
  const emitter = new Emitter<string>();
  const heard: string[] = [];
  const both = disposeTogether(
    emitter.event((value) => heard.push(value)),
    every(100, () => heard.push('tick')),
  );

  emitter.fire('before');
  vi.advanceTimersByTime(200);
  both.dispose();
  emitter.fire('after');
  vi.advanceTimersByTime(200);
  expect(heard).toEqual(['before', 'tick', 'tick']);
});

test('a listener added during an event hears only later ones', () => {
  const emitter = new Emitter<number>();
  const late = vi.fn();
  emitter.event(() => emitter.event(late));
  emitter.fire(1);
  emitter.fire(2);
  expect(late.mock.calls).toEqual([[2]]);
});

describe('waitUntil', () => {
  test('needs no event if the condition holds already', async () => {
    expect(await waitUntil(() => true, new Emitter().event, 100)).toBe(true);
  });

  test('ends at the event that makes it hold, and leaves no timer', async () => {
    const changed = new Emitter();
    let count = 0;
    const waiting = waitUntil(() => count === 2, changed.event, 100);
    for (count of [1, 2, 3]) changed.fire();
    expect(await waiting).toBe(true);
    expect(vi.getTimerCount()).toBe(0);
  });

  test('gives up when the time is up, and stops listening', async () => {
    const changed = new Emitter();
    const holds = vi.fn(() => false);
    const waiting = waitUntil(holds, changed.event, 100);
    vi.advanceTimersByTime(100);
    expect(await waiting).toBe(false);
    changed.fire();
    expect(holds).toHaveBeenCalledOnce();
  });
});
