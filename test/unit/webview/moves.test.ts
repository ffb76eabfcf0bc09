import { expect, test } from 'vitest';
import { isInPlace, movableRows, moveByDrop, moveByStep } from '../../../webview/moving/moves';

const list = (id: string, terminals: string, readOnly = false) => ({
  id,
  readOnly,
  terminals: [...terminals].map((terminal) => ({ id: terminal })),
});
const lists = [list('shop', 'abcd'), list('locked', 'xy', true), list('blog', 'ef'), list('empty', '')];

test('rows of read-only and collapsed cards cannot be picked up', () => {
  expect(movableRows(lists, () => true)).toEqual([...'abcdef']);
  expect(movableRows(lists, (id) => id !== 'shop')).toEqual([...'ef']);
});

test.each([
  ['on a row goes before it', 'd', 'shop', { id: 'b', depth: 0.1 }, { before: 'b' }],
  ['low on a row still goes before it', 'd', 'shop', { id: 'b', depth: 0.9 }, { before: 'b' }],
  ['on the middle of the last row goes before it', 'a', 'shop', { id: 'd', depth: 0.5 }, { before: 'd' }],
  ['low on the last row goes to the end', 'a', 'shop', { id: 'd', depth: 0.9 }, {}],
  ['on its own card goes to the end', 'a', 'shop', undefined, {}],
  ['on a row of another card', 'ac', 'blog', { id: 'f', depth: 0.5 }, { before: 'f' }],
  ['on an empty card', 'ae', 'empty', undefined, {}],
  ['on one of the dragged rows gathers them there', 'ac', 'shop', { id: 'c', depth: 0.5 }, { before: 'd' }],
])('a drop %s', (_, dragged, card, row, place) => {
  const terminals = [...dragged];
  expect(moveByDrop(lists, terminals, { card, row })).toEqual({ terminals, to: card, ...place });
});

test.each([
  ['on itself', 'b', 'shop', { id: 'b', depth: 0.5 }],
  ['on the row below', 'bc', 'shop', { id: 'd', depth: 0.5 }],
  ['of the last row on its card', 'd', 'shop', undefined],
  ['on a read-only card', 'a', 'locked', undefined],
  ['on a read-only row', 'a', 'locked', { id: 'x', depth: 0.5 }],
  ['on a card that has gone', 'a', 'gone', undefined],
])('a drop %s does nothing', (_, dragged, card, row) => {
  expect(moveByDrop(lists, [...dragged], { card, row })).toBeUndefined();
});

test.each([
  ['up', 'c', -1, 'shop', 'b'],
  ['down', 'a', 1, 'shop', 'c'],
  ['down to the end', 'c', 1, 'shop', undefined],
  ['down past a read-only card', 'd', 1, 'blog', 'e'],
  ['up past a read-only card', 'e', -1, 'shop', undefined],
  ['down into an empty card', 'ef', 1, 'empty', undefined],
  ['up gathers above the first row', 'bd', -1, 'shop', 'a'],
  ['down gathers below the last row', 'ae', 1, 'blog', undefined],
  ['up at the very top closes the gaps', 'ac', -1, 'shop', 'b'],
] as const)('a step %s', (_, moving, step, to, before) => {
  const terminals = [...moving];
  expect(moveByStep(lists, terminals, step)).toEqual({ terminals, to, before });
});

test.each([
  ['up from the very top', 'ab', -1],
  ['down from the very bottom', 'f', 1],
  ['of a read-only row', 'x', 1],
  ['of a row that has gone', 'z', 1],
] as const)('a step %s does nothing', (_, moving, step) => {
  expect(moveByStep(lists.slice(0, 3), [...moving], step)).toBeUndefined();
});

test.each([
  ['bc', 'shop', 'd', true],
  ['cd', 'shop', undefined, true],
  ['ac', 'shop', 'd', false],
  ['cb', 'shop', 'd', false],
  ['d', 'shop', 'gone', false],
  ['d', 'empty', undefined, false],
])('%s in %s before %s is in place: %s', (moving, to, before, expected) => {
  expect(isInPlace(lists, { terminals: [...moving], to, before })).toBe(expected);
});
