/** By a row's id, in the order of the list. */
export type RowKeys = ReadonlyMap<string, number>;

const FAR = 20;

/**
 * To raise one row, React moves every row that it passes, and with hosts that can be hundreds. So a row that rises
 * far gets a new key, and is made anew at its place. The row that has the keyboard keeps its own.
 */
export function nextKeys(before: RowKeys, listed: readonly string[], focused: string | undefined): RowKeys {
  const ids = [...new Set(listed)];
  const places = new Map([...before.keys()].map((id, place) => [id, place]));
  if (ids.length === places.size && ids.every((id, place) => places.get(id) === place)) return before;
  return new Map(
    ids.map((id, place) => {
      const hasRisenFar = (places.get(id) ?? 0) - place > FAR && id !== focused;
      return [id, (before.get(id) ?? 0) + Number(hasRisenFar)];
    }),
  );
}
