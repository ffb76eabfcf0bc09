import { expect, it } from 'vitest';
import { activityOf } from '../../../extension/agents/claude/registry';
import { foldTranscript } from '../../../extension/agents/claude/transcript';
import { continueAgain, continueAtResetMessage, planAroundLimit } from '../../../extension/messages/atReset';
import { atResetMarkOf } from '../../../extension/view/limits';
import { agentTerminal } from '../../support/builders';
import { claude } from '../../support/transcripts';

const MINUTE = 60_000;
const [HIT, RESET] = [10 * MINUTE, 100 * MINUTE];
const api = agentTerminal('api');
const limit = { state: 'limited', hitAt: HIT, triedAt: HIT, resetsAt: RESET };
const idOf = (messages = [], fields = {}) =>
  continueAtResetMessage(api, { ...limit, sessionId: 's', ...fields }, messages).id;
const message = (id, fields = {}) => ({
  id,
  kind: 'reply',
  to: api.id,
  state: 'queued',
  createdAt: 0,
  ...fields,
});
const goOn = (fields = {}) =>
  message(idOf(), { limit: { hitAt: HIT, tries: 0 }, createdAt: HIT + 1, ...fields });
const sent = { at: RESET, sessionId: 's', inInbox: true };
const delivered = { state: 'delivered', sent, deliveredAt: RESET + 1000 };
const stateAt = (fields = {}) => ({
  id: 's',
  status: 'limited',
  saved: { terminal: api },
  session: { activity: { ...limit, ...fields } },
});

function plan(messages, now, fields = {}, standing = {}) {
  const recipient = { phase: 'resting', status: 'limited', since: HIT, sessionId: 's', awakeSince: 0 };
  const delivery = planAroundLimit(
    messages,
    { ...recipient, limit: { ...limit, ...fields }, ...standing },
    now,
  );
  return `${delivery.action} ${delivery.message.limit ? 'continue' : delivery.message.id}`;
}

it.each([
  ['at the reset', {}, {}, RESET + 5000],
  ['only if the agent has not gone on by itself', { goesOnItself: true }, {}, RESET + 3 * MINUTE],
  ['which it may do after a sleep', { goesOnItself: true }, { awakeSince: 500 * MINUTE }, 503 * MINUTE],
  ['soon after a sleep otherwise', {}, { awakeSince: 500 * MINUTE }, 500 * MINUTE + 5000],
  ['after a while if no reset is known', { resetsAt: undefined }, {}, HIT + 15 * MINUTE + 5000],
])('a Continue is sent %s', (_, fields, standing, at) => {
  expect([at - 1, at].map((now) => plan([goOn()], now, fields, standing))).toEqual([
    'wait continue',
    'send continue',
  ]);
});

const LATE = 900 * MINUTE;
const gone = (status, phase = 'resting') => ({ limit: undefined, status, phase });
it.each([
  ['passes what is queued', [message('old'), goOn()], {}, {}, 'send continue'],
  ['is followed by that', [message('old'), goOn(delivered)], {}, gone('idle'), 'send old'],
  ['is dropped after another turn', [goOn()], {}, gone('idle'), 'drop continue'],
  ['or one that was cut off', [goOn()], {}, gone('interrupted'), 'drop continue'],
  ['or one that ended at a limit', [goOn()], { hitAt: HIT + 5 }, {}, 'drop continue'],
  [
    'lets one that is on its way arrive',
    [message('old', { state: 'sent', sent: { ...sent, at: LATE } }), goOn()],
    {},
    {},
    'remind old',
  ],
  ['outlives a start', [goOn()], {}, gone('open', 'starting'), 'wait continue'],
  [
    'is taken back from an agent at work',
    [goOn({ state: 'sent', sent })],
    {},
    gone('working', 'working'),
    'recall continue',
  ],
  ['waits for a menu to be closed', [goOn()], { atDialog: true }, {}, 'hold continue'],
  [
    'does not hammer a reset that is past',
    [goOn({ limit: { hitAt: HIT, tries: 1 } })],
    { triedAt: LATE - MINUTE },
    {},
    'wait continue',
  ],
])('a Continue %s', (_, messages, fields, standing, expected) => {
  expect(plan(messages, LATE, fields, standing)).toBe(expected);
});

