import type { Readable } from 'node:stream';
import { setTimeout as delay } from 'node:timers/promises';

export const MOST_LINE_MB = 32;
export const MOST_LINE_CHARACTERS = MOST_LINE_MB * 1024 * 1024;

/** After this much work, reading rests for `REST_FACTOR` times as long, so that one host cannot have the thread. */
const BUSY_MS = 10;
const REST_FACTOR = 2;

export class LineTooLong extends Error {}

/** Resolves at the stream's end. `readline` would gather a line of any length. */
export async function readLines(
  stream: Readable,
  onLine: (line: string) => void,
  onBytes?: () => void,
): Promise<void> {
  let [start, spentMs] = ['', 0];
  for await (const text of stream.setEncoding('utf8') as AsyncIterable<string>) {
    onBytes?.();
    const [first = '', ...more] = text.split('\n');
    if (start.length + first.length > MOST_LINE_CHARACTERS) throw new LineTooLong();
    const lines = [start + first, ...more];
    start = lines.pop() ?? '';
    for (const line of lines) {
      const began = performance.now();
      onLine(line);
      spentMs += performance.now() - began;
      if (spentMs < BUSY_MS) continue;
      await delay(spentMs * REST_FACTOR);
      spentMs = 0;
    }
  }
}
