import { statSync } from 'node:fs';
import * as l10n from '@vscode/l10n';
import type * as z from 'zod';
import type { SpokenMessage } from '../../shared/sessions';
import { isFolder } from '../system/files';
import {
  type Block,
  endOfBlock,
  endsLine,
  jsonIn,
  linesFromEnd,
  linesIn,
  linesWith,
  MAX_LINE_MB,
  readBlocks,
  recordIn,
} from '../system/lines';
import type {
  Archive,
  Content,
  Entry,
  Listing,
  LiveRecords,
  ReadOptions,
  RecordedSession,
  Transcript,
} from './archive';
import { isFields } from './fields';

// What Claude's and Codex's archives share: both keep a conversation as a growing file of JSON lines.

/** How far from either end a log is searched for what a row shows. */
export const SEARCH_BYTES = 8 * 1024 * 1024;
export const QUIET_MS = 5 * 60 * 1000;
const MOST_PARALLEL_CALLS = 50;

/** A file, or the start of one, that holds part of a conversation. */
export interface Segment {
  readonly file: string;
  /** The position of its first byte in the conversation. */
  readonly start: number;
  readonly length?: number;
}

export interface LogFormat {
  /** It passes over most lines that have none without parsing them. */
  contentsOf(line: Block): readonly Content[];
}

/** Why a record is no part of the conversation as it stands. */
export type Dropped = 'repeated' | 'rewound';
/** Takes the position of a line. */
export type FindDropped = (position: number) => Promise<Dropped | undefined>;

export function statTranscript(id: string, file: string): Transcript | undefined {
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats?.isFile()) return undefined;
  return { id, file, stamp: `${stats.size}:${stats.mtimeMs}`, modifiedAt: Math.round(stats.mtimeMs) };
}

/** An entry's position is its line's, plus its place in that line. */
export async function* readEntries(
  segments: readonly Segment[],
  { from, backwards = false, messagesOnly, withRewound, asWritten }: ReadOptions,
  format: LogFormat,
  findDropped?: FindDropped,
): AsyncGenerator<Entry> {
  const isWanted = (entry: Entry): boolean =>
    (from === undefined || (backwards ? entry.position < from : entry.position > from)) &&
    (!messagesOnly || entry.kind === 'message' || 'leftOut' in entry);

  for (const { file, start, length = Infinity } of backwards ? segments.toReversed() : segments) {
    const offset = from === undefined ? undefined : Math.floor(from) - start;
    if (offset !== undefined && (backwards ? offset < 0 : offset >= length)) continue;
    const range = { from: offset && Math.max(0, offset), end: length, backwards, outlined: true };
    for await (const block of readBlocks(file, range)) {
      for (const line of block.tooLong ? [block] : (backwards ? linesFromEnd : linesIn)(block)) {
        const contents = line.tooLong ? [tooLong()] : format.contentsOf(line);
        if (contents.length === 0) continue;
        const entries = contents
          .map((content, index) => ({ ...content, position: start + line.offset + index }))
          .filter(isWanted);
        const dropped =
          entries.length > 0 && !asWritten ? await findDropped?.(start + line.offset) : undefined;
        if (dropped === 'repeated' || (dropped && !withRewound)) continue;
        for (const entry of backwards ? entries.reverse() : entries) {
          yield dropped ? { ...entry, rewound: true } : entry;
        }
      }
    }
  }
}

export function leftOut(text: string): Content {
  return { kind: 'result', callId: '', text, failed: true, leftOut: true };
}

function tooLong(): Content {
  return leftOut(l10n.t('A record of over {0} MB is left out here.', MAX_LINE_MB));
}

/** The contents of a line that a format does not know: none, unless it is complete and yet not JSON. */
export function noticeIfDamaged(line: Block, json: unknown): Content[] {
  return json === undefined && endsLine(line) ? [leftOut(l10n.t('A damaged record is left out here.'))] : [];
}

/** A message, if there are any words in `text`. */
export function said(role: SpokenMessage['role'], text: string, via?: 'tool' | 'command'): Content[] {
  return text.trim() ? [{ kind: 'message', role, text: text.trim(), ...(via && { via }) }] : [];
}

