import { statSync } from 'node:fs';
import { isCompressed } from '../../system/lines';
import { unlessMissing } from '../../system/errors';
import { paced } from '../../system/pace';
import type { Meter, MeterReader, QuotaReading } from '../quota';
import { readingsIn } from './limits';
import { dayFolder, listRollouts, passOverDenied, rolloutFolders, threadIdOf } from './rolloutFiles';

/** Of the rollouts that were last written to, it stops at this many with readings, or this many in all. */
const ENOUGH = 8;
const MOST_READ = 60;

interface Rollout {
  readonly file: string;
  readonly size: number;
  readonly mtimeMs: number;
}

/** Finds the latest readings at the ends of a home's rollouts. */
export class CodexMeter implements MeterReader {
  /** By path. Undefined until every rollout has been looked at once. */
  #known: Map<string, Rollout & { readonly readings: readonly QuotaReading[] }> | undefined;

  constructor(private readonly home: string) {}

  async read(liveTranscripts: readonly string[]): Promise<Meter> {
    const before = this.#known;
    // From then on, a rollout that grows is a new one or a live session's.
    const listed = await listRollouts(
      before ? [dayFolder(this.home, Date.now())] : rolloutFolders(this.home),
      passOverDenied,
    );
    const rollouts = await newestFirst([...listed, ...liveTranscripts, ...(before?.keys() ?? [])]);
    const known: NonNullable<typeof before> = new Map();
    let withReadings = 0;
    for (const rollout of rollouts) {
      const { file, size } = rollout;
      // On Windows a file's time stands still while Codex has it open.
      if ((withReadings >= ENOUGH || known.size >= MOST_READ) && !liveTranscripts.includes(file)) continue;
      const last = before?.get(file);
      const readings = last?.size === size ? last.readings : await readOn(file, last?.readings ?? []);
      known.set(file, { ...rollout, readings });
      if (readings.length > 0) withReadings++;
    }
    // A rollout that is archived or deleted takes nothing back.
    const present = new Set(rollouts.map(({ file }) => file));
    const gone = [...(before?.values() ?? [])].filter(({ file }) => !present.has(file));
    for (const rollout of gone.slice(0, ENOUGH)) known.set(rollout.file, rollout);
    this.#known = known;
    return { readings: [...known.values()].flatMap(({ readings }) => readings) };
  }
}

async function readOn(file: string, earlier: readonly QuotaReading[]): Promise<QuotaReading[]> {
  const since = Math.min(Date.now(), Math.max(0, ...earlier.map(({ at }) => at)));
  const later = await unlessMissing(readingsIn(file, since)).catch(passOverDenied);
  return [...new Map([...earlier, ...(later ?? [])].map((each) => [each.limit, each])).values()];
}

/** A compressed one has not been written to for a week. */
async function newestFirst(files: readonly string[]): Promise<Rollout[]> {
  const [rollouts, pace] = [[] as Rollout[], paced()];
  for (const file of new Set(files)) {
    if (threadIdOf(file) === undefined || isCompressed(file)) continue;
    try {
      // For thousands of files, the thread pool would cost more than the asking.
      const stats = statSync(file, { throwIfNoEntry: false });
      if (stats?.isFile()) rollouts.push({ file, size: stats.size, mtimeMs: stats.mtimeMs });
    } catch (error) {
      passOverDenied(error);
    }
    await pace();
  }
  return rollouts.sort((a, b) => b.mtimeMs - a.mtimeMs);
}
