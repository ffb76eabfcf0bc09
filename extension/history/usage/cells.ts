import { addTo, NO_TOKENS, type Sum } from '../../../shared/usage';
import { stepAround } from '../../system/calendar';
import type { UsageCell, UsageSpan } from '../port';
import { type Costs, rateAt, shareOutCosts } from './costs';
import { keyOf, type LedgerEntry } from './entry';
import { type Counted, countOnce } from './once';
import { AT, ROW_LENGTH, sumAt, tokensAt } from './rows';

type Cell = UsageCell & Sum;

/** For each span, what was spent in it by step, conversation and model. */
export function cellsOf(entries: readonly LedgerEntry[], spans: readonly UsageSpan[]): UsageCell[][] {
  if (spans.length === 0) return [];
  const families = new Families(entries);
  const counted = countOnce(entries);
  const costs = shareOutCosts(entries, counted, (entry) => families.topOf(entry));
  return spans.map((span) => cellsIn(span, counted, costs, families));
}

function cellsIn(
  { since, step, sessionId }: UsageSpan,
  counted: readonly Counted[],
  { periods, apart }: Costs,
  families: Families,
): Cell[] {
  const cells = new Map<string, Cell>();
  const cellOf = ({ entry, model, askedBy }: Omit<Counted, 'rows'>, from: number): Cell | undefined => {
    const { ids, cwd } = families.of(entry, askedBy);
    if (sessionId !== undefined && !ids.includes(sessionId)) return undefined;
    const facts = { from, agent: entry.agent, sessionId: ids.at(-1) ?? entry.id, model };
    const key = JSON.stringify(facts);
    if (!cells.has(key)) cells.set(key, { ...NO_TOKENS, cost: undefined, lacksCost: false, ...facts, cwd });
    return cells.get(key);
  };

  for (const group of counted) {
    const { rows } = group;
    // Most replies belong where the one before did.
    let [from, until] = [0, 0];
    let cell: Cell | undefined;
    const own = periods.get(families.topOf(group.entry));
    for (let row = 0; row < rows.length; row += ROW_LENGTH) {
      const at = rows[row + AT] ?? 0;
      if (at < since) continue;
      if (at < from || at >= until) {
        [from, until] = stepAround(at, step);
        cell = cellOf(group, from);
      }
      if (!cell) break;
      const rate = own && rateAt(own, at, group.model);
      addTo(cell, tokensAt(rows, row), rate && rate.usdPerToken * sumAt(rows, row), rate?.lacksCost);
    }
  }
  for (const { at, usd, ...whose } of apart) {
    const cell = at < since ? undefined : cellOf(whose, stepAround(at, step)[0]);
    if (cell) addTo(cell, NO_TOKENS, usd, false);
  }
  return [...cells.values()];
}

/** A subagent's tokens are its conversation's. */
class Families {
  readonly #byKey: ReadonlyMap<string, LedgerEntry>;
  readonly #tops = new Map<LedgerEntry, LedgerEntry>();

  constructor(entries: readonly LedgerEntry[]) {
    this.#byKey = new Map(entries.map((entry) => [keyOf(entry), entry]));
  }

  /** `ids` lead from the one that asked to its conversation, which may never have been seen. */
  of(
    entry: LedgerEntry,
    askedBy?: string,
  ): { readonly ids: readonly string[]; readonly cwd: string | undefined } {
    const ids = new Set([askedBy ?? entry.id]);
    let { cwd } = entry;
    // The loop also visits what it adds.
    for (const id of ids) {
      const known = this.#byKey.get(keyOf({ agent: entry.agent, id }));
      cwd = known?.cwd ?? cwd;
      if (known?.parentId !== undefined) ids.add(known.parentId);
    }
    return { ids: [...ids], cwd };
  }

  topOf(entry: LedgerEntry): LedgerEntry {
    let top = this.#tops.get(entry);
    if (!top) {
      const id = this.of(entry).ids.at(-1) ?? entry.id;
      this.#tops.set(entry, (top = this.#byKey.get(keyOf({ agent: entry.agent, id })) ?? entry));
    }
    return top;
  }
}
