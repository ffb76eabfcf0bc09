import type { CostSoFar } from '../../agents';
import { groupedBy, sumOf } from '../../system/iterables';
import type { LedgerEntry } from './entry';
import type { Counted } from './once';
import { AT, ROW_LENGTH, sumAt } from './rows';

// Now and then an agent records a running total for a conversation. What that has grown by is shared out over the
// replies since the time before, by their tokens, so that it can be added up by day as well.

interface Period {
  readonly from: number;
  readonly until: number;
}

export interface Rate extends Period {
  readonly usdPerToken: number;
  /** The total is of fewer tokens than the replies have, as when a run crashed and left none. */
  readonly lacksCost: boolean;
}

export interface Costs {
  readonly rates: ReadonlyMap<Counted, readonly Rate[]>;
  /** Of a model with no reply in the transcript, such as the one that names conversations. */
  readonly apart: readonly { entry: LedgerEntry; model?: string; at: number; usd: number }[];
}

type Total = CostSoFar & { readonly entry: LedgerEntry };

export function shareOutCosts(
  entries: readonly LedgerEntry[],
  counted: readonly Counted[],
  topOf: (entry: LedgerEntry) => LedgerEntry,
): Costs {
  const families = groupedBy(counted, ({ entry }) => topOf(entry));
  const totals = entries
    .flatMap((entry) => entry.costs.map((cost) => ({ ...cost, entry })))
    .sort(earliestFirst);
  const bySince = groupedBy(totals, ({ since }) => since);
  const [rates, apart] = [new Map<Counted, Rate[]>(), [] as Costs['apart'][number][]];

  for (const [entry, own] of groupedBy(totals, (total) => total.entry)) {
    const family = families.get(entry) ?? [];
    const ownTimes = timesIn(family.filter((group) => group.entry === entry));
    const last = new Map<number, Total>();
    let [from, next] = [0, 0];
    for (const total of own) {
      const { since, at } = total;
      // Its subagents may have answered after its own last reply.
      while ((ownTimes[next] ?? Infinity) <= at) next++;
      const period = { from: Math.max(from, Math.min(since, at)), until: ownTimes[next] ?? Infinity };
      const before = last.get(since) ?? inheritedBy(entry, ownTimes[0], since > 0 ? bySince.get(since) : []);
      for (const { model, usd, tokens } of growthOf(before, total)) {
        const groups = family.filter((group) => model === undefined || group.model === model);
        const sum = tokensIn(groups, period);
        if (sum === 0) apart.push({ entry, model, at, usd });
        const rate = { ...period, usdPerToken: usd / sum, lacksCost: tokens > 0 && tokens < sum };
        for (const group of sum > 0 ? groups : []) rates.set(group, [...(rates.get(group) ?? []), rate]);
      }
      last.set(since, total);
      from = period.until;
    }
  }
  return { rates, apart };
}

/** A fork may go on from the total that its parent had at the last reply which it copied. */
function inheritedBy(
  entry: LedgerEntry,
  ownFrom = Infinity,
  alike: readonly Total[] = [],
): Total | undefined {
  const others = alike.filter((total) => total.entry !== entry);
  const forkedAt = others.length > 0 ? timesIn(entry.replies).findLast((at) => at < ownFrom) : undefined;
  return forkedAt === undefined ? undefined : others.findLast(({ at }) => at <= forkedAt);
}

function growthOf(before: CostSoFar | undefined, { parts }: CostSoFar): CostSoFar['parts'] {
  return parts.flatMap(({ model, usd, tokens }) => {
    const earlier = before?.parts.find((part) => part.model === model) ?? { usd: 0, tokens: 0 };
    return usd > earlier.usd ? { model, usd: usd - earlier.usd, tokens: tokens - earlier.tokens } : [];
  });
}

function earliestFirst(a: CostSoFar, b: CostSoFar): number {
  return a.at - b.at || sumOf(a.parts, 'usd') - sumOf(b.parts, 'usd');
}

function timesIn(groups: readonly Pick<Counted, 'rows'>[]): Float64Array {
  const times: number[] = [];
  for (const { rows } of groups)
    for (let row = 0; row < rows.length; row += ROW_LENGTH) times.push(rows[row + AT] ?? 0);
  return new Float64Array(times).sort();
}

function tokensIn(groups: readonly Counted[], period: Period): number {
  let sum = 0;
  for (const { rows } of groups)
    for (let row = 0; row < rows.length; row += ROW_LENGTH)
      if (holds(period, rows[row + AT] ?? 0)) sum += sumAt(rows, row);
  return sum;
}

export function holds({ from, until }: Period, at: number): boolean {
  return from <= at && at < until;
}
