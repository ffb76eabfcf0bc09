import { keyOf, type LedgerEntry, type Replies } from './entry';
import { AT, ID, ROW_LENGTH, withoutRepeats } from './rows';

/** Replies, under the one entry that they count for. */
export interface Counted extends Pick<Replies, 'model' | 'askedBy' | 'rows'> {
  readonly entry: LedgerEntry;
}

/** Each reply once, though forks, subagents and other accounts hold copies of it. */
export function countOnce(entries: readonly LedgerEntry[]): Counted[] {
  const groups = originalsFirst(entries)
    .flatMap((entry) => entry.replies.map(({ model, askedBy, rows }) => ({ entry, model, askedBy, rows })))
    .sort((a, b) => Number(a.askedBy !== undefined) - Number(b.askedBy !== undefined));
  const lists = withoutRepeats(groups.map(({ rows }) => rows));
  return groups.map((group, at) => ({ ...group, rows: lists[at] ?? group.rows }));
}

/** Older versions mark no copy. Of two that begin alike, the original is the one with no others, else the older. */
function originalsFirst(entries: readonly LedgerEntry[]): LedgerEntry[] {
  return entries
    .filter(({ replies }) => replies.length > 0)
    .map((entry) => ({ entry, firstAt: Math.min(...entry.replies.map(({ rows }) => rows[AT] ?? 0)) }))
    .sort(
      ({ entry: a, firstAt }, { entry: b, firstAt: otherAt }) =>
        firstAt - otherAt ||
        Number(a.parentId !== undefined) - Number(b.parentId !== undefined) ||
        Number(endsWithin(b, a)) - Number(endsWithin(a, b)) ||
        a.bornAt - b.bornAt ||
        (keyOf(a) < keyOf(b) ? -1 : 1),
    )
    .map(({ entry }) => entry);
}

function endsWithin(entry: LedgerEntry, other: LedgerEntry): boolean {
  return entry.replies.every(({ rows }) => {
    const lastId = rows.at(ID - ROW_LENGTH) ?? 0;
    return other.replies.some((group) => group.rows.includes(lastId));
  });
}
