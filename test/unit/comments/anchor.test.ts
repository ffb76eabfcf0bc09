import fc from 'fast-check';
import { expect, it } from 'vitest';
import { anchorAt, findAnchor, linesOf } from '../../../extension/changes/comments/anchor';

const words = (text: string) => text.split(' ');

it.each([
  ['nothing has changed', 'a b c d', 2, 3, 'a b c d', [2, 3, false]],
  ['lines came above', 'a b c d', 2, 3, 'x y a b c d', [4, 5, false]],
  ['it moved, and stands nowhere else', 'a b c d', 2, 2, 'c d x b y', [4, 4, false]],
  ['it was indented', 'a b c', 2, 2, 'x \ta \tb \tc', [3, 3, false]],
  ['a twin has taken its number', 'a } b }', 2, 2, 'x } a } b }', [4, 4, false]],
  ['it was deleted, and a twin is left', 'a b } c d e f g }', 3, 3, 'a b c d e f g }', [3, 3, true]],
  ['it was copied, and one has its neighbours', 'a b c', 2, 2, 'x b y a b c', [5, 5, false]],
  ['it was rewritten, and moved down', 'a b c', 2, 2, 'x y a B c', [4, 4, true]],
  ['it was rewritten with the lines above', 'a b c d', 2, 2, 'x y z B c d', [4, 4, true]],
  ['a line came inside it', 'a b c d', 2, 3, 'a b x c d', [2, 3, true]],
  ['the text is now shorter', 'a b c d', 4, 4, 'x y', [2, 2, true]],
])('finds lines again when %s', (_, before, first, last, after, expected) => {
  const found = findAnchor(anchorAt(words(before), { first, last }), words(after));
  expect([found.first, found.last, found.isChanged]).toEqual(expected);
});

it('keeps only the ends of a long range, and follows each', () => {
  const lines = Array.from({ length: 500 }, (_, index) => `line ${index + 1}`);
  const anchor = anchorAt(lines, { first: 10, last: 400 });
  expect([anchor.head.length, anchor.tail]).toEqual([12, lines.slice(396, 400)]);
  const edited = ['new', ...lines.toSpliced(200, 0, 'new', 'new')];
  expect(findAnchor(anchor, edited)).toEqual({ first: 11, last: 403, isChanged: false });
  expect(findAnchor(anchor, lines.toSpliced(399, 1)).isChanged).toBe(true);
});

it('counts lines as the editor does, and cuts a very long one', () => {
  expect(linesOf(`a \r\nb\rc\n${'x'.repeat(5000)}`)).toEqual(['a', 'b', 'c', 'x'.repeat(300)]);
});

it('finds any range of an unchanged text where it is, and calls unchanged only what it quotes', () => {
  const text = fc.array(fc.constantFrom('', '}', 'a', 'b'), { minLength: 1, maxLength: 40, size: 'max' });
  fc.assert(
    fc.property(text, text, fc.nat(), fc.nat(), (lines, other, from, more) => {
      const first = (from % lines.length) + 1;
      const last = first + (more % (lines.length - first + 1));
      const anchor = anchorAt(lines, { first, last });
      expect(findAnchor(anchor, lines)).toEqual({ first, last, isChanged: false });
      const found = findAnchor(anchor, other);
      expect(found.last).toBeLessThanOrEqual(other.length);
      if (!found.isChanged)
        expect(other.slice(found.first - 1).slice(0, anchor.head.length)).toEqual(anchor.head);
    }),
    { seed: 1, numRuns: 2000 },
  );
});
