import * as l10n from '@vscode/l10n';
import { generalOf, percentOf, type QuotaWindow, timeInWords, windowInWords } from '../../../shared/quota';
import type { QuotaReading } from '../../agents';
import { endOf, oldestFirst, saysNone, type Spender, windowsIn } from './windows';

/** One config folder can have sessions on its subscription beside sessions on an API key. */
export function windowsDrawnOn(
  readings: readonly QuotaReading[],
  session: Spender | undefined,
  now: number,
  live: readonly Spender[] = [],
): QuotaWindow[] {
  // It comes back from a sleep or a restart with the variables that it had.
  const own = oldestFirst(readings, now).findLast(({ sessionId }) => sessionId === session?.id);
  return own && saysNone(own) ? [] : windowsIn(readings, now, session ? [session, ...live] : live);
}

/** Why a task must wait, if no more than `reservePercent` of a window is left. */
export function reserveReason(
  label: string,
  windows: readonly QuotaWindow[],
  reservePercent: number,
  now: number,
): string | undefined {
  const last = generalOf(windows)
    .filter(({ usedPercent }) => reservePercent > 0 && usedPercent >= 100 - reservePercent)
    .sort((a, b) => endOf(a) - endOf(b))
    .at(-1);
  return (
    last &&
    l10n.t(
      '{0} has used {1}% of its {2} quota, and the rest is in reserve. Held work is sent at the reset, {3}.',
      label,
      percentOf(last),
      windowInWords(last),
      timeInWords(endOf(last), now),
    )
  );
}
