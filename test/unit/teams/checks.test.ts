import { expect, test } from 'vitest';
import { addMessage, withoutWaiting } from '../../../extension/messages/messageFile';
import { envelopeOf } from '../../../extension/messages/wording';
import { settleFollowers, whyNeverAfter } from '../../../extension/teams/after';
import { recordOutcome, settleReturns } from '../../../extension/teams/checks/verdicts';
import { dispatchDescriber } from '../../../extension/teams/dispatches';
import { recordResult } from '../../../extension/teams/recordResult';
import { newsOf } from '../../../extension/teams/results';

const NOW = 1_000_000;
const report = { outcome: 'succeeded', summary: 'Built', files: [] };
const recipe = { repository: '/shop', command: 'npm test', setUp: '', seconds: 60 };
const check = (fields = {}) => ({ state: 'running', callId: 'call', report, recipe, returns: 0, ...fields });
const task = (id: string, fields = {}) => ({
  ...{ id, kind: 'dispatch', from: 'lead', to: 'api', toName: 'api', text: 'Build', createdAt: 0 },
  ...{ state: 'delivered', sent: {}, deliveredAt: 1, ...fields },
});
const queued = (id: string, fields = {}) =>
  task(id, { state: 'queued', sent: undefined, deliveredAt: undefined, ...fields });
const fileOf = (...messages) => ({ version: 1, messages });
const done = (outcome: string) => ({ state: 'done', result: { ...report, outcome } });
const returned = task('a', { check: check({ state: 'failed', returns: 1, returnId: 'back' }) });
const back = (fields = {}) => queued('back', { kind: 'note', about: 'a', ...fields });

test.each([
  ['a pass', 'passed', {}, {}, ['done']],
  ['a check that did not run', 'not_run', {}, {}, ['done']],
  ['the first failure', 'failed', {}, {}, ['delivered', 'queued']],
  ['the second failure', 'failed', { returns: 1 }, {}, ['delivered', 'queued']],
  ['the third failure', 'failed', { returns: 2 }, {}, ['done']],
  ['a failure with nobody to mend it', 'failed', {}, { canReturn: false }, ['done']],
  ['the check of an earlier report', 'passed', {}, { callId: 'old' }, ['delivered']],
])('%s', (_, state, before, more, states) => {
  const ended = { id: 'a', callId: 'call', outcome: { state }, canReturn: true, now: NOW, ...more };
  const { messages } = recordOutcome(ended)(fileOf(task('a', { check: check(before) })));
  expect(messages.map((each) => each.state)).toEqual(states);
  expect(messages[0].result).toEqual(states[0] === 'done' ? report : undefined);
});

test('a failure does not go back to a worker that has a later task', () => {
  const ended = { id: 'a', callId: 'call', outcome: { state: 'failed' }, canReturn: true, now: NOW };
  const { messages } = recordOutcome(ended)(fileOf(task('a', { check: check() }), task('b')));
  expect(messages).toMatchObject([{ state: 'done', unheard: true }, { id: 'b' }]);
});

test.each([
  ['queued', 'delivered', 1],
  ['delivered', 'delivered', 1],
  ['undelivered', 'done', 0],
  ['cancelled', 'done', 0],
])('with its failure %s, a task is %s', (noteState, state, returns) => {
  const { messages } = settleReturns(fileOf(returned, back({ state: noteState })));
  expect(messages[0]).toMatchObject({ state, check: { state: 'failed', returns } });
});

test('a report that a reload repeats is not checked again, and a block does not reset the count', () => {
  const reporting = (outcome: string, callId: string) =>
    recordResult(
      { dispatch_id: 'a', ...report, outcome },
      { workerId: 'api', callId, now: NOW, check: { state: 'running', recipe } },
    );
  const file = fileOf(returned, back({ state: 'delivered', deliveredAt: 2 }));
  expect(reporting('succeeded', 'call')(file)).toBe(file);
  const [again] = reporting('succeeded', 'third')(reporting('blocked', 'second')(file)).messages;
  expect(again).toMatchObject({ state: 'delivered', result: undefined, unheard: undefined });
  expect(again.check).toMatchObject({ state: 'running', returns: 1 });
});

