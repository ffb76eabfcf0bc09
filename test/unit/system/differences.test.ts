import fc from 'fast-check';
import { expect, test } from 'vitest';
import { differences } from '../../../extension/system/differences';

const lines = fc.array(fc.nat(400).map(String), { maxLength: 400, size: 'max' });

test('the differences turn one text into the other, however little they share', () => {
  const check = (before: string[], after: string[]) => {
    const text = [...before];
    for (const { oldAt, newAt, removed, added } of differences(before, after).reverse())
      text.splice(oldAt, removed, ...after.slice(newAt, newAt + added));
    expect(text).toEqual(after);
  };
  fc.assert(fc.property(lines, lines, check), { seed: 19, numRuns: 100 });
});

test('thousands of scattered changes are each found', () => {
  const before = Array.from({ length: 9000 }, (_, index) => (index % 3 === 2 ? '}' : `line ${index}`));
  const found = differences(
    before,
    before.map((line, index) => (index % 3 ? line : `new ${index}`)),
  );
  expect([found.length, found.every(({ removed, added }) => removed === 1 && added === 1)]).toEqual([
    3000,
    true,
  ]);
});
