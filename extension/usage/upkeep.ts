import { stat } from 'node:fs/promises';
import { join } from 'node:path';
import type { History } from '../history/port';
import { type ReportError, unlessMissing } from '../system/errors';
import { type Disposable, disposeTogether, every } from '../system/events';
import { touch } from '../system/files';
import { Throttle } from '../system/scheduling';

interface Parts {
  readonly history: Pick<History, 'countUsage'>;
  readonly dataFolder: string;
  readonly reportError: ReportError;
}

/** A window that starts has agents to restore first. */
const DELAY_MS = 45_000;
const EVERY_MS = 3_600_000;

/** Agents delete old transcripts, so these are counted whether or not anyone looks. One window does it for all. */
export function keepCounting({ history, dataFolder, reportError }: Parts): Disposable {
  const mark = join(dataFolder, 'cache', 'usage-counted');
  async function count(): Promise<void> {
    const countedAt = (await unlessMissing(stat(mark)))?.mtimeMs ?? 0;
    if (Math.abs(Date.now() - countedAt) < EVERY_MS / 2) return;
    await touch(mark);
    for (const problem of (await history.countUsage({ spans: [] })).problems) reportError(new Error(problem));
  }
  const later = new Throttle(DELAY_MS, () => void count().catch(reportError));
  later.request();
  return disposeTogether(
    every(EVERY_MS, () => later.request()),
    { dispose: () => later.cancel() },
  );
}
