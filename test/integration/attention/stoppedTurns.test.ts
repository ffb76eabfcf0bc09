import { expect, it, vi } from 'vitest';
import { StoppedTurns } from '../../../extension/sessions/stoppedTurns';
import { liveSession, scratchFolder } from '../../support/builders';

const stopped = (stoppedAt: number) => ({ state: 'idle', stoppedAt });

it.each([
  ['nothing', [], 5],
  ['Esc', [stopped(5)], undefined],
  ['Esc in an earlier turn', [stopped(4)], 5],
  ['a moment of idleness', [stopped(5), { state: 'working' }], 5],
])('after %s and a crash, the unfinished turn is cut off at %j', async (_, seen, cutOffAt) => {
  const home = scratchFolder();
  const before = new StoppedTurns(home, vi.fn());
  for (const activity of seen) await before.review(liveSession('a', { activity }));

  const resumed = liveSession('a', { activity: { state: 'idle', cutOffAt: 5 } });
  const { activity } = await new StoppedTurns(home, vi.fn()).review(resumed);
  expect(activity).toEqual({ state: 'idle', cutOffAt });
});
