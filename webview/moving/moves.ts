/** The fields of a workspace card that a move depends on. */
export interface List {
  readonly id: string;
  readonly readOnly: boolean;
  readonly terminals: readonly { readonly id: string }[];
}

export interface Move {
  /** The ids of the moved rows, from top to bottom. */
  readonly terminals: string[];
  readonly to: string;
  /** The row to insert before. If undefined, the rows go to the end of the list. */
  readonly before?: string;
}

export interface Pointer {
  readonly card: string;
  /** `depth` is 0 at the row's top edge and 1 at its bottom edge. */
  readonly row?: { readonly id: string; readonly depth: number };
}

/** A drop this far down the last row appends to the list, since there is little room below that row. */
const END_OF_LIST_DEPTH = 2 / 3;

const idsOf = ({ terminals }: List): string[] => terminals.map(({ id }) => id);

export function movableRows(lists: readonly List[], isExpanded: (id: string) => boolean): string[] {
  return lists.filter(({ id, readOnly }) => !readOnly && isExpanded(id)).flatMap(idsOf);
}

/** Whether the rows are already where the move would put them: it is a no-op, or has been applied. */
export function isInPlace(lists: readonly List[], { terminals, to, before }: Move): boolean {
  const ids = lists.filter(({ id }) => id === to).flatMap(idsOf);
  const end = before === undefined ? ids.length : ids.indexOf(before);
  return terminals.every((id, index) => ids[end - terminals.length + index] === id);
}

export function moveByDrop(
  lists: readonly List[],
  terminals: string[],
  { card, row }: Pointer,
): Move | undefined {
  const list = lists.find(({ id }) => id === card);
  if (!list || list.readOnly) return undefined;
  const ids = idsOf(list);
  const atEnd = !row || (row.id === ids.at(-1) && row.depth > END_OF_LIST_DEPTH);
  return moveTo(lists, terminals, list, atEnd ? ids.length : ids.indexOf(row.id));
}

/** Moves the rows one place up or down. At the edge of a card they move into the next card. */
export function moveByStep(lists: readonly List[], terminals: string[], step: -1 | 1): Move | undefined {
  const leader = terminals.at(step < 0 ? 0 : -1);
  const writable = lists.filter(({ readOnly }) => !readOnly);
  const list = writable.find((candidate) => candidate.terminals.some(({ id }) => id === leader));
  if (!list) return undefined;

  const passed = list.terminals.findIndex(({ id }) => id === leader) + step;
  if (list.terminals[passed]) return moveTo(lists, terminals, list, step < 0 ? passed : passed + 1);
  const next = writable[writable.indexOf(list) + step];
  if (next) return moveTo(lists, terminals, next, step < 0 ? next.terminals.length : 0);
  // The leading row can go no further, but the other selected rows can still move next to it.
  return moveTo(lists, terminals, list, step < 0 ? 0 : list.terminals.length);
}

function moveTo(lists: readonly List[], terminals: string[], list: List, index: number): Move | undefined {
  const before = idsOf(list).find((id, at) => at >= index && !terminals.includes(id));
  const move = { terminals, to: list.id, before };
  return isInPlace(lists, move) ? undefined : move;
}
