import type { Readable } from 'node:stream';

export const MOST_LINE_MB = 32;
export const MOST_LINE_CHARACTERS = MOST_LINE_MB * 1024 * 1024;

/** Past this, the stream rests for `REST_FACTOR` times as long, so that one host cannot have the thread. */
const BUSY_MS = 5;
const REST_FACTOR = 4;

/** `readline` would gather a line of any length. */
export function onLines(stream: Readable, onLine: (line: string) => void, onTooLong: () => void): void {
  let [start, spentMs] = ['', 0];
  stream.setEncoding('utf8').on('data', (text: string) => {
    const began = performance.now();
    const [first = '', ...more] = text.split('\n');
    if (start.length + first.length > MOST_LINE_CHARACTERS) {
      stream.destroy();
      return onTooLong();
    }
    const lines = [start + first, ...more];
    start = lines.pop() ?? '';
    for (const line of lines) if (!stream.destroyed) onLine(line);
    spentMs += performance.now() - began;
    if (spentMs < BUSY_MS) return;
    stream.pause();
    setTimeout(() => stream.resume(), spentMs * REST_FACTOR);
    spentMs = 0;
  });
}