test.each([
  [{}, undefined],
  [done('succeeded'), undefined],
  [done('blocked'), undefined],
  [{ ...done('succeeded'), check: check({ state: 'not_run' }) }, undefined],
  [{ ...done('succeeded'), check: check({ state: 'failed' }) }, 'The task a of "api" failed its check.'],
  [done('failed'), 'The task a of "api" failed.'],
  [{ state: 'cancelled' }, 'The task a of "api" was cancelled.'],
  [{ state: 'superseded' }, 'The task a of "api" was superseded, and has no result.'],
  [{ state: 'undelivered' }, 'The task a of "api" was not delivered.'],
  [{ kind: 'note' }, 'This workspace has no dispatch a.'],
])('following %j: %s', (fields, why) => {
  expect(whyNeverAfter('a', [task('a', fields)])).toBe(why);
});

test('a blocked task is given up once its worker has another', () => {
  expect(whyNeverAfter('a', [task('a', done('blocked')), task('b')])).toContain('was left blocked');
});

test('a task waits for all that it follows, however many messages come meanwhile', () => {
  const follower = queued('c', { to: 'ui', after: ['a', 'b'] });
  let file = fileOf(task('a', done('succeeded')), task('b', { check: check() }), follower);
  for (let count = 0; count < 60; count++) file = addMessage(task(`n${count}`, { kind: 'note' }))(file);
  expect(settleFollowers(NOW)(file)).toBe(file);
  expect(withoutWaiting(file.messages)).not.toContain(follower);
  const passed = recordOutcome({ id: 'b', callId: 'call', outcome: { state: 'passed' } })(file);
  const ready = withoutWaiting(settleFollowers(NOW)(passed).messages).find(({ id }) => id === 'c');
  expect(ready.given).toMatch(/"dispatch_id":"a".*\n.*"dispatch_id":"b".*"passed"/);
});

test.each([
  [{}, { phase: 'resting' }, ['returning', 'queued']],
  [{ reason: 'Restart it.' }, { phase: 'resting' }, ['held', 'held']],
  [{}, { phase: 'gone' }, ['exited', 'exited']],
  [{ state: 'delivered', deliveredAt: NOW }, { phase: 'resting', since: 0 }, ['working', 'queued']],
  [{ state: 'delivered', deliveredAt: 1 }, { phase: 'resting', since: 0 }, ['idle_without_report', 'queued']],
])('a failure %j for a worker %j leaves its task and the next %j', (fields, worker, states) => {
  const next = queued('b');
  const describe = dispatchDescriber([returned, next, back(fields)], () => worker, NOW);
  expect([returned, next].map((each) => describe(each).state)).toEqual(states);
});

test('results are shortened to what an agent takes whole, and say so', () => {
  const files = Array.from({ length: 500 }, () => 'f'.repeat(500));
  const result = { ...report, summary: 'A "word". '.repeat(800), files };
  const passed = check({ state: 'passed', output: 'A line\n'.repeat(600) });
  const earlier = [...'0123456789'].map((id) => task(id, { state: 'done', result, check: passed }));
  const follower = queued('b', { text: 'x'.repeat(64_000), after: earlier.map(({ id }) => id) });
  const ready = settleFollowers(NOW)(fileOf(...earlier, follower)).messages.at(-1);
  expect(envelopeOf(ready).length).toBeLessThan(96_000);
  const given = ready.given.split('\n').slice(1).map(JSON.parse);
  expect(given).toMatchObject(earlier.map(({ id }) => ({ dispatch_id: id, shortened: true })));
  expect(given[0].files.length + given[0].more_files).toBe(500);

  expect(newsOf(earlier[0]).length).toBeLessThan(96_000);
  expect(newsOf(earlier[0])).toContain('"more_files"');
  expect(newsOf(task('a', done('succeeded')))).not.toMatch(/more_files|shortened/);
});
