// A saved time that lies in the future was noted before the clock was set back.

/** An agent looks idle for a moment between two turns, and just after it has taken a message. */
export const SETTLE_MS = 1500;

/** Each time is judged alone, or one in the future would hide the others. */
export function areAllOlder(times: readonly number[], ms: number, now: number): boolean {
  return times.every((time) => Math.abs(now - time) >= ms);
}

export function cameBefore(first: number, second: number, now: number): boolean {
  return first > now === second > now ? first < second : first > now;
}
