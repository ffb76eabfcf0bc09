import { isDeepStrictEqual } from 'node:util';
import * as z from 'zod';
import type { CostSoFar, Reply } from '../../agents';
import { joined, rowsOf, StoredRows, textOfRows, withoutRepeats } from './rows';

// What the ledger holds of one conversation or subagent. It has no word that was said, not even a title.

const Replies = z.looseObject({
  model: z.string().optional(),
  askedBy: z.string().optional(),
  rows: StoredRows,
});
export type Replies = z.infer<typeof Replies>;

const Cost: z.ZodType<CostSoFar> = z.looseObject({
  since: z.number(),
  at: z.number(),
  parts: z
    .array(z.looseObject({ model: z.string().optional(), usd: z.number(), tokens: z.number() }))
    .readonly(),
});

export const LedgerEntry = z.looseObject({
  agent: z.string(),
  id: z.string(),
  /** Of a subagent. */
  parentId: z.string().optional(),
  cwd: z.string().optional(),
  /** When its file was made. */
  bornAt: z.number(),
  /** How far each of its files has been read. */
  files: z.record(
    z.string(),
    z.looseObject({ stamp: z.string(), bookmark: z.record(z.string(), z.unknown()) }),
  ),
  replies: z.array(Replies),
  costs: z.array(Cost),
});
export type LedgerEntry = z.infer<typeof LedgerEntry>;

export function keyOf({ agent, id }: Pick<LedgerEntry, 'agent' | 'id'>): string {
  return `${agent} ${id}`;
}

export function asStored(entry: LedgerEntry): object {
  return { ...entry, replies: entry.replies.map((group) => ({ ...group, rows: textOfRows(group.rows) })) };
}

export function inGroups(replies: readonly Reply[], fallbackAt: number): Replies[] {
  const groups: Reply[][] = [];
  for (const reply of replies) {
    const group = groups.find(([first]) => first && areAlike(first, reply));
    if (group) group.push(reply);
    else groups.push([reply]);
  }
  return groups.map((group) => ({
    model: group[0]?.model,
    askedBy: group[0]?.askedBy,
    rows: rowsOf(group, fallbackAt),
  }));
}

type Kind = Partial<Pick<Reply, 'model' | 'askedBy'>>;

function areAlike(a: Kind, b: Kind): boolean {
  return a.model === b.model && a.askedBy === b.askedBy;
}

/** All that either knows. So a reply is not lost when a transcript is cut, nor doubled when it is read again. */
export function merged(known: LedgerEntry, news: LedgerEntry): LedgerEntry {
  const replies = [...known.replies];
  for (const group of news.replies) {
    const at = replies.findIndex((each) => areAlike(each, group));
    const before = replies[at];
    const [rows] = before ? withoutRepeats([joined(before.rows, group.rows)]) : [];
    if (rows) replies[at] = { ...before, rows: rows.slice() };
    else replies.push(group);
  }
  const costs = [...known.costs];
  for (const cost of news.costs)
    if (!costs.some((each) => each.at === cost.at && isDeepStrictEqual(each, cost))) costs.push(cost);
  return {
    ...known,
    ...news,
    parentId: known.parentId ?? news.parentId,
    cwd: news.cwd ?? known.cwd,
    bornAt: Math.min(known.bornAt, news.bornAt),
    files: { ...known.files, ...news.files },
    replies,
    costs,
  };
}
