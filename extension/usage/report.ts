import { startOfDays } from '../../shared/days';
import { RECENT_MINUTES, totalOf, type UsageReport, type UsageView } from '../../shared/usage';
import type { History, UsageCell, UsageSpan } from '../history/port';
import { stepAround } from '../system/calendar';
import { groupedBy } from '../system/iterables';
import { rowsOf, type Titles } from './rows';

const MOST_ROWS = 100;
/** A longer period is charted by the month. */
const MOST_DAYS = 92;
const MOST_MONTHS = 120;
const DAY_MS = 86_400_000;

export interface ReportRequest {
  readonly view: UsageView;
  /** The selected conversation. */
  readonly session: string | undefined;
  readonly titlesFor: (cells: readonly UsageCell[]) => Promise<Titles>;
}

/** All that the Usage tab shows. */
export async function reportUsage(
  history: Pick<History, 'countUsage'>,
  { view, session, titlesFor }: ReportRequest,
  now: number,
): Promise<{ readonly report: UsageReport; readonly problems: readonly string[] }> {
  const { days, by } = view;
  const since = days && startOfDays(now, days);
  const { cells, problems } = await history.countUsage({
    spans: spansFor(view, session, now),
    isRepeated: true,
  });
  const [inPeriod = [], recent = [], ofSelected = []] = cells;

  const titles = await titlesFor(by === 'session' ? [...inPeriod, ...recent] : recent);
  const rows = await rowsOf(inPeriod, by, titles);
  const report = {
    view,
    total: totalOf(inPeriod),
    ...chartOf(inPeriod, since, now),
    rows: (by === 'day' ? rows.toReversed() : rows).slice(0, MOST_ROWS),
    moreRows: Math.max(0, rows.length - MOST_ROWS),
    recent: (await rowsOf(recent, 'session', titles)).slice(0, MOST_ROWS),
    selected: session === undefined ? undefined : { ...totalOf(ofSelected), session },
  };
  return { report, problems };
}

/** The period, the last minutes, and all time for the selected conversation. */
export function spansFor({ days }: UsageView, session: string | undefined, now: number): UsageSpan[] {
  return [
    { since: days ? startOfDays(now, days) : 0, step: days === 1 ? 'hour' : 'day' },
    { since: now - RECENT_MINUTES * 60_000, step: 'month' },
    ...(session === undefined ? [] : [{ since: 0, step: 'month', sessionId: session } as const]),
  ];
}

function chartOf(
  cells: readonly UsageCell[],
  since: number | undefined,
  now: number,
): Pick<UsageReport, 'step' | 'steps'> {
  const [today, tomorrow] = stepAround(now, 'day');
  const start = since ?? cells.reduce((first, { from }) => Math.min(first, from), now - 6 * DAY_MS);
  const step = start === today ? 'hour' : now - start > MOST_DAYS * DAY_MS ? 'month' : 'day';
  const byStep = groupedBy(cells, ({ from }) => stepAround(from, step)[0]);
  const steps = [];
  for (let [from, until] = stepAround(start, step); from < tomorrow; [from, until] = stepAround(until, step))
    steps.push({ ...totalOf(byStep.get(from) ?? []), from });
  return { step, steps: steps.slice(-MOST_MONTHS) };
}
