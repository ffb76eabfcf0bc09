import type { AccountQuota, QuotaWindow } from '../../shared/quota';
import { endOf } from '../sessions/quota/windows';

/** It is about an account, and none of its agents. */
export interface QuotaAlert {
  readonly kind: 'quota';
  readonly state?: undefined;
  readonly account: AccountQuota;
  readonly window: QuotaWindow;
  readonly key: string;
}

/** One for each window that has reached the threshold. At 100%, the alert for a usage limit takes over. */
export function quotaAlertsFor(
  accounts: readonly AccountQuota[],
  thresholdPercent: number,
  told: readonly string[],
): QuotaAlert[] {
  if (thresholdPercent === 0) return [];
  return accounts.flatMap((account) =>
    account.windows
      .filter(({ usedPercent }) => usedPercent >= thresholdPercent && usedPercent < 100)
      .map((window) => ({ kind: 'quota', account, window, key: keyOf(account, window, told) })),
  );
}

/** A reset's time can differ a little between responses, so a reading belongs to any told period that it falls in. */
function keyOf({ agent, configFolder }: AccountQuota, window: QuotaWindow, told: readonly string[]): string {
  const stem = `quota ${JSON.stringify([agent, configFolder, window.name, window.windowMinutes])} `;
  const end = endOf(window);
  const slack = window.resetsAt === null ? Infinity : 600_000;
  const isSamePeriod = (toldEnd: number): boolean =>
    toldEnd > window.seenAt && Math.abs(toldEnd - end) < slack;
  return (
    told.find((key) => key.startsWith(stem) && isSamePeriod(Number(key.slice(stem.length)))) ??
    `${stem}${end}`
  );
}
