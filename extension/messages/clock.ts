// A saved time that lies in the future was noted before the clock was set back.

/** Each time is judged alone, or one in the future would hide the others. */
export function areAllOlder(times: readonly number[], ms: number, now: number): boolean {
  return times.every((time) => Math.abs(now - time) >= ms);
}

export function cameBefore(first: number, second: number, now: number): boolean {
  return first > now === second > now ? first < second : first > now;
}
