import { once } from 'node:events';
import { localTimeOf } from '../system/calendar';
import { printable } from '../system/printable';

/** Waits for a slow reader, so that long output does not pile up in memory. */
export async function print(text: string): Promise<void> {
  showProgress('');
  if (!process.stdout.write(text)) await once(process.stdout, 'drain');
}

let progress = '';

/** On a terminal, one line that the next output replaces. */
export function showProgress(text: string): void {
  if (text === progress || !process.stderr.isTTY) return;
  process.stderr.write(`\r\x1b[K${(progress = text)}`);
}

const warned = new Set<string>();

/** Says, once and apart from the results, what was passed over. */
export function warn(problem: string): void {
  showProgress('');
  if (!warned.has(problem)) process.stderr.write(`ai-workspace: ${printable(problem)}\n`);
  warned.add(problem);
}

/** Prints each item as it comes, one to a line. */
export async function printJsonArray(items: AsyncIterable<unknown> | Iterable<unknown>): Promise<void> {
  let opened = false;
  for await (const item of items) {
    await print(`${opened ? ',' : '['}\n  ${JSON.stringify(item)}`);
    opened = true;
  }
  await print(opened ? '\n]' : '[]');
}

/** In the user's time zone, to the minute. */
export function formatTime(iso: string): string {
  return localTimeOf(Date.parse(iso));
}

export class WrongUsage extends Error {}
