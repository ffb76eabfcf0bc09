import { join } from 'node:path';
import { HistoryWorker } from '../history/worker/historyWorker';
import type { WorkerData } from '../history/worker/protocol';
import type { Ports } from './ports';

/** The port, on the bundle's own worker. */
export function offThreadIn(
  bundleFolder: string,
  translations: WorkerData['translations'],
): Ports['offThread'] {
  const script = join(bundleFolder, 'history-worker.cjs');
  return (history, dataFolder) => new HistoryWorker(history, script, { dataFolder, translations });
}
