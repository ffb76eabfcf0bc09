import { expect, test } from 'vitest';
import { carriedWith, extendBy, extendTo, toggle } from '../../../webview/moving/selection';

const rows = [...'abcde'];
const selection = (ids: string, anchor?: string) => ({ ids: [...ids], anchor });

test.each([
  ['adds a row', selection(''), 'b', selection('b', 'b')],
  ['keeps the others', selection('d', 'd'), 'b', selection('db', 'b')],
  ['removes a selected row', selection('bd', 'd'), 'b', selection('d', 'b')],
])('toggle %s', (_, before, id, after) => {
  expect(toggle(before, id)).toEqual(after);
});

test.each([
  ['goes down from the anchor', selection('', 'b'), 'd', selection('bcd', 'b')],
  ['goes up from the anchor', selection('d', 'd'), 'b', selection('bcd', 'd')],
  ['replaces the last range', selection('cde', 'c'), 'b', selection('bc', 'c')],
  ['starts at the row without an anchor', selection(''), 'c', selection('c', 'c')],
  ['starts at the row if the anchor has gone', selection('x', 'x'), 'c', selection('c', 'c')],
])('extendTo %s', (_, before, id, after) => {
  expect(extendTo(before, rows, id)).toEqual(after);
});

test.each([
  ['starts at the focused row', selection(''), 'b', 1, selection('bc', 'b'), 'c'],
  ['grows', selection('bc', 'b'), 'c', 1, selection('bcd', 'b'), 'd'],
  ['shrinks', selection('bcd', 'b'), 'd', -1, selection('bc', 'b'), 'c'],
  ['passes the anchor', selection('b', 'b'), 'b', -1, selection('ab', 'b'), 'a'],
  ['starts again once the focus has left the range', selection('ab', 'a'), 'd', 1, selection('de', 'd'), 'e'],
  ['stops at the top', selection(''), 'a', -1, selection('a', 'a'), 'a'],
  ['stops at the bottom', selection('de', 'd'), 'e', 1, selection('de', 'd'), 'e'],
] as const)('extendBy %s', (_, before, focused, step, after, focus) => {
  expect(extendBy(before, rows, focused, step)).toEqual({ selection: after, focus });
});

test.each([
  ['nothing else without a selection', '', 'b', 'b'],
  ['nothing else from outside the selection', 'cd', 'b', 'b'],
  ['the selection, in the order on screen', 'eac', 'c', 'ace'],
  ['no row that is hidden or gone', 'axc', 'a', 'ac'],
])('a row carries %s', (_, selected, id, carried) => {
  expect(carriedWith(selection(selected), rows, id)).toEqual([...carried]);
});
