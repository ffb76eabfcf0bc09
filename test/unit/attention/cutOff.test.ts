import { expect, it } from 'vitest';
import { marksOf } from '../../../extension/view/marks';
import { continueMessage, planAroundCutOff } from '../../../extension/messages/cutOff';
import { agentTerminal } from '../../support/builders';

const [RESTORED, NOW] = [1000, 100_000];
const api = agentTerminal('api');
const idOf = (messages = [], cutOffAt = 5) => continueMessage(api, { sessionId: 's', cutOffAt }, messages).id;
const message = (id, fields = {}) => ({
  id,
  kind: 'reply',
  to: 'api',
  state: 'queued',
  createdAt: 0,
  ...fields,
});
const goOn = (fields = {}) => message(idOf(), fields);
const sent = { state: 'sent', sent: { at: NOW, sessionId: 's', inInbox: true } };

it.each([
  ['queued', true],
  ['sent', true],
  ['delivered', true],
  ['undelivered', false],
])('a second Continue, when the first is %s, is the same message: %s', (state, isSame) => {
  expect(idOf([goOn({ state })]) === idOf()).toBe(isSame);
});

it('a retry is one message too, and another turn gets its own', () => {
  const failed = [goOn({ state: 'undelivered' })];
  expect(idOf([...failed, message(idOf(failed))])).toBe(idOf(failed));
  expect(idOf([goOn({ state: 'delivered' })], 6)).not.toBe(idOf());
});

it.each([
  ['holds what was queued behind the turn', [message('old')], { status: 'interrupted' }, 'hold', 'old'],
  ['lets Continue pass it', [message('old'), goOn()], { status: 'interrupted' }, 'send', idOf()],
  [
    'lets a new one pass',
    [message('old'), message('new', { createdAt: 2000 })],
    { status: 'interrupted' },
    'send',
    'new',
  ],
  ['sends it afterwards', [message('old'), goOn({ state: 'delivered' })], {}, 'send', 'old'],
  ['takes Continue back from an agent that went on', [goOn(sent)], { phase: 'working' }, 'recall', idOf()],
  ['and then drops it', [goOn()], {}, 'drop', idOf()],
  ['keeps it while the agent starts', [goOn()], { phase: 'starting' }, 'wait', idOf()],
])('delivery %s', (_, messages, standing, action, id) => {
  const recipient = { phase: 'resting', since: RESTORED, ...standing, sessionId: 's' };
  expect(planAroundCutOff(messages, recipient, NOW)).toMatchObject({ action, message: { id } });
});

it.each([
  ['interrupted', [], { canContinue: true }],
  ['interrupted', [goOn()], { reply: { stuck: false, text: 'Continuing…' } }],
  [
    'interrupted',
    [goOn({ state: 'undelivered', reason: 'Why', endedAt: NOW })],
    { canContinue: true, reply: { stuck: true, text: 'It has not continued. Why' } },
  ],
  ['idle', [goOn({ state: 'undelivered', endedAt: NOW })], undefined],
])('a row that is %s, after %j', (status, messages, marks) => {
  const state = {
    status,
    isOpen: true,
    place: { kind: 'tab' },
    saved: { terminal: api },
    session: { activeAt: RESTORED },
  };
  expect(marksOf(state, { messages })).toEqual(marks);
});
