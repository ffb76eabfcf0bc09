import fc from 'fast-check';
import { expect, test } from 'vitest';
import { foldBytes, MOST_GROWTH } from '../../../extension/history/index/foldBytes';
import { bitsOf, mayHold, SignatureMaker } from '../../../extension/history/index/signatures';
import { isPathOf } from '../../../extension/history/search/editedFile';
import { snippetOf } from '../../../extension/history/search/snippet';
import { wordsIn } from '../../../extension/history/search/words';
import { fold, oneLine } from '../../../shared/fold';

const LETTERS = [
  ...'aAiIİıßẞσςΣᾳéđ≠=한がか😀"“ \n\t\u00a0\u0085\u0301\u0323\u0338\u0345\u1112\u1161\u3099\u0e48\u0e38\ufe0f数据库',
];
const texts = fc.oneof(
  fc.string({ unit: fc.constantFrom(...LETTERS), maxLength: 20 }),
  fc.string({ unit: 'binary', maxLength: 20 }),
);

function folded(text: string): Buffer {
  const bytes = Buffer.from(text);
  const target = Buffer.alloc(MOST_GROWTH * bytes.length);
  return target.subarray(0, foldBytes(text, bytes, target, 0));
}

test('bytes fold as text does', () => {
  fc.assert(
    fc.property(texts, (text) => folded(text).toString() === oneLine(fold(text))),
    { seed: 18, numRuns: 3000 },
  );
});

test('no letter outgrows the room that it is given', () => {
  const growthOf = (letter: string) => Buffer.byteLength(fold(letter)) / Buffer.byteLength(letter);
  let most = 0;
  for (let code = 0; code < 0x30000; code++) most = Math.max(most, growthOf(String.fromCodePoint(code)));
  expect(most).toBe(MOST_GROWTH);
});

test('whatever is found as one phrase in any letter case is found as words', () => {
  const asPhrase = (text: string) =>
    oneLine(text).normalize('NFD').toLowerCase().toUpperCase().replaceAll('I\u0307', 'I').normalize('NFC');
  const property = fc.property(texts, texts, texts, (before, typed, after) => {
    const said = before + typed.toUpperCase() + after;
    fc.pre(asPhrase(said).includes(asPhrase(typed).trim()));
    const maker = new SignatureMaker();
    maker.add(folded(said));
    const signature = maker.finish();
    for (const needle of wordsIn(typed).needles) {
      expect(folded(said).includes(needle), needle).toBe(true);
      expect(mayHold(signature, bitsOf(Buffer.from(needle))), needle).toBe(true);
    }
  });
  fc.assert(property, { seed: 18, numRuns: 3000 });
});

test('a signature rules out most words that are not there', () => {
  const words = Array.from({ length: 1000 }, (_, index) =>
    Buffer.from((index * 7919 + 36 ** 5).toString(36)),
  );
  const maker = new SignatureMaker();
  for (const word of words.slice(0, 500)) maker.add(word);
  const signature = maker.finish();
  const maybe = words.filter((word) => mayHold(signature, bitsOf(word)));
  expect(maybe.slice(0, 500)).toEqual(words.slice(0, 500));
  expect(maybe.length).toBeLessThan(550);
});

test.for([
  ['index  B-tree index', ['B-TREE', 'INDEX']],
  ['fix "the  cart" now', ['THE CART', 'FIX', 'NOW']],
  ['„the cart', ['THE CART']],
  ['注文テーブル', ['テーブル', '注文']],
  ['「注文テーブル」', ['注文テーブル']],
  ['" "', ['" "']],
  [' ', []],
])('%j asks for %j', ([typed, needles]) => {
  expect(wordsIn(typed).needles).toEqual(needles);
});

test('a snippet has the match in its own spelling, where folding changes lengths', () => {
  expect(snippetOf('Straße cafe\u0301 cart', 'ABSENT', 'CAFE')).toEqual({
    before: 'Straße ',
    match: 'cafe\u0301',
    after: ' cart',
  });
});

test.for([
  ['/shop/src/cart.ts', '/shop/src/cart.ts', 'linux', true],
  ['/shop/src/cart.ts', '/shop/src/Cart.ts', 'linux', false],
  ['/shop/src/cart.ts', '/shop/src/Cart.ts', 'darwin', true],
  ['/shop/src/cart.ts', '/shop/src/', 'linux', true],
  ['/shop/src2/cart.ts', '/shop/src', 'linux', false],
  ['/old/shop/cart.ts', '/shop/cart.ts', 'linux', false],
  ['/shop/cafe\u0301.ts', 'café.ts', 'darwin', true],
  ['C:\\Shop\\cart.ts', 'c:/shop/cart.ts', 'win32', true],
  ['C:\\Shop\\src\\cart.ts', 'src/cart.ts', 'win32', true],
] as const)('%j is a path of %j on %s: %s', ([edited, wanted, platform, is]) => {
  expect(isPathOf(edited, wanted, platform)).toBe(is);
});
