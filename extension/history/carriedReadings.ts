// A transcript that is copied to another account brings the readings of the first with it.
import { join } from 'node:path';
import * as z from 'zod';
import type { MeterReader } from '../agents';
import { listFolder, writePrivate } from '../system/files';
import { formatJson, tryReadJson } from '../system/json';

const Carried = z.object({ version: z.literal(1), at: z.number() });

const folderIn = (meterFolder: string): string => join(meterFolder, 'carried');
const nameOf = (sessionId: string): string => `${encodeURIComponent(sessionId)}.json`;

export function noteCarried(meterFolder: string, sessionId: string): Promise<void> {
  const file = join(folderIn(meterFolder), nameOf(sessionId));
  return writePrivate(file, formatJson({ version: 1, at: Date.now() }));
}

/** Leaves out what a session read before it came to this account. */
export function withoutCarried(reader: MeterReader, meterFolder: string): MeterReader {
  const folder = folderIn(meterFolder);
  return {
    watch: reader.watch,
    async read(liveTranscripts) {
      const meter = await reader.read(liveTranscripts);
      const names = await listFolder(folder);
      const readings = [];
      for (const reading of meter.readings) {
        const name = nameOf(reading.sessionId);
        const carried = names.includes(name) ? await tryReadJson(Carried, join(folder, name)) : undefined;
        if (!carried || reading.at > carried.at) readings.push(reading);
      }
      return { ...meter, readings };
    },
  };
}
