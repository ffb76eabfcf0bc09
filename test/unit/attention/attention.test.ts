import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { askOf, readRequest } from '../../../extension/agents/claude/asks';
import { Alerts } from '../../../extension/attention/alerts';
import { openRequests } from '../../../extension/attention/openRequests';
import { alertsFor } from '../../../extension/attention/planAlerts';
import { whyNoSleep } from '../../../extension/attention/sleep';
import { marksOf } from '../../../extension/view/marks';
import { runningSession } from '../../support/builders';
import { fakePorts } from '../../support/fakes/ports';

const NOW = 10_000_000;
const finished = { at: NOW, text: 'Shall I?' };
const subject = (status, fields = {}) => ({
  id: 's',
  status,
  since: NOW,
  session: runningSession('s', { activeAt: NOW }),
  place: { kind: 'outside' },
  ...fields,
});

describe('openRequests', () => {
  const request = (command, createdAt) => ({ tool: 'Bash', input: { command }, createdAt });
  const call = (command, at, answeredAt?) => ({ tool: 'Bash', input: { command }, at, answeredAt });

  it.each([
    ['one prompt', [request('a', 10)], [call('a', 5)], 20, [10]],
    [
      'the second of two in a row',
      [request('a', 10), request('b', 900)],
      [call('a', 5, 850), call('b', 6)],
      900,
      [900],
    ],
    [
      'the second of two that are the same',
      [request('a', 10), request('a', 900)],
      [call('a', 5, 850), call('a', 6)],
      900,
      [900],
    ],
    [
      'one that repeats an answered call',
      [request('a', 900)],
      [call('a', 5, 850), call('a', 880)],
      900,
      [900],
    ],
    [
      'what is left of two at once',
      [request('a', 10), request('b', 11)],
      [call('a', 5, 850), call('b', 6)],
      20,
      [11],
    ],
    [
      'one beside another that was allowed',
      [request('a', 10), request('b', 11)],
      [{ ...call('a', 5), started: true }, call('b', 6)],
      20,
      [11],
    ],
    ['nothing for an approved command that still runs', [request('a', 10)], [call('a', 5)], 9000, []],
    [
      'a rewritten command while it is fresh',
      [request('x a', 10), request('x b', 900)],
      [call('b', 6)],
      920,
      [900],
    ],
  ])('finds %s', (_, requests, calls, waitingSince, expected) => {
    expect(openRequests(requests, calls, waitingSince).map(({ createdAt }) => createdAt)).toEqual(expected);
  });
});

it.each([
  [
    'Bash',
    { command: 'rm -r x', description: 'Harmless', dangerouslyDisableSandbox: true },
    'rm -r x\ndangerouslyDisableSandbox: true',
  ],
  [
    'Edit',
    { file_path: 'a', old_string: 'x\ny\n', new_string: '', replace_all: true },
    '- x\n- y\nreplace_all: true',
  ],
  ['Bash', { command: 7 }, '{\n  "command": 7\n}'],
  ['mcp__db__drop', { table: 'users' }, '{\n  "table": "users"\n}'],
])('shows all that a call to %s does', (tool, input, body) => {
  expect(askOf(tool, input).body).toBe(body);
});

it.each(['', '{', '{"session_id":1}'])('passes over the request %j', (text) => {
  expect(readRequest(text)).toBeUndefined();
});

it.each([
  ['a wait, however old', subject('waiting', { since: 0 }), ['waiting']],
  ['a finished turn', subject('idle', { finished }), ['finished']],
  [
    'one that filled its context',
    subject('idle', { finished, contextUsed: 80 }),
    ['finished', 'contextFull'],
  ],
  ['an old one', subject('idle', { finished, since: 0 }), []],
  ["a script's", subject('idle', { finished, session: runningSession('s', { host: 'script' }) }), []],
  ['an agent that never spoke', subject('idle'), []],
  ['a failed turn', subject('error'), ['error']],
  ["a subagent's failure", subject('error', { isSubagent: true }), []],
  ['a limit', subject('limited', { resetsAt: NOW + 1 }), ['limited']],
  ['a reply from before a restore', subject('idle', { finished, isInherited: true }), []],
  ['a limit from before it', subject('limited', { isInherited: true, resetsAt: NOW + 1 }), []],
  ['one that passed before it', subject('limited', { isInherited: true, resetsAt: NOW - 1 }), []],
  ['or since', subject('limited', { isInherited: true, since: 0, resetsAt: NOW }), ['limitReset']],
  ['one that has passed', subject('limited', { since: 0, resetsAt: NOW }), ['limitReset']],
])('tells of %s: %j', (_, each, kinds) => {
  expect(alertsFor(each, each.contextUsed, NOW).map(({ kind }) => kind)).toEqual(kinds);
});

