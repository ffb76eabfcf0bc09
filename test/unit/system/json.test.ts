import { expect, test } from 'vitest';
import * as z from 'zod';
import { messageOf } from '../../../extension/system/errors';
import { formatJson, parseJson, parseValue, tryParseJson } from '../../../extension/system/json';

const schema = z.object({ tabs: z.array(z.object({ name: z.string() })) });

test('what is formatted parses back', () => {
  const value = { tabs: [{ name: 'Việt "🙂"' }] };
  expect(parseJson(schema, formatJson(value))).toEqual({ ok: true, value });
  expect(tryParseJson(schema, formatJson(value))).toEqual(value);
});

test('formatting indents, and ends the last line', () => {
  expect(formatJson({ a: 1 })).toBe('{\n  "a": 1\n}\n');
});

test.each([
  ['{"tabs":[{"name":"a"},{"name":1},{}]}', /^tabs\[1\]\.name: Expected some text$/],
  ['null', /^Expected an object with named fields$/],
  ['{\n"tabs": [],\n}', /^The JSON has a mistake in line 3$/],
  ['{"key": sk-secret}', /^The JSON is cut short or has a mistake$/],
  ['{"tabs":[', /JSON/],
  ['', /JSON/],
])('%j is refused with a reason', (text, reason) => {
  expect(parseJson(schema, text)).toEqual({ ok: false, reason: expect.stringMatching(reason) });
  expect(tryParseJson(schema, text)).toBeUndefined();
});

test.each([
  [z.string().max(3), 'four', 'Expected at most 3 characters'],
  [z.string().min(1), '', 'This must not be empty'],
  [z.array(z.int()).max(1), [1, 2], 'Expected at most 1 items'],
  [z.int(), 1.5, 'Expected a whole number'],
  [z.int().positive(), 0, 'Expected more than 0'],
  [z.int().max(10), 11, 'Expected 10 or less'],
  [z.enum(['editor', 'panel']), 'side', 'Expected one of: editor, panel'],
  [z.strictObject({}), { cdw: 1 }, 'Unknown field: cdw'],
  [z.object({ id: z.string() }), {}, 'id: Expected some text'],
  [z.discriminatedUnion('kind', [z.object({ kind: z.literal('a') })]), {}, 'kind: Expected one of: a'],
  [z.union([z.string(), z.int()]), null, 'Expected another kind of value'],
  [z.string().regex(/^a$/), 'b', 'This is not written as expected'],
])('a refusal is in our words, whether it is returned or thrown: %#', (strict, input, reason) => {
  expect(parseValue(strict, input)).toEqual({ ok: false, reason });
  expect(messageOf(strict.safeParse(input).error)).toBe(reason);
});

test("a schema's own words come first", () => {
  expect(parseValue(z.string().min(1, 'Type a name'), '')).toEqual({ ok: false, reason: 'Type a name' });
});
