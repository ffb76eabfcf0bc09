import { isDeepStrictEqual } from 'node:util';

type Fields = Readonly<Record<string, unknown>>;

const isFields = (value: unknown): value is Fields =>
  typeof value === 'object' && value !== null && !Array.isArray(value);
const hasIds = (value: unknown): value is readonly Fields[] =>
  Array.isArray(value) && value.every((item) => isFields(item) && typeof item.id === 'string');

/**
 * A three-way merge of a stored file: field by field, and the items of a list by their ids. A value below an
 * item's own fields, such as its session or its flags, is taken whole. Where both sides have changed one, `first` wins.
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
    (id) => mergeItem(before.get(id), a.get(id), b.get(id)) ?? [],
  );
}

function mergeItem(
  base: Fields | undefined,
  first: Fields | undefined,
  second: Fields | undefined,
): Fields | undefined {
  if (!base) return first ?? second;
  if (first && second) {
    // Half of one agent's launch with half of another's would be neither.
    const isAlike = first.kind === second.kind && first.agent === second.agent;
    return isAlike
      ? mergeJson(base, first, second)
      : [first, second].find(({ kind, agent }) => kind !== base.kind || agent !== base.agent);
  }
  // A change wins over a removal. Fields that were only added, as this release does to every terminal, do not.
  const left = first ?? second;
  return Object.keys(base).every((key) => isDeepStrictEqual(base[key], left?.[key])) ? undefined : left;
}

function choose<Value>(base: Value, first: Value, second: Value): Value {
  if (isDeepStrictEqual(first, base)) return second;
  return isDeepStrictEqual(second, base) ? first : (first ?? second);
}
