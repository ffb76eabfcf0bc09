import stringWidth from 'string-width';
import { expect, test } from 'vitest';
import { formatTable } from '../../../extension/cli/table';

const rows = [
  ['TITLE', 'STATUS', 'FOLDER'],
  ['Rewrite the checkout, and all of its tests', 'idle', '/home/dev/code/shop'],
  ['购物车的结账流程需要重写👨‍👩‍👧还有测试', 'working', '/srv'],
];
const cuttable = { 0: 'text', 2: 'path' };

test('a narrow terminal cuts a title at its end and a path at its start', () => {
  expect(formatTable(rows, cuttable, 40).split('\n')).toEqual([
    'TITLE                STATUS   FOLDER',
    'Rewrite the checko…  idle     …code/shop',
    '购物车的结账流程需…  working  /srv',
    '',
  ]);
});

test('no line is wider than the terminal', () => {
  for (let room = 27; room < 90; room++)
    expect(
      Math.max(
        ...formatTable(rows, cuttable, room)
          .split('\n')
          .map((line) => stringWidth(line)),
      ),
    ).toBeLessThanOrEqual(room);
});

test('a pipe gets every cell whole', () => {
  for (const cell of rows[1]) expect(formatTable(rows, cuttable)).toContain(cell);
});
