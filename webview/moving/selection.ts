export interface Selection {
  readonly ids: readonly string[];
  /** The row that a range starts from. */
  readonly anchor?: string;
}

export const NO_SELECTION: Selection = { ids: [] };

export function toggle({ ids }: Selection, id: string): Selection {
  return { ids: ids.includes(id) ? ids.filter((other) => other !== id) : [...ids, id], anchor: id };
}

/** Selects from the anchor to `id`. In this file, `rows` is every selectable row, from top to bottom. */
export function extendTo(selection: Selection, rows: readonly string[], id: string): Selection {
  const anchor = rows.find((row) => row === selection.anchor) ?? id;
  const ends = [rows.indexOf(anchor), rows.indexOf(id)];
  return { ids: rows.slice(Math.min(...ends), Math.max(...ends) + 1), anchor };
}

/** Moves the focused end of the range by one row. Starts a range if the focused row is not selected. */
export function extendBy(
  selection: Selection,
  rows: readonly string[],
  focused: string,
  step: -1 | 1,
): { readonly selection: Selection; readonly focus: string } {
  const focus = rows[rows.indexOf(focused) + step] ?? focused;
  const start = selection.ids.includes(focused) ? selection : { ids: [], anchor: focused };
  return { selection: extendTo(start, rows, focus), focus };
}

/** Returns the rows that move with `id`: the whole selection if `id` is in it, else `id` alone. */
export function carriedWith({ ids }: Selection, rows: readonly string[], id: string): string[] {
  return ids.includes(id) ? rows.filter((row) => ids.includes(row)) : [id];
}
