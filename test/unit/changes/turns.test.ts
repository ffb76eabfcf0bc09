import { expect, test } from 'vitest';
import { doneIn } from '../../../extension/changes/turns';

const turn = (id: string, at: number, fields = {}) => ({
  kind: 'turn',
  id,
  at,
  prompt: id,
  key: id,
  ...fields,
});
const edit = (id: string, at: number, turnKey?: string) => ({
  kind: 'edits',
  id,
  at,
  turnKey,
  edits: [{ path: id }],
});

test.for<[string, object[], object[], string]>([
  ['edits follow their prompts', [turn('A', 1), edit('x', 2), turn('B', 3), edit('y', 4)], [], 'x1 y2'],
  [
    'a clock that was set back changes nothing',
    [turn('A', 5), edit('x', 6), turn('B', 1), edit('y', 2)],
    [],
    'x1 y2',
  ],
  [
    'repeated records count once',
    [turn('A', 1), edit('x', 2), turn('A', 1), edit('x', 2), turn('B', 3), edit('y', 4)],
    [],
    'x1 y2',
  ],
  [
    'a void call does not count, before or after',
    [turn('A', 1), { kind: 'void', id: 'x' }, edit('x', 2), edit('y', 3), { kind: 'void', id: 'y' }],
    [],
    '',
  ],
  [
    'a subagent works for the turn that started it',
    [turn('A', 1), turn('B', 3), edit('y', 4)],
    [edit('s', 5, 'A')],
    'y2 s1',
  ],
  [
    'or else for the one that it works in',
    [turn('A', 1), turn('B', 3), edit('y', 4)],
    [edit('s', 2), edit('t', 5, '?')],
    's1 y2 t2',
  ],
  [
    "a subagent's copy of its parent's records",
    [turn('A', 1), edit('x', 2)],
    [turn('A', 1), edit('x', 2), edit('s', 3)],
    'x1 s1',
  ],
  ['work without a prompt', [edit('x', 2)], [], 'x1'],
])('%s', ([, own, subagent, expected]) => {
  const { edits } = doneIn({ own, ofSubagents: [subagent], problems: [] });
  expect(edits.map(({ path, turn }) => path + turn).join(' ')).toBe(expected);
});

test.for<[string, object[], string]>([
  [
    'a prompt that goes on from where an earlier one did',
    [
      turn('A', 1, { follows: '' }),
      turn('B', 2, { follows: 'a' }),
      turn('C', 3, { follows: 'b' }),
      turn('D', 4, { follows: 'a' }),
    ],
    'BC',
  ],
  [
    'two rollbacks',
    [
      turn('A', 1),
      turn('B', 2),
      turn('C', 3),
      { kind: 'rewind', turns: 1 },
      turn('D', 4),
      { kind: 'rewind', turns: 2 },
    ],
    'BCD',
  ],
])('turns are rewound by %s', ([, own, expected]) => {
  const { turns } = doneIn({ own, ofSubagents: [], problems: [] });
  expect(turns.flatMap(({ id, isRewound }) => (isRewound ? id : [])).join('')).toBe(expected);
});
