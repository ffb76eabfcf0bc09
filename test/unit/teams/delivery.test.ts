import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { addMessage, isOpen } from '../../../extension/messages/messageFile';
import { planDelivery } from '../../../extension/messages/planDelivery';
import { envelopeOf, plainText } from '../../../extension/messages/wording';
import { describeDispatch } from '../../../extension/teams/dispatches';
import { isWaitOver } from '../../../extension/teams/waiting';

const NOW = 1_000_000;
const message = (fields = {}) => ({
  id: 'a',
  kind: 'dispatch',
  from: 'lead',
  to: 'api',
  text: 'Work',
  state: 'queued',
  ...fields,
});
const sent = (fields = {}) =>
  message({ state: 'sent', sent: { at: NOW, sessionId: 's', inInbox: true, ...fields } });
const recipient = (phase = 'resting', fields = {}) => ({
  phase,
  since: 0,
  sessionId: 's',
  hasItsTools: true,
  ...fields,
});

describe('planDelivery', () => {
  it.each([
    ['send', 'a resting agent', [message()], recipient()],
    ['wait', 'one that has only just stopped', [message()], recipient('resting', { since: NOW })],
    [
      'wait',
      'one that has only just taken another',
      [message({ state: 'delivered', deliveredAt: NOW }), message()],
      recipient(),
    ],
    ['send', 'a clock that was set back', [message()], recipient('resting', { since: 2 * NOW })],
    ['hold', 'one started by hand', [message({ kind: 'note' })], recipient('resting', { lacks: 'extras' })],
    ['hold', 'an empty thread', [message()], recipient('resting', { lacks: 'transcript' })],
    ['hold', 'one that could not report', [message()], recipient('resting', { hasItsTools: false })],
    [
      'send',
      'a role to such a one',
      [message({ kind: 'role' })],
      recipient('resting', { hasItsTools: false }),
    ],
    ['hold', 'one that ignored it', [message({ untakenAt: 5, reason: 'Ignored' })], recipient()],
    [
      'hold',
      'what was queued before a turn failed',
      [message({ createdAt: 1 })],
      recipient('resting', { since: 5, status: 'error' }),
    ],
    ['remind', 'what is in the inbox, before what is queued', [message(), sent()], recipient()],
    ['wait', 'what a busy agent may still hold', [sent({ at: 0 })], recipient('working')],
    ['recall', 'what a resting one has left', [sent({ at: 0 })], recipient()],
    ['recall', 'what went to another conversation', [sent({ sessionId: 'old' })], recipient('working')],
    [undefined, 'nothing', [message({ state: 'done' })], recipient()],
  ])('says %s for %s', (action, _, messages, to) => {
    expect(planDelivery(messages, to, NOW)?.action).toBe(action);
  });

  it.each(['gone', 'starting', 'working', 'waiting'])('sends nothing to an agent that is %s', (state) => {
    expect(planDelivery([message()], recipient(state), NOW).action).toBe('wait');
  });
});

it.each([
  ['queued', { phase: 'resting', obstacle: 'Outside' }, { state: 'held', detail: 'Outside' }],
  ['sent', { phase: 'working', obstacle: 'Outside' }, { state: 'held', detail: 'Outside' }],
  ['delivered', { phase: 'working', obstacle: 'Outside' }, { state: 'working' }],
  ['queued', { phase: 'asleep' }, { state: 'queued' }],
  ['queued', { phase: 'gone' }, { state: 'exited' }],
  ['queued', undefined, { state: 'exited' }],
])('a dispatch that is %s, to the worker %j', (state, worker, row) => {
  expect(describeDispatch(message({ state }), worker, NOW)).toMatchObject(row);
});

it.each([
  [true, [], []],
  [false, ['succeeded', 'working'], []],
  [true, ['succeeded', 'succeeded'], []],
  [true, ['failed', 'working'], []],
  [false, ['failed', 'working'], ['done']],
  [true, ['exited', 'working'], []],
  [false, ['exited', 'working'], ['exited']],
  [true, ['exited'], ['exited']],
  [true, ['waiting_for_user'], []],
  [false, ['waiting_for_user'], ['waiting_for_user']],
])('a wait is over: %s, for %j with %j told', (over, states, told) => {
  const rows = states.map((state, index) =>
    ['succeeded', 'failed'].includes(state)
      ? { id: String(index), state: 'done', open: false, result: { outcome: state } }
      : { id: String(index), state, open: true },
  );
  expect(isWaitOver(rows, new Map(told.map((state, index) => [String(index), state])))).toBe(over);
});

it('lets no text start a message, or drive a terminal', () => {
  const text = fc.string({
    unit: fc.constantFrom('!', '/', '\x1b', '\r', '\n', '\x03', '\ud83d', 'é', '\u009b'),
  });
  fc.assert(
    fc.property(text, fc.constantFrom('dispatch', 'note'), (typed, kind) => {
      expect(envelopeOf(message({ kind, text: plainText(typed) }))).toMatch(/^[A-Z](\n|[^\p{Cc}\p{Cs}])*$/u);
    }),
    { seed: 5 },
  );
});

it('forgets only settled messages, and so stays small', () => {
  const state = fc.constantFrom('queued', 'sent', 'delivered', 'done', 'done', 'cancelled');
  fc.assert(
    fc.property(fc.array(state, { minLength: 150, maxLength: 200 }), (states) => {
      const all = states.map((each, index) =>
        message({ id: String(index), state: each, text: 'x'.repeat(3000) }),
      );
      const { messages } = all.reduce((file, each) => addMessage(each)(file), {
        version: 1,
        messages: [],
      });
      expect(messages.filter(isOpen)).toEqual(all.filter(isOpen));
      expect(messages.filter((each) => !isOpen(each)).length).toBeLessThanOrEqual(41);
    }),
    { seed: 5, numRuns: 5 },
  );
});
