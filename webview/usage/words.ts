import * as l10n from '@vscode/l10n';
import { type Amount, freshTokensIn, type Tokens } from '../../shared/usage';

/** In the order of the chart's stacks and the table's columns. */
export const KINDS = ['input', 'output', 'cacheWrite', 'cacheRead'] as const;

export function kindInWords(kind: keyof Tokens): string {
  return {
    input: l10n.t('Input'),
    output: l10n.t('Output'),
    cacheWrite: l10n.t('Cache write'),
    cacheRead: l10n.t('Cache read'),
  }[kind];
}

const formats = new Map<string, Intl.NumberFormat>();

/** Making a format is slow, and a table has hundreds of figures. */
function format(value: number, options: Intl.NumberFormatOptions): string {
  const key = JSON.stringify(options);
  const made = formats.get(key) ?? new Intl.NumberFormat(document.documentElement.lang, options);
  formats.set(key, made);
  return made.format(value);
}

export function exactly(count: number): string {
  return format(count, {});
}

export function roughly(count: number): string {
  return format(count, { notation: 'compact', maximumSignificantDigits: 3 });
}

/** A plus says that some of the tokens have no cost on record. */
export function costInWords({ cost, lacksCost }: Amount): string | undefined {
  if (cost === undefined) return undefined;
  return format(cost, { style: 'currency', currency: 'USD' }) + (lacksCost ? '+' : '');
}

export function amountInWords(amount: Amount): string {
  return [
    l10n.t('{0} tokens', roughly(freshTokensIn(amount))),
    amount.cacheRead > 0 && l10n.t('{0} read from the cache', roughly(amount.cacheRead)),
    costInWords(amount),
  ]
    .filter(Boolean)
    .join(' · ');
}
