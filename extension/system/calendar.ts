// Hours, days and months by the user's clock, on which a day can have 23 hours.

export type Step = 'hour' | 'day' | 'month';

const HOUR_MS = 3_600_000;

/** The start of the step that holds this time, and that of the next. */
export function stepAround(at: number, step: Step): [from: number, until: number] {
  const time = new Date(at);
  const [year, month, day] = [time.getFullYear(), time.getMonth(), time.getDate()];
  if (step === 'month') return [new Date(year, month).getTime(), new Date(year, month + 1).getTime()];
  if (step === 'day') return [new Date(year, month, day).getTime(), new Date(year, month, day + 1).getTime()];
  const from = at - (time.getMinutes() * 60 + time.getSeconds()) * 1000 - time.getMilliseconds();
  return [from, from + HOUR_MS];
}

/** As 2026-03-04 10:30. */
export function localTimeOf(at: number): string {
  const shifted = new Date(at - new Date(at).getTimezoneOffset() * 60_000);
  return shifted.toISOString().slice(0, 16).replace('T', ' ');
}
