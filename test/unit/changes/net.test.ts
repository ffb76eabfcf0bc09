import { expect, test } from 'vitest';
import { hunksInDiff, wholeEdit } from '../../../extension/agents/hunks';
import { netOf } from '../../../extension/changes/net';
import { storiesOf } from '../../../extension/changes/stories';
import { numbered, unifiedDiff } from '../../support/editing';

const FIRST = numbered(30);
const FIVE = FIRST.replace('line 5\n', 'five\n');
const update = (before: string, old: string, text: string, fields = {}) => ({
  path: '/a',
  change: 'update',
  hunks: hunksInDiff(unifiedDiff(before, before.replace(old, text)), 1),
  ...fields,
});
const five = update(FIRST, 'line 5\n', 'five\n');
const [add, remove] = ['add', 'delete'].map((change) => (text: string) => wholeEdit('/a', change, text));

test.for<[string, object[], string]>([
  ['a line that is rewritten twice', [five, update(FIVE, 'five', 'V')], 'update +1 -1'],
  ['the same, after another has moved it down', [five, update(`x\ny\n${FIVE}`, 'five', 'V')], 'update +1 -1'],
  ['a line that is put back', [five, update(FIVE, 'five', 'line 5')], 'undefined +0 -0'],
  [
    "another's rewrite of its line, rewritten",
    [five, update(FIVE.replace('five', 'mine'), 'mine', 'V')],
    'update +2 -2',
  ],
  [
    'a bracket added here and one removed there',
    [
      update(`${FIRST}}\n`, 'line 5\n', 'line 5\n}\n'),
      update(`${FIRST}}\n`.replace('line 5\n', 'line 5\n}\n'), '30\n}\n', '30\n'),
    ],
    'update +1 -1',
  ],
  ['a new file that is then edited', [add(FIRST), five], 'add +30 -0'],
  ['a new file that is written over', [add(FIRST), add('a\n')], 'add +1 -0'],
  ['a new file that is deleted', [add(FIRST), remove(FIRST)], 'undefined +0 -0'],
  ['an edited file that is deleted', [five, remove(FIVE)], 'delete +0 -30'],
  ['a file that is deleted and made again', [remove(FIRST), add(FIVE)], 'update +1 -1'],
  ['a file that is only moved', [update(FIRST, '', '', { movedTo: '/b' })], 'update +0 -0'],
  [
    'a file that is edited under its new name',
    [{ ...five, movedTo: '/b' }, update(FIVE, 'five', 'V', { path: '/b' })],
    'update +1 -1',
  ],
  ['a Write of what was there', [update(FIRST, '', '')], 'undefined +0 -0'],
  ['an empty new file', [add('')], 'add +0 -0'],
])('%s', ([, edits, expected]) => {
  const nets = storiesOf(edits).map(netOf);
  expect(nets.map(({ change, added, removed }) => `${change} +${added} -${removed}`)).toEqual([expected]);
});
