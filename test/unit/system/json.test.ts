import { expect, test } from 'vitest';
import * as z from 'zod';
import { formatJson, parseJson, recognise } from '../../../extension/system/json';

const schema = z.object({ tabs: z.array(z.object({ name: z.string() })) });

test('what is formatted parses back', () => {
  const value = { tabs: [{ name: 'Việt "🙂"' }] };
  expect(parseJson(schema, formatJson(value))).toEqual({ ok: true, value });
  expect(recognise(schema, formatJson(value))).toEqual(value);
});

test('formatting indents, and ends the last line', () => {
  expect(formatJson({ a: 1 })).toBe('{\n  "a": 1\n}\n');
});

test.each([
  ['{"tabs":[{"name":"a"},{"name":1},{}]}', /^tabs\[1\]\.name: .*expected string/],
  ['null', /^Invalid input: expected object/],
  ['{"tabs":[', /JSON/],
  ['', /JSON/],
])('%j is refused with a reason', (text, reason) => {
  expect(parseJson(schema, text)).toEqual({ ok: false, reason: expect.stringMatching(reason) });
  expect(recognise(schema, text)).toBeUndefined();
});
