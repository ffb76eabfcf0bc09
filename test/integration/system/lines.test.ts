import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { linesIn, type Range, readBlocks } from '../../../extension/system/lines';
import { BLOCK_BYTES } from '../../../extension/system/lines/blocks';
import { scratchFolder } from '../../support/builders';

async function linesOf(file: string, range: Range): Promise<number[][]> {
  const lines = [];
  for await (const block of readBlocks(file, range)) {
    const found = [...linesIn(block)].map(({ offset, bytes }) => [offset, bytes.length, bytes[0]]);
    lines.push(...(range.backwards ? found.reverse() : found));
  }
  return lines;
}

test('from any byte, in either direction, every line comes once and whole', async () => {
  const file = join(scratchFolder(), 'log');
  const nearBlocks = fc.tuple(fc.integer({ min: 1, max: 2 }), fc.integer({ min: -2, max: 2 }));
  const length = fc.oneof(
    fc.integer({ min: 1, max: 40_000 }),
    nearBlocks.map(([blocks, more]) => blocks * BLOCK_BYTES + more),
  );
  const property = fc.asyncProperty(
    fc.array(length, { minLength: 1 }),
    fc.boolean(),
    fc.nat(),
    async (lengths, torn, place) => {
      const texts = lengths.map((size, index) => {
        const letter = String.fromCharCode(97 + index);
        return letter.repeat(size - 1) + (torn && index === lengths.length - 1 ? letter : '\n');
      });
      writeFileSync(file, texts.join(''));
      let size = 0;
      const lines = texts.map((text) => [
        (size += text.length) - text.length,
        text.length,
        text.charCodeAt(0),
      ]);
      const from = place % size;
      const holder = lines.findLastIndex(([offset]) => offset <= from);

      expect(await linesOf(file, {})).toEqual(lines);
      expect(await linesOf(file, { backwards: true })).toEqual(lines.toReversed());
      expect(await linesOf(file, { from })).toEqual(lines.slice(holder));
      expect(await linesOf(file, { from, backwards: true })).toEqual(lines.slice(0, holder + 1).reverse());
    },
  );
  await fc.assert(property, { seed: 4, numRuns: 150 });
});
