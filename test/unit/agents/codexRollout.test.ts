import { describe, expect, it } from 'vitest';
import type { Activity } from '../../../extension/agents';
import { activityOf, foldRollout, type RolloutState } from '../../../extension/agents/codex/rollout';
import { newestRollout } from '../../../extension/agents/codex/rolloutFiles';
import { fixture, uuid } from '../../support/builders';

const recorded = (name: string): string[] => fixture(`codex/${name}.jsonl`).split('\n');
const fold = (lines: string[]): RolloutState => lines.reduce(foldRollout, {});

const timestamp = '2030-01-01T00:00:00Z';
const line = (type: string, payload: object): string => JSON.stringify({ timestamp, type, payload });
const event = (type: string, fields = {}): string => line('event_msg', { type, ...fields });
const item = (type: string, fields = {}): string => line('response_item', { type, ...fields });
const context = (policy: unknown, sandbox: string): string =>
  line('turn_context', { approval_policy: policy, sandbox_policy: { type: sandbox } });

const started = event('task_started');
const reply = item('message', { role: 'assistant' });
const question = item('function_call', { name: 'request_user_input', call_id: 'q' });
const output = (id: string): string => item('function_call_output', { call_id: id });

describe('folding a Codex rollout', () => {
  const asking: Activity = { state: 'waiting', on: 'question' };

  it.each<[string, string[], Activity]>([
    ['no turn', [], { state: 'idle' }],
    ['a finished chat', recorded('plainChat'), { state: 'idle' }],
    ['a chat in the legacy format', recorded('legacy'), { state: 'idle' }],
    ['a failed turn', recorded('failed'), { state: 'error', reason: 'Scripted failure' }],
    [
      'a failure in plain words',
      [event('task_complete', { error: { message: 'Offline' } })],
      { state: 'error', reason: 'Offline' },
    ],
    ['a prompt', [started, item('message', { role: 'user' })], { state: 'working', unanswered: true }],
    ['a first reply', [started, reply], { state: 'working' }],
    ['a reply written after the turn', [started, event('task_complete'), reply], { state: 'idle' }],
    ['an ordinary call', [started, item('function_call', { call_id: 'c' })], { state: 'working' }],
    ['a question', recorded('pendingQuestion'), asking],
    ['an approval', recorded('pendingApproval'), { state: 'waiting', on: 'permission', uncertain: true }],
    ['an answered question', [started, question, output('q')], { state: 'working' }],
    ['a question while another call ends', [started, question, output('c'), reply], asking],
    ['a question cut short', [started, question, event('turn_aborted')], { state: 'idle' }],
    ['lines that mean nothing', [started, question, '{"ty', 'null', event('novel')], asking],
  ])('%s', (_, lines, activity) => {
    expect(activityOf(fold(lines), 0)).toEqual(activity);
  });

  const cutOff: Activity = { state: 'idle', cutOffAt: Date.parse(timestamp) };
  const limit = event('task_complete', { error: { message: "You've hit your usage limit" } });

  it.each<[string, string[], Activity]>([
    ['before its reply', [started], cutOff],
    ['at a question', [started, question], cutOff],
    ['after a call', [started, question, output('q')], cutOff],
    ['after Esc', [started, question, output('q'), event('turn_aborted')], { state: 'idle' }],
    ['finished', [started, reply, event('task_complete')], { state: 'idle' }],
    [
      'at a limit',
      [started, limit],
      {
        state: 'limited',
        hitAt: Date.parse(timestamp),
        triedAt: Date.parse(timestamp),
        reason: expect.any(String),
        inherited: true,
      },
    ],
  ])('a turn that an earlier process left %s', (_, lines, activity) => {
    expect(activityOf(fold(lines), Date.parse(timestamp) + 1)).toEqual(activity);
  });

  it.each([
    ['never', 'danger-full-access', true],
    ['never', 'workspace-write', false],
    ['on-request', 'danger-full-access', false],
    [{ granular: {} }, 'read-only', false],
  ])('takes full access from the last turn: %j in %s', (policy, sandbox, fullAccess) => {
    const lines = [context('never', 'danger-full-access'), context(policy, sandbox)];
    expect(fold(lines).mode).toEqual({ fullAccess, at: Date.parse(timestamp) });
  });
});

describe("finding a thread's rollout", () => {
  const [thread, other] = [uuid('a'), uuid('b')];
  const file = (day: number, ids: string): string => `rollout-2030-01-0${day}T10-00-00-${ids}.jsonl`;
  const own = file(1, thread);
  const reverted = file(2, `${thread}_${other}`);

  it.each([
    ['beside a newer thread', [own, file(2, other)], own],
    ['after a revert', [reverted, own], reverted],
    ['beside its compressed twin', [own, `${own}.zst`], own],
    ['compressed', [`${own}.zst`], `${own}.zst`],
    ['not by the second id of a name', [file(2, `${other}_${thread}`)], undefined],
  ])('%s', (_, files, found) => {
    expect(newestRollout(files, thread)).toBe(found);
  });
});

it('a turn is unhindered again only once every call has its result', () => {
  const later = (text: string): string => text.replace('2030', '2031');
  const calls = [started, question, item('function_call', { call_id: 'c' }), later(output('c'))];
  expect(fold(calls).lastUnblockedAt).toBe(Date.parse(timestamp));
  expect(fold([...calls, later(output('q'))]).lastUnblockedAt).toBe(Date.parse(later(timestamp)));
});

it('follows a command that outlives its call, whichever end is recorded first', () => {
  const running = item('function_call_output', {
    call_id: 'c',
    output: 'Chunk ID: 1\nProcess running with session ID 26067\n',
  });
  const listed = line('world_state', {
    state: { command_sessions: { sessions: { 26067: { status: 'Running' } } } },
  });
  const ended = event('item_completed', { item: { type: 'CommandExecution', process_id: '26067' } });
  const hasJob = (...lines: string[]) => Object.values(fold(lines).jobs ?? {}).some(Boolean);
  expect([hasJob(running), hasJob(listed), hasJob(running, listed, ended), hasJob(ended, running)]).toEqual([
    true,
    true,
    false,
    false,
  ]);
});
