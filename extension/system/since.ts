import * as l10n from '@vscode/l10n';
import type { Parsed } from './json';

const MONTHS = 'january february march april may june july august september october november december'.split(
  ' ',
);
const AGO = /^(\d+) ?(h|hours?|d|days?|w|weeks?)( ago)?$/;
const HOURS_IN: Readonly<Record<string, number>> = { h: 1, d: 24, w: 7 * 24 };
const WITH_TIME = /^(.+?)(?:[t ](\d{1,2}):(\d\d)(?::(\d\d)(?:\.\d+)?)? ?(z|[+-]\d\d:?\d\d)?)?$/;

/** A point in time as people type it. A day begins at midnight here, unless a zone is given. */
export function parseSince(typed: string, now: Date): Parsed<number> {
  const text = typed
    .trim()
    .toLowerCase()
    .replace(/[\s,]+/g, ' ');
  const daysBack = ['today', 'yesterday'].indexOf(text);
  if (daysBack >= 0)
    return {
      ok: true,
      value: new Date(now.getFullYear(), now.getMonth(), now.getDate() - daysBack).getTime(),
    };
  const [, count, unit = ''] = AGO.exec(text) ?? [];
  if (count)
    return { ok: true, value: now.getTime() - Number(count) * (HOURS_IN[unit.charAt(0)] ?? 0) * 3_600_000 };

  const [, day = '', hour = '0', minute = '00', second = '00', zone = ''] = WITH_TIME.exec(text) ?? [];
  const [only, other] = daysMeantBy(day);
  if (only && other)
    return { ok: false, reason: l10n.t('"{0}" can be {1} or {2}. Give one of those.', typed, only, other) };
  const value = Date.parse(`${only}T${hour.padStart(2, '0')}:${minute}:${second}${zone.toUpperCase()}`);
  if (only && !Number.isNaN(value)) return { ok: true, value };
  return {
    ok: false,
    reason: l10n.t('"{0}" is not a date. Give one such as 2026-03-04, yesterday or 7d.', typed),
  };
}

/** As ISO dates. */
function daysMeantBy(text: string): string[] {
  const parts = text
    .replace(/^(\d{4})(\d\d)(\d\d)$/, '$1-$2-$3')
    .replace(/(?<=\d)(st|nd|rd|th)\b/, '')
    .split(/[-/. ]+/);
  const numbers = parts.map(
    (part) => (part.length > 2 && MONTHS.findIndex((month) => month.startsWith(part)) + 1) || Number(part),
  );
  const [first = 0, middle = 0, last = 0] = numbers;
  const named = parts.findIndex((part) => /^[a-z]/.test(part));
  const [dayFirst, monthFirst] = [
    [last, middle, first],
    [last, first, middle],
  ] as const;
  const readings =
    first > 999
      ? [[first, middle, last] as const]
      : named === 0
        ? [monthFirst]
        : named === 1
          ? [dayFirst]
          : [dayFirst, monthFirst];
  const days = readings.flatMap(([year, month, day]) => {
    const date = new Date(Date.UTC(year, month - 1, day));
    const isReal =
      parts.length === 3 && year > 999 && date.getUTCMonth() === month - 1 && date.getUTCDate() === day;
    return isReal ? date.toISOString().slice(0, 10) : [];
  });
  return [...new Set(days)];
}
