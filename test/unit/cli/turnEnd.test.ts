import { expect, test } from 'vitest';
import { isTurnOver } from '../../../extension/driving/turnEnd';

const NOW = 100_000;
const idle = { phase: 'resting', status: 'idle', subagents: [], session: { lastReply: { at: NOW - 2000 } } };
const delivered = (ago: number) => ({ state: 'delivered', sent: { at: NOW - ago }, deliveredAt: NOW - ago });

test.each([
  ['it rests', idle, [], true],
  ['it works', { ...idle, phase: 'working' }, [], false],
  ['it is starting', { ...idle, phase: 'starting' }, [], false],
  ['it asks, with a message queued', { ...idle, phase: 'waiting' }, [{ state: 'queued' }], true],
  ['it has gone, with a message queued', { ...idle, phase: 'gone' }, [{ state: 'queued' }], true],
  [
    'a message is about to wake it',
    { ...idle, phase: 'asleep', status: 'closed' },
    [{ state: 'queued' }],
    false,
  ],
  ['a message is in its inbox', idle, [{ state: 'sent', reason: 'slow' }], false],
  ['a message is held until the user acts', idle, [{ state: 'queued', reason: 'limit' }], true],
  ['it has just taken a message', idle, [delivered(1000)], false],
  ['it has answered its message', idle, [delivered(3000)], true],
  ['its turn on a message has failed', { ...idle, status: 'error' }, [delivered(1000)], true],
  ['it has answered a message without words', { ...idle, session: {} }, [delivered(6000)], true],
  ['its subagent works on', { ...idle, subagents: [{ phase: 'working' }] }, [], false],
])('when %s', (_, state, messages, isOver) => {
  expect(isTurnOver(state, messages, NOW)).toBe(isOver);
});
