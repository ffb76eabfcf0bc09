import { appendFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { MESSAGE_LEAD } from '../../../extension/agents/claude/inbox';
import { lastMessages } from '../../../extension/history/messages';
import { envelopeOf } from '../../../extension/messages/wording';
import { fixture, uuid } from '../../support/builders';
import { claude, codex, writeClaude, writeCodex } from '../../support/transcripts';
import { scratchHistory } from './scratchHistory';

const id = uuid('a');
const recorded = (name: string) => fixture(name).trimEnd().split('\n');
const local = (name: string, args: string) =>
  `<command-name>/${name}</command-name>\n<command-message>${name}</command-message>\n<command-args>${args}</command-args>`;
const refusal = (content: string) =>
  claude.user([{ type: 'tool_result', tool_use_id: 't', is_error: true, content }]);

test('of a real Claude, all that was typed and not rewound is said by the user', async () => {
  const { said, claudeHome } = scratchHistory();
  writeClaude(claudeHome, id, recorded('claude/dialogsAndRewind.jsonl'));
  const all = (await said(id)) as string[];
  expect(all).toContain('assistant: Tabs or spaces?\n- Tabs\n- Spaces');
  expect(all.filter((text) => text.startsWith('user: ')).map((text) => text.slice(6))).toEqual([
    'first words',
    'run touch one',
    'then add a test',
    'run touch two',
    'use another name',
    'ask',
    'both of them',
    '!echo "a<b" && true',
    'after rewind',
    '/compact keep the names',
    'last words',
  ]);
});

test("a real Codex's commands are said by the user, each once", async () => {
  const { said, codexHome } = scratchHistory();
  writeCodex(codexHome, id, recorded('codex/commands.jsonl'));
  expect(await said(id)).toEqual([
    'user: first words',
    'assistant: echo: first words',
    'user: !echo hi',
    'user: look at rounding',
    'assistant: echo: look at rounding',
    'user: /goal ship the cart',
  ]);
});

test.for([
  [
    'a command without arguments',
    claude.user('<command-message>review</command-message>\n<command-name>/review</command-name>'),
    ['user: /review'],
  ],
  [
    'a local command',
    { type: 'system', subtype: 'local_command', content: local('rename', 'Cart') },
    ['user: /rename Cart'],
  ],
  ['a local command without words', claude.user(local('exit', '')), []],
  ['a plan', claude.call('t', 'ExitPlanMode', { plan: '# Plan\n1. Do it' }), ['assistant: # Plan\n1. Do it']],
  ['a refusal in the dashboard', refusal('The user said no. Too risky'), ['user: Too risky']],
  ['a refusal without a reason', refusal('The user said no.'), []],
  ['a failure that quotes a refusal', refusal('grep: The user said no. Too risky'), []],
  [
    'a note beside a result',
    claude.user([
      { type: 'tool_result', tool_use_id: 't' },
      { type: 'text', text: 'Tool loaded.' },
    ]),
    [],
  ],
] as const)('Claude: %s', async ([, record, expected]) => {
  const { said, claudeHome } = scratchHistory();
  writeClaude(claudeHome, id, [record]);
  expect(await said(id)).toEqual(expected);
});

const questions = JSON.stringify({ questions: [{ question: 'Colour?', options: [{ label: 'Red' }] }] });
const answers = JSON.stringify({ answers: { colour: { answers: ['Red', 'user_note: but dark'] } } });

test.for([
  [
    'attached files',
    codex.user('# Files mentioned by the user:\n\n## a.png: /a.png\n\n## My request:\nmatch it'),
    ['user: match it'],
  ],
  [
    "the app's browser",
    codex.user('<in-app-browser-context source="x">tabs</in-app-browser-context>\nlook'),
    ['user: look'],
  ],
  ['a command imported from Claude', codex.user(local('model', 'haiku')), ['user: /model haiku']],
  ['output imported from Claude', codex.user('<local-command-stdout>ok</local-command-stdout>'), []],
  ['a plan in its tags', codex.reply('<proposed_plan>\nSplit it\n</proposed_plan>'), ['assistant: Split it']],
  [
    'a question',
    codex.event({ type: 'function_call', name: 'request_user_input', call_id: 'c', arguments: questions }),
    ['assistant: Colour?\n- Red'],
  ],
  [
    'an answer',
    codex.event({ type: 'function_call_output', call_id: 'c', output: answers }),
    ['user: Red\nbut dark'],
  ],
  [
    'an old shell escape',
    codex.item('user', '<user_shell_command>\n<command>\nls\n</command>\n</user_shell_command>'),
    ['user: !ls'],
  ],
] as const)('Codex: %s', async ([, record, expected]) => {
  const { said, codexHome } = scratchHistory();
  writeCodex(codexHome, id, [codex.meta(id, { history_mode: 'legacy' }), record]);
  expect(await said(id)).toEqual(expected);
});

test.for([
  ['reply', 'user: two\n\nparagraphs'],
  ['dispatch', 'user: A task from your orchestrator, lead.\n\ntwo\n\nparagraphs'],
  ['message', 'user: From lead.\n\ntwo\n\nparagraphs'],
])('our own envelope of a %s is taken off', async ([kind, expected]) => {
  const { said, claudeHome, codexHome } = scratchHistory();
  const text = envelopeOf({ kind, id: uuid('c'), from: 'lead', text: 'two\n\nparagraphs' } as never);
  const notice = `<task-notification></task-notification>\n<system-reminder>\n${MESSAGE_LEAD} ${text}\n</system-reminder>`;
  writeClaude(claudeHome, id, [claude.user(notice, { origin: { kind: 'task-notification' } })]);
  writeCodex(codexHome, uuid('b'), [codex.meta(uuid('b')), codex.user(text)]);
  expect([await said(id), await said(uuid('b'))]).toEqual([[expected], [expected]]);
});

test.for([
  ['a shell escape', [claude.user('<bash-input>make</bash-input>'), claude.user('next')], '!make'],
  ['a prompt, over a local command', [claude.user(local('model', 'haiku')), claude.user('next')], 'next'],
  ['a local command, if that is all', [claude.user(local('model', 'haiku'))], '/model haiku'],
  [
    'a summary of its own records',
    [
      { type: 'summary', summary: 'Mine', leafUuid: 'u1' },
      { type: 'summary', summary: 'Other', leafUuid: 'u2' },
      claude.user('hi', { uuid: 'u1' }),
    ],
    'Mine',
  ],
  [
    "never another session's",
    [claude.user('hi', { sessionId: id }), { ...claude.userTitle('Other'), sessionId: uuid('b') }],
    'hi',
  ],
] as const)('the title is %s', async ([, records, title]) => {
  const { history, claudeHome } = scratchHistory();
  writeClaude(claudeHome, id, records);
  expect((await history.list()).sessions).toMatchObject([{ title }]);
});

test('a damaged record is said to be left out, and one that is still being written is not', async () => {
  const { history, claudeHome } = scratchHistory();
  const file = writeClaude(claudeHome, id, [claude.user('one'), '{"type":"user","mess', claude.reply('two')]);
  appendFileSync(file, '{"type":"user","mess');
  const notices = [];
  const messages = await lastMessages(history, (await history.find(id))!, 9, (notice) =>
    notices.push(notice),
  );
  expect([messages.length, notices]).toEqual([2, ['A damaged record is left out here.']]);
});
