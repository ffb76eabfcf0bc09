import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { coalesce, Throttle, Queue } from '../../../extension/system/scheduling';

test('a queue runs one task at a time, and goes on after a failure', async () => {
  const queue = new Queue();
  const steps: string[] = [];
  const failing = queue.run(async () => {
    await new Promise(setImmediate);
    steps.push('first');
    throw new Error('failed');
  });
  const next = queue.run(async () => steps.push('second'));

  await expect(failing).rejects.toThrow('failed');
  await next;
  expect(steps).toEqual(['first', 'second']);
});

describe('coalesce', () => {
  test('shares one run among a burst, and the next among those who call during it', async () => {
    const finishers: ((value: string) => void)[] = [];
    const read = coalesce(() => new Promise<string>((resolve) => finishers.push(resolve)));

    const early = Promise.all([read(), read()]);
    await expect.poll(() => finishers).toHaveLength(1);
    const late = Promise.all([read(), read()]);
    await new Promise(setImmediate);
    expect(finishers).toHaveLength(1);

    finishers[0]?.('old');
    await expect.poll(() => finishers).toHaveLength(2);
    finishers[1]?.('new');
    expect([...(await early), ...(await late)]).toEqual(['old', 'old', 'new', 'new']);
  });

  test('runs again after a failure', async () => {
    const read = coalesce(vi.fn(async () => 'fine').mockRejectedValueOnce(new Error('failed')));
    await expect(read()).rejects.toThrow('failed');
    expect(await read()).toBe('fine');
  });
});

test.each([
  ['once, though requests keep coming', 'request 60 request 40', 1],
  ['not before its time', 'request 99', 0],
  ['again for a later request', 'request 100 request 100', 2],
  ['not after a cancel', 'request cancel 200', 0],
  ['for a request after a cancel', 'request cancel request 100', 1],
])('a task deferred by 100 ms runs %s', (_, steps, runs) => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const task = vi.fn();
  const deferred = new Throttle(100, task);
  for (const step of steps.split(' ')) {
    if (step === 'request' || step === 'cancel') deferred[step]();
    else vi.advanceTimersByTime(Number(step));
  }
  expect(task).toHaveBeenCalledTimes(runs);
});
