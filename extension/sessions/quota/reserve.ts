import * as l10n from '@vscode/l10n';
import { generalOf, percentOf, type QuotaWindow, timeInWords, windowInWords } from '../../../shared/quota';
import type { QuotaReading } from '../../agents';
import { endOf, oldestFirst, saysNone, windowsIn } from './windows';

/** One config folder can have sessions on its subscription beside sessions on an API key. */
export function windowsDrawnOn(
  readings: readonly QuotaReading[],
  session: { readonly id: string; readonly loadedAt?: number } | undefined,
  now: number,
): QuotaWindow[] {
  const own = oldestFirst(readings, now).findLast(
    ({ sessionId, at }) => sessionId === session?.id && at >= (session.loadedAt ?? 0),
  );
  if (!own) return windowsIn(readings, now);
  const metered = readings.filter((each) => !saysNone(each));
  return saysNone(own) ? [] : windowsIn(metered, now);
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
