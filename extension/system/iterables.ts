export async function first<Item>(items: AsyncIterable<Item>): Promise<Item | undefined> {
  for await (const item of items) return item;
  return undefined;
}

export function sumOf<Key extends string>(all: readonly Readonly<Record<Key, number>>[], key: Key): number {
  return all.reduce((sum, each) => sum + each[key], 0);
}

/** Sets the key as the latest, and drops the oldest past `most`. */
export function keepLatest<Value>(all: Map<string, Value>, key: string, value: Value, most: number): Value {
  all.delete(key);
  all.set(key, value);
  const [oldest = key] = all.keys();
  if (all.size > most) all.delete(oldest);
  return value;
}

/** `Map.groupBy` needs Node 21. */
export function groupedBy<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return groups;
}

/** Of those with one key, the first. */
export function uniqueBy<Item>(items: readonly Item[], keyOf: (item: Item) => unknown): Item[] {
  const seen = new Set<unknown>();
  return items.filter((each) => seen.size < seen.add(keyOf(each)).size);
}
