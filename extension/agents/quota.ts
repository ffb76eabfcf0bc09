import { join } from 'node:path';
import type { QuotaWindow } from '../../shared/quota';
import { digestOf } from '../system/digest';
import type { Home } from './archive';

/** What one response told of an account. */
export interface QuotaReading {
  readonly sessionId: string;
  /** When the response came, however often its figures have been repeated since. */
  readonly at: number;
  /** Which set of limits it is about, where responses tell of one at a time. Undefined for the general one. */
  readonly limit?: string;
  /** Empty if the response had none, as with an API key. */
  readonly windows: readonly Omit<QuotaWindow, 'seenAt'>[];
}

export interface Meter {
  /** In any order. */
  readonly readings: readonly QuotaReading[];
  /** In tokens, by session id, where only the meter tells. */
  readonly contextWindows?: ReadonlyMap<string, number>;
}

/** Reads one config folder's meter, and remembers enough to make the next reading cheap. */
export interface MeterReader {
  /** A folder that changes with each reading. Without one, a reading comes with a change of a live session. */
  readonly watch?: string;
  read(liveTranscripts: readonly string[]): Promise<Meter>;
}

/** Ours, for an account whose agent stores no readings by itself. */
export function meterFolderOf(dataFolder: string, { agent, folder }: Home): string {
  return join(dataFolder, 'quota', `${agent}-${digestOf(folder, 12)}`);
}
