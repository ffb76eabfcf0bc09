import { expect, it } from 'vitest';
import { activityOf, lastReplyOf } from '../../../extension/agents/claude/registry';
import { foldTranscript } from '../../../extension/agents/claude/transcript';
import { fixture } from '../../support/builders';

// The shapes are those that Claude Code 2.1.358 writes.
const AT = Date.parse('2030-01-01T00:00:00Z');
const line = (type: string, fields: object, at = AT) =>
  JSON.stringify({ type, timestamp: new Date(at).toISOString(), ...fields });
const says = (block: object, fields: object, at = AT) =>
  line('assistant', { apiBlockIndex: 0, message: { content: [block], ...fields } }, at);
const recorded = (name: string) => fixture(`claude/${name}.jsonl`).split('\n');

const prompt = line('user', { origin: { kind: 'human' }, turnOrigin: 'human', message: { content: 'Go' } });
const notice = (fields = {}) => line('user', { origin: { kind: 'task-notification' }, ...fields });
const call = says({ type: 'tool_use' }, { stop_reason: 'tool_use' });
const result = (at = AT) => line('user', { message: { content: [{ type: 'tool_result' }] } }, at);
const words = { type: 'text', text: 'Done' };
const reply = says(words, { stop_reason: 'end_turn' });
const escape = line('user', {
  message: { content: [{ type: 'text', text: '[Request interrupted by user]' }] },
});
const end = (fields = {}) => line('system', { subtype: 'turn_duration', ...fields });
const filler = says(
  { type: 'text', text: 'No response requested.' },
  { model: '<synthetic>', stop_reason: 'stop_sequence' },
  AT + 20,
);

const fold = (lines: string[]) => lines.reduce(foldTranscript, {});
const resumed = { status: 'idle', startedAt: AT + 10 };

it.each([
  ['before the reply', [prompt]],
  ['in mid-stream', [prompt, says(words, { stop_reason: null })]],
  ['at a permission prompt', [prompt, call]],
  ['in a tool, whose death is recorded', [prompt, call, result()]],
  ['and patched up by Claude on resuming', [prompt, call, result(AT + 20), filler]],
  ['after a message began it', [prompt, reply, notice({ turnOrigin: 'task_notification' })]],
  ['while a subagent worked', [prompt, reply, end({ pendingBackgroundAgentCount: 1 }), notice()]],
  ['after an earlier limit', [...recorded('usageLimit'), notice({ turnOrigin: 'task_notification' })]],
])('a turn is cut off %s', (_, lines) => {
  expect(activityOf(resumed, fold(lines))).toEqual({ state: 'idle', cutOffAt: AT });
});

it.each([
  ['ended', recorded('plainChat')],
  ['failed', recorded('apiError')],
  ['was stopped with Esc', [prompt, call, result(), escape, filler]],
  ['was stopped with Esc, as recorded', recorded('interrupted')],
  ['was ended by a hook', [prompt, call, result(), end()]],
  ['left only a command in the background', [prompt, reply, end(), notice()]],
  ['ended in an old version', [prompt, line('assistant', { message: { content: [words] } })]],
])('a turn that %s is not cut off', (_, lines) => {
  expect(activityOf(resumed, fold(lines))).toEqual({ state: 'idle' });
});

it.each([
  [AT + 1, { state: 'idle', stoppedAt: AT }],
  [AT - 1, { state: 'idle' }],
])('a prompt without a reply, in a process idle since %d, is %j', (statusUpdatedAt, activity) => {
  expect(activityOf({ status: 'idle', startedAt: 0, statusUpdatedAt }, fold([prompt]))).toEqual(activity);
});

it('a limit and the last reply outlive their process', () => {
  expect(activityOf(resumed, fold(recorded('usageLimit')))).toMatchObject({
    state: 'limited',
    resetsAt: 1798284596000,
    inherited: true,
  });
  expect(lastReplyOf(fold([prompt, reply, filler]))).toEqual({ at: AT, text: 'Done' });
});
