import { describe, expect, it } from 'vitest';
import { contentsOf } from '../../../extension/agents/copilot/contents';
import { eventOf } from '../../../extension/agents/copilot/events';
import { records } from '../../../extension/agents/copilot/recordTypes';
import { editsOf } from '../../../extension/agents/copilot/work/edits';
import { parseWorkspace } from '../../../extension/agents/copilot/workspace';
import { event, recorded } from '../../support/copilotEvents';

describe("Copilot's workspace.yaml", () => {
  it.each([
    ['name: hello\nuser_named: false\n', { autoName: 'hello' }],
    ['user_named: true\r\nname: Mine\r\ncwd: C:\\shop\r\n', { name: 'Mine', cwd: 'C:\\shop' }],
    ["name: 'it''s: \"so\" # here'\nuser_named: true", { name: 'it\'s: "so" # here' }],
    ['name: "a\\nb \\"c\\" \\xe9\\u00e9\\U0001F600 \\\\n"\nuser_named: true', { name: 'a b "c" éé😀 \\n' }],
    ['name: "bro\\\n  ken"\nuser_named: true', { name: 'broken' }],
    [
      'name: |-\n  one\n\n  cwd: two\nuser_named: false\ncwd: /shop',
      { autoName: 'one cwd: two', cwd: '/shop' },
    ],
    ['name: >-\n  one\n  two\nuser_named: false', { autoName: 'one two' }],
    ['summary: Made up\nsummary_count: 0\nname: Mine', { name: 'Mine', autoName: 'Made up' }],
    ["name: null\nbranch: ''\nclient_name: cli", {}],
    ['name: 007\nbranch: 1.10', { name: '007', branch: '1.10' }],
    ['\0{[', {}],
  ])('reads %j', (text, expected) => expect(parseWorkspace(text)).toEqual(expected));
});

describe("Copilot's events", () => {
  const call = (toolName: string, input: unknown) =>
    event('tool.execution_start', { toolCallId: 'c', toolName, arguments: input });
  const result = (content: string) =>
    event('tool.execution_complete', { toolCallId: 'c', success: true, result: { content } });
  const prompt = (content: string, more = {}) => event('user.message', { content, ...more });

  it.each<[string, object, object[]]>([
    [
      'our envelope',
      prompt('The user typed this reply in X.\n\nGo on\n\nmessage_id: a-1'),
      [{ text: 'Go on' }],
    ],
    ['a scheduled prompt', prompt('Check', { source: 'schedule-1' }), [{ role: 'user', text: 'Check' }]],
    ["a skill's text", prompt('Use pdf', { source: 'skill-pdf' }), []],
    ["autopilot's nudge", prompt('Go on', { isAutopilotContinuation: true }), []],
    ['a notification', prompt('<system_notification>\nDone\n</system_notification>'), []],
    ['an early subagent', event('assistant.message', { content: 'Hi', parentToolCallId: 'c' }), []],
    ['an unknown type', event('session.novelty', { content: 'Hi' }), []],
    ['data of another shape', { type: 'user.message', data: [1] }, []],
    ["autopilot's last word", event('session.task_complete', { summary: 'Done' }), [{ text: 'Done' }]],
    [
      'an earlier question',
      call('ask_user', { question: 'Which?', choices: ['A', 'B'] }),
      [{ text: 'Which?\n- A\n- B', via: 'tool' }, { summary: 'ask_user Which?' }],
    ],
    ['a plan', call('exit_plan_mode', { summary: 'Steps' }), [{ isPlan: true }, { act: { tool: 'plan' } }]],
    [
      'the early editor',
      call('str_replace_editor', { command: 'str_replace', path: '/a', old_str: 'x', new_str: 'y' }),
      [{ summary: 'Edit /a', act: { files: [{ hunks: '@@\n-x\n+y' }] } }],
    ],
    [
      'a checklist',
      call('update_todo', { todos: '- [x] One\n- [ ] Two' }),
      [{ act: { steps: [{ status: 'done' }, { label: 'Two', status: 'pending' }] } }],
    ],
    ['an earlier exit', result('no\n<exited with exit code 2>'), [{ text: 'no', exitCode: 2, failed: true }]],
  ])('reads %s', (_, json, expected) =>
    expect(contentsOf(eventOf(json), { detailed: true })).toMatchObject(expected),
  );

  it('knows every type that was recorded', () => {
    const lines = ['dialogs', 'edits', 'fork', 'olderEdits'].flatMap((name) =>
      recorded(name).trim().split('\n'),
    );
    expect(records.known).toEqual(expect.arrayContaining(lines.map((line) => records.typeOf(line))));
  });
});

describe("the hunks in Copilot's diffs", () => {
  function editOf(hunks: string, [old, now] = ['a', 'b']) {
    const detailedContent = `\ndiff --git a/f b/f\nindex 0000000..0000000 100644\n--- a/f\n+++ b/f\n${hunks}\n`;
    const call = { tool: 'edit', input: { path: '/f', old_str: old, new_str: now } };
    return editsOf(
      call,
      { success: true, result: { detailedContent } },
      { cwd: '/', spell: () => undefined },
    )[0];
  }

  it.each([
    ['the last break', '@@ -1,2 +1,2 @@\n-a\n+b\n ', ['-a\n', '+b\n'], true],
    ['no last break', '@@ -1,1 +1,1 @@\n-a\n+b', ['-a', '+b'], true],
    ['a break that is added', '@@ -1,1 +1,2 @@\n a\n+', ['-a', '+a\n'], true],
    [
      'a last line that may be the end',
      '@@ -1,4 +1,4 @@\n-a\n+b\n c\n d\n ',
      ['-a\n', '+b\n', ' c\n', ' d\n'],
      false,
    ],
  ])('reads %s', (_, printed, lines, isLast) =>
    expect(editOf(printed)).toMatchObject({ hunks: [{ lines, isLast }], isRough: undefined }),
  );

  it.each([
    ['fewer lines than it counts', '@@ -1,9 +1,9 @@\n-a\n+b'],
    [
      'a note that it is cut',
      '@@ -1,1 +1,1 @@\n-a\n+b\n\n[Truncated — full output (1 KB) temporarily saved to x]',
    ],
    ['a hidden secret beside it', '@@ -1,2 +1,2 @@\n key = ******\n-a\n+b'],
    ['one secret for another', '@@ -1,1 +1,1 @@\n-key = ******\n+key = ******'],
    ['no hunk', ''],
  ])('takes one with %s as rough', (_, printed) => expect(editOf(printed)?.isRough).toBe(true));

  it('takes stars that the call has too as they are', () => {
    const edit = editOf('@@ -1,1 +1,1 @@\n-a\n+******', ['a', '******']);
    expect(edit).toMatchObject({ hunks: [{ lines: ['-a', '+******'] }], isRough: undefined });
  });
});
