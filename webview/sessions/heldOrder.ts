/** The rows in the order of `held`. Those that it does not name come last, by id, so that they stay put too. */
export function inHeldOrder<Row extends { readonly id: string }>(
  rows: readonly Row[],
  held: readonly string[] | undefined,
): readonly Row[] {
  if (!held) return rows;
  const places = new Map(held.map((id, place) => [id, place]));
  const placeOf = ({ id }: Row): number => places.get(id) ?? held.length;
  return rows.toSorted((a, b) => placeOf(a) - placeOf(b) || a.id.localeCompare(b.id));
}
