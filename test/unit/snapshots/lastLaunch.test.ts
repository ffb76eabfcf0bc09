import { expect, test } from 'vitest';
import { requestsFor } from '../../../extension/snapshots/plan';

const past = {
  flags: ['--model=opus'],
  fullAccess: false,
  startedWith: { at: 5 },
  folder: { value: '/shop' },
};
const parts = { history: { homes: () => [] }, pastLaunches: { find: async () => past } };

test.for([
  ['a transcript alone', undefined, ['--model=opus']],
  ['a process that was ending, and showed nothing', { at: 5 }, ['--model=opus']],
  ['a later launch', { at: 6 }, []],
  ['a process that showed that it had none', { at: 5, sawEnvironment: true }, []],
])('the flags of a row made from %s', async ([, startedWith, args]) => {
  const item = { agent: 'claude', sessionId: 'a', cwd: '/shop', args: [], startedWith };
  expect((await requestsFor([item], parts))[0].item.args).toEqual(args);
});
