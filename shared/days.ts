import * as l10n from '@vscode/l10n';

/** Midnight, on the first of the last `days` days. */
export function startOfDays(now: number, days: number): number {
  const date = new Date(now);
  return new Date(date.getFullYear(), date.getMonth(), date.getDate() - days + 1).getTime();
}

/** `day` is such as 2026-03-04. */
export function dayInWords(day: string, now: number, language: string): string {
  const date = new Date(`${day}T00:00`);
  if (Number.isNaN(date.getTime())) return day;
  if (date.getTime() === startOfDays(now, 1)) return l10n.t('Today');
  if (date.getTime() === startOfDays(now, 2)) return l10n.t('Yesterday');
  const year = date.getFullYear() === new Date(now).getFullYear() ? undefined : 'numeric';
  return date.toLocaleDateString(language, { weekday: 'short', day: 'numeric', month: 'short', year });
}
