const POSITIONS_PER_MS = 1000;
const ROLE_ORDER = ['system', 'user', 'assistant', 'tool'];

/** What decides a message's place. */
export interface Outline {
  readonly id: string | number;
  readonly role?: string;
  readonly timestamp?: number;
  readonly created_at?: number;
  readonly calls: number;
}

export interface MessageOrder {
  readonly at: number | undefined;
  readonly position: number;
}

/**
 * Bob deletes and reinserts a task's rows, in any order, when it finishes or reopens. So positions
 * come from a message's own time, role and id. Only those without a time keep the order given.
 */
export function inOrder<Item extends Outline>(items: readonly Item[]): (Item & MessageOrder)[] {
  let free = 0;
  return items.toSorted(compare).map((item) => {
    const at = timeOf(item);
    const position = Math.max(free, (at ?? 0) * POSITIONS_PER_MS);
    free = position + 1 + item.calls;
    return { ...item, at, position };
  });
}

function timeOf({ timestamp, created_at }: Outline): number | undefined {
  return timestamp ?? created_at;
}

function compare(first: Outline, second: Outline): number {
  const apart = (timeOf(first) ?? 0) - (timeOf(second) ?? 0);
  if (apart !== 0) return apart;
  if (!first.timestamp || !second.timestamp) return Number(!first.timestamp) - Number(!second.timestamp);
  const rank = ({ role = '' }: Outline): number => ROLE_ORDER.indexOf(role);
  return (
    rank(first) - rank(second) || String(first.id).localeCompare(String(second.id), 'en', { numeric: true })
  );
}
