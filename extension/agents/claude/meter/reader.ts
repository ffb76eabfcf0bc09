import * as z from 'zod';
import { tryReadJson } from '../../../system/json';
import { lenient } from '../../lenient';
import type { Meter, MeterReader, QuotaReading } from '../../quota';
import { LINE_ENDING, type ReadingFile, readingFilesIn, readingsFolderIn } from './files';

const Percent = z.number().nonnegative();
const Size = lenient(z.number().positive());

const OfMod = z.object({
  version: z.literal(1),
  sessionId: z.string(),
  contextWindow: Size,
  at: z.number().optional(),
  rateLimits: z
    .array(lenient(z.object({ kind: z.string(), percentUsed: Percent, resetsAt: lenient(z.string()) })))
    .default([]),
});

const OfStatusLine = z.object({
  session_id: z.string(),
  context_window: lenient(z.object({ context_window_size: Size })),
  rate_limits: z
    .record(z.string(), lenient(z.object({ used_percentage: Percent, resets_at: lenient(z.number()) })))
    .nullish(),
});

interface Stored {
  readonly sessionId: string;
  readonly contextWindow?: number;
  readonly reading?: QuotaReading;
}

const NUMBERS = 'one two three four five six seven eight nine ten eleven twelve'.split(' ');
const MINUTES: Readonly<Partial<Record<string, number>>> = { hour: 60, day: 1440, week: 10_080 };

/** A kind reads `five_hour`, `seven_day_opus` or `spend_limit`. */
function windowOf(kind: string, usedPercent: number, resetsAt = NaN): QuotaReading['windows'][number] {
  const [count = '', unit = '', ...rest] = kind.split('_');
  const minutes = (NUMBERS.indexOf(count) + 1 || Number(count)) * (MINUTES[unit] ?? NaN);
  const name = minutes > 0 ? rest.join(' ') : kind.replaceAll('_', ' ');
  return {
    ...(name && { name }),
    windowMinutes: minutes > 0 ? minutes : null,
    usedPercent,
    resetsAt: resetsAt > 0 ? resetsAt : null,
  };
}

async function readMods({ file }: ReadingFile): Promise<Stored | undefined> {
  const stored = await tryReadJson(OfMod, file);
  if (!stored) return undefined;
  const { sessionId, contextWindow, at } = stored;
  const windows = stored.rateLimits.flatMap((limit) =>
    limit ? windowOf(limit.kind, limit.percentUsed, Date.parse(limit.resetsAt ?? '')) : [],
  );
  return { sessionId, contextWindow, reading: at === undefined ? undefined : { sessionId, at, windows } };
}

async function readStatusLines({ file, mtimeMs }: ReadingFile): Promise<Stored | undefined> {
  const input = await tryReadJson(OfStatusLine, file);
  if (!input) return undefined;
  const windows = Object.entries(input.rate_limits ?? {}).flatMap(([kind, limit]) =>
    limit ? windowOf(kind, limit.used_percentage, (limit.resets_at ?? NaN) * 1000) : [],
  );
  const { session_id: sessionId, context_window: context } = input;
  const reading = { sessionId, at: Math.floor(mtimeMs), windows };
  return { sessionId, contextWindow: context?.context_window_size, reading };
}

/** Reads what our mod and our status line have stored. */
export class ClaudeMeter implements MeterReader {
  readonly watch: string;
  /** By path, the oldest first. */
  #known = new Map<string, ReadingFile & { readonly stored?: Stored }>();

  constructor(private readonly meterFolder: string) {
    this.watch = readingsFolderIn(meterFolder);
  }

  async read(): Promise<Meter> {
    const files = (await readingFilesIn(this.meterFolder)).filter(({ file }) => file.endsWith('.json'));
    const entries = files.reverse().map(async (each) => {
      const known = this.#known.get(each.file);
      if (known?.mtimeMs === each.mtimeMs && known.size === each.size) return known;
      const read = each.file.endsWith(LINE_ENDING) ? readStatusLines : readMods;
      // A file that is being written keeps its last value.
      return { ...each, stored: (await read(each)) ?? known?.stored };
    });
    this.#known = new Map((await Promise.all(entries)).map((entry) => [entry.file, entry]));
    const all = [...this.#known.values()].flatMap(({ stored }) => stored ?? []);
    return {
      readings: all.flatMap(({ reading }) => reading ?? []),
      contextWindows: new Map(
        all.flatMap(({ sessionId, contextWindow }) => (contextWindow ? [[sessionId, contextWindow]] : [])),
      ),
    };
  }
}
