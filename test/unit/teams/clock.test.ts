import { expect, it, onTestFinished, vi } from 'vitest';
import { planDelivery } from '../../../extension/messages/planDelivery';
import { describeDispatch } from '../../../extension/teams/dispatches';
import { waitFor } from '../../../extension/teams/waiting';

const NOW = 10_000_000;
/** Noted before the clock was set back an hour. */
const BEFORE = NOW + 3_600_000;

const task = (fields = {}) => ({ id: 'a', kind: 'dispatch', state: 'queued', createdAt: NOW, ...fields });
const earlier = task({ id: 'b', state: 'done', deliveredAt: BEFORE });
const justSent = task({ state: 'sent', sent: { at: NOW, sessionId: 's', inInbox: true } });

it.each([
  ['remind', 'a task just sent, after an earlier one', [earlier, justSent], { since: 0 }],
  ['remind', 'a task just sent to a worker that rests since before', [justSent], { since: BEFORE }],
  ['wait', 'a worker that has only just stopped', [earlier, task()], { since: NOW }],
  ['send', 'a task ignored before', [task({ untakenAt: BEFORE, reason: 'Ignored' })], { since: 5 }],
  ['hold', 'a task ignored since', [task({ untakenAt: NOW, reason: 'Ignored' })], { since: BEFORE }],
  ['send', 'a new task after a turn that failed before', [task()], { since: BEFORE, status: 'error' }],
  [
    'hold',
    'an old task after a turn that failed since',
    [task({ createdAt: BEFORE })],
    { since: 5, status: 'error' },
  ],
])('says %s for %s', (action, _, messages, standing) => {
  const recipient = { phase: 'resting', ...standing, sessionId: 's', hasItsTools: true };
  expect(planDelivery(messages, recipient, NOW).action).toBe(action);
});

it('does not take a pause between turns for the end of the work', () => {
  const delivered = task({ state: 'delivered', deliveredAt: BEFORE });
  expect(describeDispatch({ ...delivered, text: '' }, { phase: 'resting', since: NOW }, NOW).state).toBe(
    'working',
  );
});

it('ends a wait on time', async () => {
  onTestFinished(() => vi.restoreAllMocks());
  const waiting = waitFor({
    look: () => [{ id: 'a', state: 'working', open: true }],
    hasCallerLeft: () => false,
    told: new Map(),
    timeoutMs: 100,
    signal: AbortSignal.timeout(3000),
  });
  vi.spyOn(Date, 'now').mockReturnValue(0);
  expect((await waiting).timedOut).toBe(true);
});
