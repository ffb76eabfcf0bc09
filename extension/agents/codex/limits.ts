import * as z from 'zod';
import { lenient } from '../lenient';
import { lastRecords } from '../logs';
import type { QuotaReading } from '../quota';
import { Timestamp } from '../timestamp';
import { readMeta } from './meta';
import { threadIdOf } from './rolloutFiles';

const Positive = lenient(z.number().positive());
const Window = lenient(
  z.object({
    used_percent: z.number().nonnegative(),
    window_minutes: Positive,
    resets_at: lenient(z.union([z.number().positive(), z.string()])),
    resets_in_seconds: Positive,
  }),
);
const Usage = lenient(z.object({ total_tokens: z.number() }));

const Count = z.object({
  timestamp: Timestamp,
  payload: z.object({
    type: z.literal('token_count'),
    info: lenient(z.object({ total_token_usage: Usage, last_token_usage: Usage })),
    rate_limits: lenient(
      z.object({
        limit_id: lenient(z.string()),
        limit_name: lenient(z.string()),
        primary: Window,
        secondary: Window,
      }),
    ),
  }),
});
type Count = z.infer<typeof Count>;

/** Far enough back to find each limit of a thread that has changed its model. */
const COUNTS_READ = 30;
/** A fork may begin with its parent's records, which it stamps with its own time. */
const COPYING_MS = 1000;

/** The newest reading of each limit near a rollout's end. It looks no further back than `since`. */
export async function readingsIn(file: string, since = 0): Promise<QuotaReading[]> {
  const meta = await readMeta(file);
  const sessionId = threadIdOf(file);
  if (!meta || sessionId === undefined) return [];
  const copiedUntil = meta.forkedFrom ? (meta.createdAt ?? 0) + COPYING_MS : 0;

  const counts: Count[] = [];
  for await (const count of lastRecords([{ file, start: 0 }], Count, '"token_count"')) {
    counts.push(count);
    if (counts.length > COUNTS_READ || count.timestamp < since) break;
  }
  const readings = new Map<string | undefined, QuotaReading>();
  for (const [index, count] of counts.slice(0, COUNTS_READ).entries()) {
    if (count.timestamp < Math.max(since, copiedUntil)) break;
    const reading = readingOf(count, sessionId);
    if (!readings.has(reading.limit) && isNews(count, counts[index + 1], meta.base !== undefined))
      readings.set(reading.limit, reading);
  }
  return [...readings.values()];
}

/** Codex repeats its last count, limits and all, as when a thread is forked or resumed. */
function isNews({ payload }: Count, before: Count | undefined, hasBase: boolean): boolean {
  const { info, rate_limits: limits } = payload;
  const total = info?.total_token_usage?.total_tokens;
  const hasWindows = (limits?.primary ?? limits?.secondary) !== undefined;
  // The total that it might repeat is in another file.
  if (!before && hasBase) return hasWindows;
  if (total !== undefined && total !== before?.payload.info?.total_token_usage?.total_tokens) return true;
  return hasWindows && JSON.stringify(limits) !== JSON.stringify(before?.payload.rate_limits);
}

function readingOf({ timestamp: at, payload }: Count, sessionId: string): QuotaReading {
  const { limit_id: id, limit_name: label, primary, secondary } = payload.rate_limits ?? {};
  const limit = id === 'codex' ? undefined : id;
  const windows = [primary, secondary].flatMap((window) => {
    if (!window) return [];
    const { used_percent: usedPercent, window_minutes: windowMinutes = null } = window;
    const resetsAt = resetOf(window, at);
    // Early versions wrote zeros where the response had no limits.
    if (usedPercent === 0 && windowMinutes === null && resetsAt === null) return [];
    return { ...(limit && { name: label ?? limit }), windowMinutes, usedPercent, resetsAt };
  });
  return { sessionId, at, limit, windows };
}

function resetOf(window: NonNullable<z.infer<typeof Window>>, at: number): number | null {
  const { resets_at: time, resets_in_seconds: seconds = NaN } = window;
  const reset = typeof time === 'string' ? Date.parse(time) : time ? time * 1000 : at + seconds * 1000;
  return Number.isFinite(reset) ? reset : null;
}
