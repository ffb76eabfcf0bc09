import type { CostSoFar } from '../../agents';
import { groupedBy, sumOf } from '../../system/iterables';
import type { LedgerEntry } from './entry';
import type { Counted } from './once';
import { AT, ROW_LENGTH, sumAt } from './rows';

// Now and then an agent records a running total for a conversation. What that has grown by is shared out over the
// replies since the time before, by their tokens, so that it can be added up by day as well.

export interface Rate {
  readonly usdPerToken: number;
  /** The total is of fewer tokens than the replies have, as when a run crashed and left none. */
  readonly lacksCost: boolean;
}

/** The replies that one total has added. In its maps, no model stands for all. */
export interface Period {
  readonly from: number;
  readonly until: number;
  readonly total: Total;
  readonly tokens: Map<string | undefined, number>;
  readonly rates: Map<string | undefined, Rate>;
}

export interface Costs {
  /** By conversation, in their order. */
  readonly periods: ReadonlyMap<LedgerEntry, readonly Period[]>;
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
  const [periods, apart] = [new Map<LedgerEntry, Period[]>(), [] as Costs['apart'][number][]];

  for (const [entry, own] of groupedBy(totals, (total) => total.entry)) {
    const family = families.get(entry) ?? [];
    const ownTimes = timesIn(family.filter((group) => group.entry === entry));
    const ownPeriods = periodsOf(own, ownTimes);
    addTokens(ownPeriods, family);
    periods.set(entry, ownPeriods);
    const last = new Map<number, Total>();
    for (const period of ownPeriods) {
      const { since, at } = period.total;
      const before = last.get(since) ?? inheritedIn(period, ownTimes[0], since > 0 ? bySince.get(since) : []);
      for (const { model, usd, tokens } of growthOf(before, period.total)) {
        const sum = period.tokens.get(model);
        if (sum) period.rates.set(model, { usdPerToken: usd / sum, lacksCost: tokens > 0 && tokens < sum });
        else apart.push({ entry, model, at, usd });
      }
      last.set(since, period.total);
    }
  }
  return { periods, apart };
}

export function rateAt(periods: readonly Period[], at: number, model: string | undefined): Rate | undefined {
  const rates = periodAt(periods, at)?.rates;
  return rates?.get(model) ?? rates?.get(undefined);
}

/** Each lasts until the conversation's next reply, as its subagents may have answered after its own last one. */
function periodsOf(totals: readonly Total[], ownTimes: Float64Array): Period[] {
  let [until, next] = [0, 0];
  return totals.map((total) => {
    const from = Math.max(until, Math.min(total.since, total.at));
    while ((until = ownTimes[next] ?? Infinity) <= total.at) next++;
    return { from, until, total, tokens: new Map(), rates: new Map() };
  });
}

function periodAt(periods: readonly Period[], at: number): Period | undefined {
  let [low, high] = [0, periods.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((periods[middle]?.until ?? Infinity) <= at) low = middle + 1;
    else high = middle;
  }
  const period = periods[low];
  return period && period.from <= at ? period : undefined;
}

function addTokens(periods: readonly Period[], family: readonly Counted[]): void {
  for (const { model, rows } of family)
    for (let row = 0; row < rows.length; row += ROW_LENGTH) {
      const tokens = periodAt(periods, rows[row + AT] ?? 0)?.tokens;
      if (!tokens) continue;
      const sum = sumAt(rows, row);
      tokens.set(undefined, (tokens.get(undefined) ?? 0) + sum);
      if (model !== undefined) tokens.set(model, (tokens.get(model) ?? 0) + sum);
    }
}

/**
 * A fork may go on from a total of its parent's, and after a compaction it holds no reply that tells from which.
 * It is the one that comes nearest to the tokens which the fork's own replies leave unexplained.
 */
function inheritedIn(
  { total, tokens }: Period,
  ownFrom = Infinity,
  alike: readonly Total[] = [],
): Total | undefined {
  const unexplained = sumOf(total.parts, 'tokens') - (tokens.get(undefined) ?? 0);
  const distanceOf = (other?: Total): number => Math.abs(unexplained - sumOf(other?.parts ?? [], 'tokens'));
  let nearest: Total | undefined;
  for (const other of alike) {
    if (other.at >= ownFrom) break;
    if (other.entry !== total.entry && distanceOf(other) <= distanceOf(nearest)) nearest = other;
  }
  return nearest;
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

function timesIn(groups: readonly Counted[]): Float64Array {
  const times: number[] = [];
  for (const { rows } of groups)
    for (let row = 0; row < rows.length; row += ROW_LENGTH) times.push(rows[row + AT] ?? 0);
  return new Float64Array(times).sort();
}