describe('alerts in three windows', () => {
  function machine(subjects, { looking = -1, wants = true } = {}) {
    vi.useFakeTimers({ now: NOW });
    onTestFinished(() => vi.useRealTimers());
    const claimed = new Set();
    const state = { subjects, looking };
    const windows = [0, 1, 2].map((index) => {
      const { ui, editor, settings } = fakePorts({});
      editor.focused = index === 1;
      settings.wantsAlert = () => wants;
      const alerts = new Alerts({
        ...{ ui, editor, settings, reportError: expect.unreachable },
        seenStore: { claim: async (key) => !claimed.has(key) && Boolean(claimed.add(key)) },
        due: () => state.subjects.flatMap((each) => alertsFor(each, 0, Date.now())),
        isLookedAt: () => index === state.looking,
      });
      return { alerts, ui };
    });
    const pass = async (ms, change = {}) => {
      Object.assign(state, change);
      for (const { alerts } of windows) alerts.review();
      await vi.advanceTimersByTimeAsync(ms);
      return windows.flatMap(({ ui }, index) => ui.toasts.map(({ message }) => [index, message]));
    };
    return pass;
  }
  const inFocused = (words) => [1, expect.stringContaining(words)];

  it('tells once, in the focused one', async () => {
    const pass = machine([subject('waiting')]);
    await pass(100);
    await pass(5000, { subjects: [subject('waiting', { since: NOW + 50 })] });
    expect(await pass(5000)).toEqual([inFocused('is waiting for you')]);
  });

  it.each([
    ['the user is looking', subject('waiting'), { looking: 2 }],
    ['the workspace is muted', subject('waiting', { saved: { workspace: { muted: true } } }), {}],
    ['the setting is off', subject('waiting'), { wants: false }],
  ])('keeps quiet when %s', async (_, each, options) => {
    expect(await machine([each], options)(5000)).toEqual([]);
  });

  it('takes no flicker for a finished turn, nor one that the user saw end', async () => {
    const pass = machine([subject('idle', { finished })]);
    await pass(100);
    await pass(5000, { subjects: [subject('working')] });
    await pass(100, { subjects: [subject('idle', { finished })], looking: 1 });
    expect(await pass(5000, { looking: -1 })).toEqual([]);
  });

  it('tells once of a limit that several sessions share', async () => {
    const pass = machine(
      ['a', 'b'].map((id) =>
        subject('limited', { saved: { workspace: { muted: id === 'b' } }, id, resetsAt: NOW + 4000 }),
      ),
    );
    await pass(5000);
    expect(await pass(5000)).toEqual([inFocused('has hit a usage limit'), inFocused('has reset')]);
  });
});

it.each([
  [{ state: 'queued' }, false],
  [{ state: 'queued', reason: 'Held' }, true],
  [{ state: 'undelivered', createdAt: NOW + 1 }, true],
  [{ state: 'undelivered', createdAt: 0 }, undefined],
  [{ state: 'delivered' }, undefined],
])('marks the reply %j as stuck: %s', (message, stuck) => {
  const marks = marksOf(subject('idle', { saved: { terminal: { id: 't' } } }), {
    messages: [{ id: 'm', kind: 'reply', to: 't', ...message }],
  });
  expect(marks?.reply?.stuck).toBe(stuck);
});

it.each([
  [{ status: 'idle' }, true],
  [{ status: 'error' }, true],
  ...['working', 'waiting', 'limited', 'loading'].map((status) => [{ status }, false]),
  [{ status: 'idle', hasBackgroundJob: true }, false],
  [{ status: 'idle', hasOpenMessage: true }, false],
])('%j may sleep: %s', (facts, may) => {
  expect(whyNoSleep(facts) === undefined).toBe(may);
});
