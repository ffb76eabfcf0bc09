import * as z from 'zod';

/** The four never overlap: `input` is what the prompt cache had no part in. */
export interface Tokens {
  readonly input: number;
  readonly output: number;
  readonly cacheRead: number;
  readonly cacheWrite: number;
}

export interface Amount extends Tokens {
  /** In US dollars, as far as an agent has recorded it. */
  readonly cost?: number;
  /** No cost is recorded for some of the tokens. */
  readonly lacksCost?: boolean;
}

export const GROUPINGS = ['day', 'project', 'model', 'agent', 'session'] as const;
export type Grouping = (typeof GROUPINGS)[number];

export const UsageView = z.strictObject({
  /** Today is the first. Without it, all that is known. */
  days: z.int().min(1).max(366).optional(),
  by: z.enum(GROUPINGS),
});
export type UsageView = z.infer<typeof UsageView>;

export interface UsageRow extends Amount {
  readonly key: string;
  readonly label: string;
  /** Of a conversation: its agent and project. Of a project: its folder. */
  readonly note?: string;
  /** A conversation that can still be opened. */
  readonly session?: string;
}

export interface UsageReport {
  /** What it answers. */
  readonly view: UsageView;
  readonly total: Amount;
  readonly step: 'hour' | 'day' | 'month';
  /** One for each step of the period, the empty ones too. */
  readonly steps: readonly (Amount & { readonly from: number })[];
  readonly rows: readonly UsageRow[];
  /** How many smaller rows are left out. They are in the total. */
  readonly moreRows: number;
  /** The conversations that have spent something in the last `RECENT_MINUTES`. */
  readonly recent: readonly UsageRow[];
  /** All that the selected conversation has ever used. */
  readonly selected?: Amount & { readonly session: string };
}

export const RECENT_MINUTES = 15;

export interface UsageState {
  /** Null unless the page shows it. There is no report until the first count has ended. */
  readonly usage: { readonly report?: UsageReport; readonly problems: readonly string[] } | null;
  /** The user has asked for it from outside the page. */
  readonly isUsageWanted: boolean;
}

export const NO_TOKENS: Tokens = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 };

/** Cache reads are many times the rest and cost a fraction, so they would drown any comparison. */
export function freshTokensIn({ input, output, cacheWrite }: Tokens): number {
  return input + output + cacheWrite;
}

export function allTokensIn(tokens: Tokens): number {
  return freshTokensIn(tokens) + tokens.cacheRead;
}

export type Sum = { -readonly [Key in keyof Amount]: Amount[Key] };

export function addTo(sum: Sum, amount: Amount, cost = amount.cost, lacksCost = amount.lacksCost): void {
  sum.input += amount.input;
  sum.output += amount.output;
  sum.cacheRead += amount.cacheRead;
  sum.cacheWrite += amount.cacheWrite;
  if (cost !== undefined) sum.cost = (sum.cost ?? 0) + cost;
  if (cost === undefined || lacksCost) sum.lacksCost = true;
}

export function totalOf(amounts: Iterable<Amount>): Amount {
  const sum = { ...NO_TOKENS };
  for (const amount of amounts) addTo(sum, amount);
  return sum;
}