/** The first record near the start of a file whose line holds `marker`. */
export async function firstRecord<Value>(
  file: string,
  schema: z.ZodType<Value>,
  marker: string,
): Promise<Value | undefined> {
  let budget = SEARCH_BYTES;
  for await (const block of readBlocks(file, { outlined: true })) {
    for (const line of linesWith(block, [marker])) {
      const record = recordIn(schema, line);
      if (record !== undefined) return record;
    }
    if ((budget -= costOf(block)) < 0) break;
  }
  return undefined;
}

/** When the last thing in this block was said or done. */
export function lastTimeIn(block: Block, format: LogFormat): number | undefined {
  for (const line of linesFromEnd(block)) {
    const at = format.contentsOf(line)[0]?.at;
    if (at !== undefined) return at;
  }
  return undefined;
}

export function holdsAny({ bytes }: Block, markers: readonly Buffer[]): boolean {
  return markers.some((marker) => bytes.includes(marker));
}

/** Bytes are found faster than text. */
export function markersOf(...texts: string[]): Buffer[] {
  return texts.map((text) => Buffer.from(text));
}

/** The records near the end of a conversation whose lines hold `marker`, the newest first. */
export async function* lastRecords<Value>(
  segments: readonly Segment[],
  schema: z.ZodType<Value>,
  marker: string,
): AsyncGenerator<Value> {
  let budget = SEARCH_BYTES;
  for (const { file, length } of segments.toReversed()) {
    for await (const block of readBlocks(file, { end: length, backwards: true, outlined: true })) {
      for (const line of linesWith(block, [marker]).reverse()) {
        const record = recordIn(schema, line);
        if (record !== undefined) yield record;
      }
      if ((budget -= costOf(block)) < 0) return;
    }
  }
}

/** One huge line, such as a screenshot, must not use a search up. */
export function costOf(block: Block): number {
  return Math.min(endOfBlock(block) - block.offset, SEARCH_BYTES / 32);
}

/** The summary of the newest call that has no result, if nothing has been said since. */
export async function unansweredCall(newestFirst: AsyncIterable<Entry>): Promise<string | undefined> {
  const answered = new Set<string>();
  // A result can be written before its call.
  const open = new Map<string, string>();
  for await (const entry of newestFirst) {
    if ((entry.kind === 'message' && entry.via !== 'tool') || answered.size + open.size > MOST_PARALLEL_CALLS)
      break;
    if (entry.kind === 'result') {
      answered.add(entry.callId);
      open.delete(entry.callId);
    } else if (entry.kind === 'call' && !answered.has(entry.callId)) open.set(entry.callId, entry.summary);
  }
  return [...open.values()][0];
}

/** Tells a damaged log from one in which nothing was said yet. */
export async function assertHasRecords(file: string): Promise<void> {
  let hasLines = false;
  for await (const block of readBlocks(file)) {
    if (linesWith(block, ['{']).some((line) => isFields(jsonIn(line)))) return;
    hasLines ||= block.tooLong ?? block.bytes.includes('\n');
    if (block.offset > SEARCH_BYTES) break;
  }
  if (hasLines) throw new Error(l10n.t('It holds no JSON records.'));
}

/** An agent too old to keep `proofFolder` shows that it runs only by writing. */
export async function inferLive(
  archive: Pick<Archive, 'label'>,
  list: () => Promise<Listing>,
  proofFolder: string,
  now: number,
): Promise<LiveRecords> {
  const transcripts = (await isFolder(proofFolder)) ? [] : (await list()).transcripts;
  const sessions = (await recentlyActive(archive, transcripts, now)).map(({ session }) => session);
  return { sessions, watch: [] };
}

/** Those in which something was said or done within `QUIET_MS`. */
export async function recentlyActive(
  archive: Pick<Archive, 'label'>,
  transcripts: readonly Transcript[],
  now: number,
): Promise<{ readonly file: string; readonly session: RecordedSession }[]> {
  const isRecent = (at: number): boolean => Math.abs(now - at) < QUIET_MS;
  const active = [];
  for (const transcript of transcripts.filter(({ modifiedAt }) => isRecent(modifiedAt))) {
    const { id, file, modifiedAt } = transcript;
    // A file that was only copied or touched is not running.
    const label = await archive.label(transcript).catch(() => undefined);
    const activeAt = label?.updatedAt ?? modifiedAt;
    if (isRecent(activeAt) && !label?.blank) active.push({ file, session: { id, activeAt, inferred: true } });
  }
  return active;
}
