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

/** An account's windows that still run, each from the newest reading of its limit. */
export function windowsIn(readings: readonly QuotaReading[], now: number): QuotaWindow[] {
  const inOrder = oldestFirst(readings, now);
  const newest = new Map(
    inOrder.slice(inOrder.findLastIndex(saysNone) + 1).map((each) => [each.limit, each]),
  );
  return [...newest.values()]
    .flatMap(({ at, windows }) => windows.map((window) => ({ ...withPlainName(window), seenAt: at })))
    .filter((window) => endOf(window) > now)
    .sort(
      (a, b) => (a.name ?? '').localeCompare(b.name ?? '') || (a.windowMinutes ?? 0) - (b.windowMinutes ?? 0),
    );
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
