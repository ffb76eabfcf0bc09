import { describe, expect, it } from 'vitest';
import type { Activity } from '../../../extension/agents';
import { activityOf, RegistryRecord } from '../../../extension/agents/claude/registry';
import { wasWrittenBy } from '../../../extension/agents/writer';
import { foldTranscript, type TranscriptState } from '../../../extension/agents/claude/transcript';
import { fixture } from '../../support/builders';

const record = RegistryRecord.parse(JSON.parse(fixture('claude/registry.json')));
const recorded = (name: string): string[] => fixture(`claude/${name}.jsonl`).split('\n');
const fold = (lines: string[]): TranscriptState => lines.reduce(foldTranscript, {});

const timestamp = '2030-01-01T00:00:00Z';
const user = (fields: object): string => JSON.stringify({ type: 'user', timestamp, ...fields });
const prompt = (permissionMode = 'default'): string => user({ origin: { kind: 'human' }, permissionMode });
const failure = (text: string): string =>
  JSON.stringify({ type: 'assistant', timestamp, isApiErrorMessage: true, message: { content: [{ text }] } });
const modeChange = (permissionMode: string): string =>
  JSON.stringify({ type: 'permission-mode', permissionMode });

describe('folding a Claude transcript', () => {
  it.each<[string, string[], Partial<TranscriptState['last']>]>([
    ['a chat', recorded('plainChat'), { kind: 'reply' }],
    ['an interrupted turn', recorded('interrupted'), { kind: 'reply' }],
    ['a failed turn', recorded('apiError'), { kind: 'failure', reason: 'API Error: 400 mock failure' }],
    ['a turn at a usage limit', recorded('usageLimit'), { kind: 'limit', resetsAt: 1798284596000 }],
    [
      'one of an old version',
      [failure('Claude AI usage limit reached|1750000000')],
      { kind: 'limit', resetsAt: 1750000000000 },
    ],
    ['a throttled request', [failure('API Error: 429 rate limit')], { kind: 'failure' }],
    [
      'a prompt after a failure',
      [...recorded('apiError'), prompt()],
      { kind: 'prompt', at: Date.parse(timestamp) },
    ],
  ])('knows how %s ends', (_, lines, last) => {
    expect(fold(lines)).toMatchObject({ last });
  });

  it.each([
    ['a torn line', prompt().slice(0, -5)],
    ['JSON that is no record', 'null'],
    ['an unknown record', '{"type":"novel"}'],
    ['a record with a bad time', user({ origin: { kind: 'human' }, timestamp: 'soon' })],
    ['a tool that failed', user({ message: { content: [{ type: 'tool_result', is_error: true }] } })],
    ['a notice from a subagent', user({ origin: { kind: 'task-notification' } })],
  ])('passes over %s', (_, line) => {
    const before = fold(recorded('plainChat'));
    expect(foldTranscript(before, line)).toEqual(before);
  });

  it.each([
    ['never set', [], undefined],
    ['set by a prompt', [prompt('bypassPermissions')], true],
    ['left at the next prompt', [prompt('bypassPermissions'), prompt('plan')], false],
    ['left between prompts', [prompt('bypassPermissions'), modeChange('default')], false],
    ['entered between prompts', [prompt(), modeChange('bypassPermissions')], true],
  ])('follows bypass mode: %s', (_, lines, fullAccess) => {
    expect(fold(lines).mode?.fullAccess).toBe(fullAccess);
  });
});

describe('the activity of a Claude session', () => {
  const ending = (kind: 'prompt' | 'reply' | 'failure', at = record.startedAt + 1): TranscriptState => ({
    last: { kind, at, reason: 'Overloaded' },
  });

  it.each<[Partial<RegistryRecord>, TranscriptState | undefined, Activity | undefined]>([
    [{ status: undefined }, undefined, undefined],
    [{ status: 'idle' }, ending('reply'), { state: 'idle' }],
    [{ status: 'shell' }, undefined, { state: 'idle' }],
    [{ status: 'novel' }, undefined, { state: 'idle' }],
    [{ status: 'busy' }, ending('prompt'), { state: 'working', unanswered: true }],
    [{ status: 'busy' }, ending('failure'), { state: 'working', unanswered: false }],
    [
      { status: 'waiting', waitingFor: 'permission prompt' },
      undefined,
      { state: 'waiting', on: 'permission' },
    ],
    [{ status: 'waiting', waitingFor: 'input needed' }, undefined, { state: 'waiting', on: 'question' }],
    [{ status: 'waiting', waitingFor: 'novel' }, undefined, { state: 'waiting', on: 'dialog' }],
    [{ status: 'idle' }, ending('failure'), { state: 'error', reason: 'Overloaded' }],
  ])('%j after %j', (fields, transcript, activity) => {
    expect(activityOf({ ...record, ...fields }, transcript)).toEqual(activity);
  });

  it('ignores a failure from before the session was resumed', () => {
    const resumed = { ...record, sessionSince: record.startedAt + 2 };
    expect(activityOf(resumed, ending('failure'))).toEqual({ state: 'idle' });
  });
});

it.each<[NodeJS.Platform, number, boolean]>([
  ['linux', Number(record.procStart), true],
  ['linux', Number(record.procStart) + 1, false],
  ['darwin', record.startedAt + 1000, true],
  ['win32', record.startedAt + 60_000, false],
])('on %s, a process started at %d wrote the registry file: %s', (platform, start, wrote) => {
  expect(wasWrittenBy(record, { pid: record.pid, start, parentPid: 1, name: 'claude' }, platform)).toBe(
    wrote,
  );
});

it.each([
  ['idle', 'limited'],
  ['waiting', 'limited'],
  ['busy', 'working'],
])('at a usage limit, the status %s is %s', (status, state) => {
  const atLimit = { ...record, status, waitingFor: 'dialog open', startedAt: 0, sessionSince: 0 };
  expect(activityOf(atLimit, fold(recorded('usageLimit')))?.state).toBe(state);
});
