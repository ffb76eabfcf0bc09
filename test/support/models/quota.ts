// What the vendors' APIs say of a subscription's quota.
import type { OutgoingHttpHeaders, ServerResponse } from 'node:http';

export interface StandInWindow {
  readonly percent: number;
  /** In milliseconds. The headers have whole seconds, so it is rounded up. */
  readonly resetsAt: number;
}

/** At 100%, a window has every request refused until its reset. From then on it reads 0%. */
export interface StandInQuota {
  readonly fiveHours?: StandInWindow;
  readonly week?: StandInWindow;
}

const WINDOWS = [
  { key: 'fiveHours', minutes: 300, claude: '5h', claim: 'five_hour', codex: 'primary' },
  { key: 'week', minutes: 10_080, claude: '7d', claim: 'seven_day', codex: 'secondary' },
] as const;
const CLAUDE = 'anthropic-ratelimit-unified';

export function inSeconds(seconds: number): number {
  return Math.ceil(Date.now() / 1000 + seconds) * 1000;
}

function windowsOf(quota: StandInQuota) {
  return WINDOWS.flatMap((names) => {
    const given = quota[names.key];
    if (!given) return [];
    const reset = Math.ceil(given.resetsAt / 1000);
    const hasReset = reset * 1000 <= Date.now();
    return [
      {
        ...names,
        percent: hasReset ? 0 : given.percent,
        reset: hasReset ? reset + names.minutes * 60 : reset,
      },
    ];
  });
}

export function isUsedUp(quota: StandInQuota): boolean {
  return windowsOf(quota).some(({ percent }) => percent >= 100);
}

/** Each agent reads its own vendor's, and Claude only on a subscription. */
export function quotaHeaders(quota: StandInQuota): OutgoingHttpHeaders {
  const windows = windowsOf(quota);
  const fullest = windows.toSorted((a, b) => b.percent - a.percent).at(0);
  if (!fullest) return {};
  const headers: OutgoingHttpHeaders = {
    [`${CLAUDE}-status`]: fullest.percent >= 100 ? 'rejected' : 'allowed',
    [`${CLAUDE}-representative-claim`]: fullest.claim,
    [`${CLAUDE}-reset`]: fullest.reset,
  };
  for (const { claude, codex, minutes, percent, reset } of windows)
    Object.assign(headers, {
      [`${CLAUDE}-${claude}-utilization`]: percent / 100,
      [`${CLAUDE}-${claude}-reset`]: reset,
      [`x-codex-${codex}-used-percent`]: percent,
      [`x-codex-${codex}-window-minutes`]: minutes,
      [`x-codex-${codex}-reset-at`]: reset,
    });
  return headers;
}

/** Claude reads the headers. Codex reads the body too. */
export function sendLimit(response: ServerResponse, quota: StandInQuota): void {
  const headers = quotaHeaders(quota);
  response.writeHead(429, { 'content-type': 'application/json', 'x-should-retry': 'false', ...headers });
  response.end(
    JSON.stringify({
      type: 'error',
      error: { type: 'usage_limit_reached', message: 'Limit', resets_at: headers[`${CLAUDE}-reset`] },
    }),
  );
}
