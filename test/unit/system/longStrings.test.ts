import fc from 'fast-check';
import { expect, test } from 'vitest';
import { inAscii } from '../../../extension/system/json';
import { jsonIn } from '../../../extension/system/lines';
import { LONG_BYTES, outlineOf } from '../../../extension/system/lines/longStrings';

const pieces = fc.string({ unit: fc.constantFrom(...'a"\\/u\n\t\b\0é数😀'), minLength: 1, maxLength: 12 });

test('a line with long strings reads as JSON.parse has it, however they are escaped', () => {
  const property = fc.property(pieces, pieces, fc.boolean(), (short, piece, isAscii) => {
    const long = short + 'x'.repeat(LONG_BYTES) + piece;
    const record = { short, list: [long, { again: piece + long }], last: piece };
    const line = Buffer.from(isAscii ? inAscii(JSON.stringify(record)) : JSON.stringify(record));
    const before = Buffer.from(line);
    expect(jsonIn({ offset: 0, bytes: line })).toEqual(record);
    expect(line.equals(before)).toBe(true);
    const outline = outlineOf(line, true);
    expect(outline.bytes.length).toBeLessThan(1000);
    expect(jsonIn({ offset: 0, ...outline })).toEqual(record);
  });
  fc.assert(property, { seed: 18, numRuns: 60 });
});

test('one that is torn inside a long string is no record', () => {
  expect(jsonIn({ offset: 0, bytes: Buffer.from(`{"text":"${'x'.repeat(LONG_BYTES)}`) })).toBeUndefined();
});
