import type { AccountQuota, QuotaWindow } from '../../../shared/quota';
import { type Home, labelOfAgent, type QuotaReading } from '../../agents';
import { printable } from '../../system/printable';
import { shortNames } from '../../system/shortNames';
import { shortened } from '../../system/text';

const LONGEST_NAME = 40;
/** For a window that tells neither its reset nor its length. */
const LONGEST_MINUTES = 7 * 1440;
/** A reading from further ahead was made before the clock was set back. */
const CLOCK_SLACK_MS = 60_000;
/** A response tells the figures of its start, and is read at its end. */
const LONGEST_RESPONSE_MS = 600_000;
const SAME_RESET_MS = 60_000;

export interface Spender {
  readonly id: string;
  readonly loadedAt?: number;
}

/** When its percentage stops being true. */
export function endOf({ resetsAt, seenAt, windowMinutes }: QuotaWindow): number {
  return resetsAt ?? seenAt + (windowMinutes ?? LONGEST_MINUTES) * 60_000;
}

/** The response was paid for in another way. */
export function saysNone({ limit, windows }: QuotaReading): boolean {
  return limit === undefined && windows.length === 0;
}

export function oldestFirst(readings: readonly QuotaReading[], now: number): QuotaReading[] {
  const rank = ({ at }: QuotaReading): number => (at > now + CLOCK_SLACK_MS ? 0 : at);
  return readings.toSorted((a, b) => rank(a) - rank(b));
}

/** Whether its last response since it was loaded drew on the subscription. */
function isSubscribed({ id, loadedAt = 0 }: Spender, inOrder: readonly QuotaReading[]): boolean {
  const own = inOrder.findLast(({ sessionId }) => sessionId === id);
  return own !== undefined && own.at >= loadedAt && !saysNone(own);
}

/**
 * An account's windows that still run, each from the newest reading of its limit. A response that was paid for in
 * another way ends them, unless one of the `live` sessions is still on the subscription.
 */
export function windowsIn(
  readings: readonly QuotaReading[],
  now: number,
  live: readonly Spender[] = [],
): QuotaWindow[] {
  const inOrder = oldestFirst(readings, now);
  const counted = live.some((session) => isSubscribed(session, inOrder))
    ? inOrder.filter((each) => !saysNone(each))
    : inOrder.slice(inOrder.findLastIndex(saysNone) + 1);
  return [...new Map(counted.map((each) => [each.limit, each])).values()]
    .flatMap((newest) => windowsOf(newest, counted))
    .filter((window) => endOf(window) > now)
    .sort(
      (a, b) => (a.name ?? '').localeCompare(b.name ?? '') || (a.windowMinutes ?? 0) - (b.windowMinutes ?? 0),
    );
}

/** Another session may have read a higher figure while this response was still under way. */
function windowsOf({ sessionId, at, windows }: QuotaReading, all: readonly QuotaReading[]): QuotaWindow[] {
  const meanwhile = all
    .filter((each) => each.sessionId !== sessionId && Math.abs(at - each.at) < LONGEST_RESPONSE_MS)
    .flatMap((each) => each.windows);
  return windows.map((window) => {
    const same = meanwhile.filter(
      ({ name, windowMinutes, resetsAt }) =>
        name === window.name &&
        windowMinutes === window.windowMinutes &&
        Math.abs((resetsAt ?? NaN) - (window.resetsAt ?? NaN)) < SAME_RESET_MS,
    );
    const usedPercent = Math.max(...[window, ...same].map((each) => each.usedPercent));
    return { ...withPlainName(window), usedPercent, seenAt: at };
  });
}

function withPlainName(window: QuotaReading['windows'][number]): typeof window {
  return window.name ? { ...window, name: printable(shortened(window.name, LONGEST_NAME)) } : window;
}

/** Those that have a quota, named so that an agent's several can be told apart. */
export function accountsOf(
  all: readonly { readonly home: Home; readonly windows: readonly QuotaWindow[] }[],
): AccountQuota[] {
  const metered = all.filter(({ windows }) => windows.length > 0);
  return metered
    .map(({ home: { agent, folder }, windows }) => {
      const folders = metered.flatMap(({ home }) => (home.agent === agent ? home.folder : []));
      const { label } = labelOfAgent(agent);
      const name = printable(shortNames(folders).get(folder) ?? folder);
      return {
        agent,
        configFolder: folder,
        label: folders.length > 1 ? `${label} (${name})` : label,
        windows,
      };
    })
    .sort((a, b) => a.agent.localeCompare(b.agent) || (a.configFolder < b.configFolder ? -1 : 1));
}
