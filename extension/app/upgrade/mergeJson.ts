import { isDeepStrictEqual } from 'node:util';

type Fields = Readonly<Record<string, unknown>>;

const isFields = (value: unknown): value is Fields =>
  typeof value === 'object' && value !== null && !Array.isArray(value);
const hasIds = (value: unknown): value is readonly Fields[] =>
  Array.isArray(value) && value.every((item) => isFields(item) && typeof item.id === 'string');

/**
 * A three-way merge of a stored file. Top-level fields merge one by one, and so do the items of a list by their
 * ids. An item is taken whole, since half of one terminal's launch with half of another's would be neither.
 * Where both sides have changed a thing, `first` wins, and a change wins over a removal.
 */
export function mergeJson(base: Fields, first: Fields, second: Fields): Fields {
  const keys = new Set([...Object.keys(first), ...Object.keys(second)]);
  return Object.fromEntries([...keys].map((key) => [key, mergeField(base[key], first[key], second[key])]));
}

function mergeField(base: unknown, first: unknown, second: unknown): unknown {
  if (!hasIds(first) || !hasIds(second)) return choose(base, first, second);
  const byId = (list: unknown): Map<unknown, Fields> =>
    new Map(hasIds(list) ? list.map((item) => [item.id, item]) : []);
  const [before, a, b] = [byId(base), byId(first), byId(second)];
  return [...new Set([...a.keys(), ...b.keys()])].flatMap(
    (id) => choose(before.get(id), a.get(id), b.get(id)) ?? [],
  );
}

function choose<Value>(base: Value, first: Value, second: Value): Value {
  if (isDeepStrictEqual(first, base)) return second;
  return isDeepStrictEqual(second, base) ? first : (first ?? second);
}