const moved = goOn({ limit: { hitAt: HIT, tries: 0, inOtherAccount: true } });
const later = { createdAt: HIT + 1 };
const refused = message('try', { ...delivered, sent: { ...sent, at: HIT + 2 }, deliveredAt: HIT + 3 });
const anew = (at) => ({ hitAt: at, triedAt: at });
it.each([
  ['a new reply is a try of the user', [message('old'), message('new', later)], {}, 'send new'],
  ['and passes a Continue', [message('old'), goOn(), message('new', later)], {}, 'send new'],
  ['which stays if the limit refuses that', [goOn(), refused], anew(HIT + 4), 'wait continue'],
  ['but not if it led to work', [goOn(), refused], anew(HIT + MINUTE), 'drop continue'],
  [
    'a task waits behind a Continue',
    [goOn(), message('new', { ...later, kind: 'dispatch' })],
    {},
    'hold new',
  ],
  ['and without one', [message('new', { ...later, kind: 'dispatch' })], {}, 'hold new'],
  ['another account need not wait', [moved], { inherited: true }, 'send continue'],
])('before the reset, %s', (_, messages, fields, expected) => {
  expect(plan(messages, HIT + MINUTE, fields)).toBe(expected);
});

it.each([
  ['queued', {}, {}, true],
  ['delivered, and the row is yet to show that', delivered, {}, true],
  ['refused', delivered, { triedAt: RESET + 1 }, false],
  ['cancelled', { state: 'cancelled' }, {}, false],
])('a second Continue, when the first is %s', (_, first, fields, isSame) => {
  expect(idOf([goOn(first)], fields) === idOf()).toBe(isSame);
});

it.each([
  ['was refused', [goOn(delivered)], RESET + 1, 1],
  ['was refused, as a reply had been', [goOn(delivered), refused], RESET + 1, 1],
  ['led to work', [goOn(delivered)], RESET + 5 * MINUTE, undefined],
  ['was followed by a task', [goOn(delivered), message('next', delivered)], RESET + 1, undefined],
  [
    'was refused, and the next one cancelled',
    [goOn(delivered), goOn({ state: 'cancelled', createdAt: RESET + 2000 })],
    RESET + 1,
    undefined,
  ],
  ['was refused by another account', [{ ...moved, ...delivered }], RESET + 1, undefined],
  ['was the eighth', [goOn({ ...delivered, limit: { hitAt: HIT, tries: 7 } })], RESET + 1, undefined],
])('after a Continue that %s, the next try', (_, messages, triedAt, tries) => {
  expect(continueAgain(stateAt({ triedAt }), messages)?.limit.tries).toBe(tries);
});

it.each([
  [{}, HIT, 'Continues at the reset.'],
  [{ goesOnItself: true }, RESET, 'It is about to go on by itself.'],
  [{ resetsAt: undefined }, HIT, 'No reset time is known, so it tries again after 15 minutes.'],
  [{ hitAt: HIT + 1 }, HIT, undefined],
])('the row of a limit with %j', (fields, now, text) => {
  expect(atResetMarkOf(stateAt(fields), [goOn()], now)?.text).toBe(text);
});

// As Claude Code 2.1.358 and 2.1.240 wrote them.
const notice = (content) => ({ type: 'system', subtype: 'informational', content });
const refusal = claude.reply("You've hit your 5-hour limit", {}, { isApiErrorMessage: true });
const prompt = claude.user('Go', { origin: { kind: 'human' } });
const set = notice('Usage limit reached · set to continue automatically at 10:45am');
function limitAfter(records, startedAt = 0) {
  const lines = [prompt, refusal, ...records].map((each, at) =>
    JSON.stringify({ ...each, timestamp: new Date(1000 + at).toISOString() }),
  );
  return activityOf({ status: 'idle', startedAt }, lines.reduce(foldTranscript, {}));
}

it.each([
  ['has set no timer', [], 0, undefined],
  ['has set one', [set], 0, true],
  [
    'is older',
    [notice('Usage limit reached · continuing automatically at 10:45am · esc or type to cancel')],
    0,
    true,
  ],
  [
    'was told to in its menu',
    [claude.user('<local-command-stdout>Claude Code will continue automatically at Jan 2, 4:50pm.')],
    0,
    true,
  ],
  [
    'got Esc',
    [set, notice('Automatic continue cancelled · /rate-limit-options to wait again')],
    0,
    undefined,
  ],
  ['was resumed', [set], 5000, undefined],
  ['has answered a hook', [set, claude.reply('ok'), refusal], 0, true],
  ['has answered a prompt', [set, prompt, claude.reply('ok'), prompt, refusal], 0, undefined],
])('whether a Claude that %s goes on by itself', (_, records, startedAt, expected) => {
  expect(limitAfter(records, startedAt)).toMatchObject({ state: 'limited', goesOnItself: expected });
});

it('a limit stays the same one until the user prompts', () => {
  expect(limitAfter([refusal])).toMatchObject({ hitAt: 1001, triedAt: 1002 });
  expect(limitAfter([prompt, refusal])).toMatchObject({ hitAt: 1003, triedAt: 1003 });
});
