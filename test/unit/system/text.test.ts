import fc from 'fast-check';
import { expect, test } from 'vitest';
import { endOfReply } from '../../../extension/agents/words';
import { snippetOf } from '../../../extension/history/search/snippet';
import { endOf, shortened } from '../../../extension/system/text';
import { fold, oneLine } from '../../../shared/fold';
import { matchesIn, needleOf } from '../../../shared/matches';

const FAMILY = '👨‍👩‍👧';

test.for<[string, number, string, string]>([
  ['short', 5, 'short', 'short'],
  ['rewrite the checkout page', 17, 'rewrite the…', '…checkout page'],
  ['rewrite the checkout page', 12, 'rewrite the…', '…page'],
  ['src/components/cart/total.ts', 18, 'src/components/…', '…/cart/total.ts'],
  ['x'.repeat(100), 6, 'xxxxx…', '…xxxxx'],
  ['我们需要修复购物车的问题', 6, '我们需要…', '…车的问题'],
  ['😀'.repeat(10), 6, '😀😀…', '…😀😀'],
  [FAMILY.repeat(3), 12, `${FAMILY}…`, `…${FAMILY}`],
  ['e\u0301'.repeat(40), 6, 'e\u0301e\u0301…', '…e\u0301e\u0301'],
])('%j in %i is %j or %j', ([text, length, start, end]) => {
  expect([shortened(text, length), endOf(text, length)]).toEqual([start, end]);
});

test('a cut text fits, has whole characters, and is not cut again', () => {
  fc.assert(
    fc.property(
      fc.string({ unit: 'binary', maxLength: 300 }),
      fc.integer({ min: 1, max: 120 }),
      (text, length) => {
        for (const cut of [shortened, endOf]) {
          const result = cut(text, length);
          expect(result.length).toBeLessThanOrEqual(length);
          expect(result).not.toMatch(/\p{Cs}/u);
          expect(cut(result, length)).toBe(result);
        }
      },
    ),
    { seed: 1, numRuns: 300 },
  );
});

test("a snippet and a reply's end have whole words", () => {
  const words = 'internationalisation '.repeat(30);
  const { before, after } = snippetOf(`${words}cart ${words}`, 'CART')!;
  expect(before).toBe('…internationalisation ');
  expect(after).toMatch(/^( internationalisation)+…$/);
  expect(endOfReply(`${words}now?`)).toMatch(/^…(internationalisation )+now\?$/);
});

const found = (text: string, words: string, isMarkdown = false) =>
  [...matchesIn(text, needleOf(words), isMarkdown)].flat().map(({ start, end }) => text.slice(start, end));

test.for<[string, string, string[]]>([
  ['Cart, CART, cart', 'cart', ['Cart', 'CART', 'cart']],
  ['Straße STRASSE', 'strasse', ['Straße', 'STRASSE']],
  ['cafe\u0301 café cafe', 'CAFÉ', ['cafe\u0301', 'café', 'cafe']],
  ['İstanbul', 'istanbul', ['İstanbul']],
  ['a \n\t b', 'A  B', ['a \n\t b']],
  ['aaaaa', 'aa', ['aa', 'aa']],
  ['😀 a.c abc', 'a.c', ['a.c']],
  ['anything', ' ', []],
])('%j holds %j as %j', ([text, words, matches]) => {
  expect(found(text, words)).toEqual(matches);
});

test('Markdown is found as it is written and as it is shown', () => {
  expect(found('call `total` **first**', 'call total first', true)).toEqual(['call `total` **first']);
  expect(found('call total first', 'call `total`', true)).toEqual(['call total']);
  expect(found('2 * 3', '*', true)).toEqual(['*']);
  expect(found('call `total`', 'call total')).toEqual([]);
});

test('no match is lost or doubled where a long text is taken in steps', () => {
  expect(found('a needle, '.repeat(9000) + 'x', 'needle, a n')).toHaveLength(4500);
  expect(found('needle,'.repeat(9000), 'NEEDLE')).toHaveLength(9000);
});

test('what the search of History finds, the viewer finds', () => {
  const letters = fc.constantFrom(...'aAßẞsSİıiéΣσς한 \n', 'e\u0301', '\u1112\u1161\u11ab', '😀');
  const text = (maxLength: number) =>
    fc.array(letters, { minLength: 1, maxLength }).map((all) => all.join(''));
  fc.assert(
    fc.property(text(30), text(2), (said, words) => {
      fc.pre(needleOf(words) !== '');
      expect(found(said, words).length > 0).toBe(fold(oneLine(said)).includes(needleOf(words)));
    }),
    { seed: 1, numRuns: 1000 },
  );
});
