import type { Entry } from '../../agents';
import type { History, StoredSession } from '../../history/port';
import { shortened, startOf } from '../../system/text';
import type { ReadInput } from './inputs';

interface PageEntry {
  readonly position: number;
  readonly role: 'user' | 'assistant' | 'tool' | 'notice';
  readonly text: string;
  /** Where its text goes on. */
  readonly cut_at?: number;
}

export interface Page {
  /** Oldest first. */
  readonly entries: readonly PageEntry[];
  readonly next?: Partial<ReadInput>;
}

/** In bytes of JSON. An agent cuts the middle out of a result that is much longer. */
export const PAGE_BYTES = 9000;
/** So that one pasted log does not fill a page. */
const ENTRY_BYTES = 3000;
const TOOL_LINE_LENGTH = 200;
const NO_ENTRY = 'No entry is at that position, so there is nothing to skip.';

export async function readPage(
  history: Pick<History, 'read'>,
  session: StoredSession,
  { id, position, backwards, skip }: ReadInput,
  signal: AbortSignal,
): Promise<Page> {
  const from = position === undefined || backwards ? position : position - 1;
  const entries: PageEntry[] = [];
  const finish = (next?: Page['next']): Page => ({ entries: backwards ? entries.reverse() : entries, next });
  let room = PAGE_BYTES;
  for await (const stored of history.read(session, { from, backwards })) {
    signal.throwIfAborted();
    const whole = entryOf(stored);
    if (!whole) continue;
    const entry =
      skip > 0 && entries.length === 0 ? restOf(whole, position, skip) : cut(whole, 0, ENTRY_BYTES);
    const last = entries.at(-1);
    room -= sizeOf(entry);
    if (last && room < 0)
      return finish(
        backwards ? { id, position: last.position, backwards } : { id, position: entry.position },
      );
    entries.push(entry);
    if (skip > 0 && !last && entry.cut_at !== undefined) return finish({ id, position, skip: entry.cut_at });
  }
  if (skip > 0 && entries.length === 0) throw new Error(NO_ENTRY);
  return finish();
}

/** What a tool printed is left out: it is most of a transcript, and where secrets tend to be. */
function entryOf(entry: Entry): PageEntry | undefined {
  const { position } = entry;
  if (entry.kind === 'message') return { position, role: entry.role, text: entry.text };
  if (entry.kind === 'call')
    return { position, role: 'tool', text: shortened(entry.summary, TOOL_LINE_LENGTH) };
  return entry.leftOut && { position, role: 'notice', text: entry.text };
}

function restOf(entry: PageEntry, position: number | undefined, skip: number): PageEntry {
  if (entry.position !== position) throw new Error(NO_ENTRY);
  if (skip >= entry.text.length) throw new Error(`That entry has only ${entry.text.length} characters.`);
  return cut(entry, skip, PAGE_BYTES);
}

function cut(entry: PageEntry, start: number, mostBytes: number): PageEntry {
  const rest = entry.text.slice(start);
  for (let length = mostBytes; ; length = Math.floor(length * 0.9)) {
    const text = startOf(rest, length);
    const piece = { ...entry, text, ...(text.length < rest.length && { cut_at: start + text.length }) };
    if (sizeOf(piece) <= mostBytes) return piece;
  }
}

const sizeOf = (entry: PageEntry): number => Buffer.byteLength(JSON.stringify(entry)) + 1;
