import { homedir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { actOfCall } from '../../../extension/agents/pi/acts';
import { contentsOf } from '../../../extension/agents/pi/records';
import { placeOf } from '../../../extension/agents/pi/tools';

const IMAGE = { type: 'image', data: 'AAAA' };

test.for([
  ['<skill name="tidy" location="/s/SKILL.md">\nTidy.\n</skill>', '/skill:tidy'],
  ['<file name="/a.md">\nA\n</file>\n<file name="/b.png"></file>\nExplain', '@/a.md @/b.png Explain'],
  ['What is <file name="x">y</file>\n for?', 'What is <file name="x">y</file>\n for?'],
  ['The user typed this reply in the dashboard.\n\nGo on\n\nmessage_id: m-1', 'Go on'],
  [[{ type: 'text', text: 'Look' }, IMAGE], 'Look'],
  [[IMAGE], '[Image]'],
] as const)('the prompt %j was typed as %j', ([content, text]) => {
  expect(contentsOf({ role: 'user', content }, {})).toEqual([{ kind: 'message', role: 'user', text }]);
});

test.for([
  { role: 'system', content: 'You are' },
  { role: 'custom', content: 'Injected' },
  { role: 'user', content: null },
  { role: 'assistant', content: [{ type: 'thinking', thinking: 'Hm' }, { type: 'toolCall' }, 7] },
  { role: 'bashExecution' },
])('%j says nothing', (message) => {
  expect(contentsOf(message, { detailed: true })).toEqual([]);
});

test('a command that the user kept from the model starts no turn', () => {
  const message = { role: 'bashExecution', command: 'ls', output: '', exitCode: 0, excludeFromContext: true };
  expect(contentsOf(message, { detailed: true })).toEqual([
    { kind: 'message', role: 'user', text: '!!ls', via: 'command' },
  ]);
});

const PAIR = { oldText: 'a', newText: 'b' };

test.for([{ edits: [PAIR] }, { edits: PAIR }, { edits: JSON.stringify([PAIR]) }, PAIR])(
  'an edit may be asked for as %j',
  (given) => {
    expect(actOfCall('edit', { path: 'x', ...given }).files).toMatchObject([{ hunks: '@@\n-a\n+b' }]);
  },
);

test.for([
  ['../a', '/home/dev/shop', '/home/dev/a'],
  ['~/a', '/shop', join(homedir(), 'a')],
  [pathToFileURL(join(homedir(), 'a b')).href, '/shop', join(homedir(), 'a b')],
  ['/c/src/a', 'C:\\shop', 'C:\\src\\a'],
  ['/c/src/a', '/shop', '/c/src/a'],
])('%s from %s leads to %s', ([path, cwd, place]) => {
  expect(placeOf(path, cwd)).toBe(place);
});
