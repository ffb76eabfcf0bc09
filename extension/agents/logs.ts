import { statSync } from 'node:fs';
import * as l10n from '@vscode/l10n';
import * as z from 'zod';
import { isFolder } from '../system/files';
import { type Block, linesWith, MAX_LINE_MB, readBlocks, recordIn } from '../system/lines';
import type { Content, Entry, Listing, LiveRecords, Reading, Transcript } from './archive';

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
  /** Every line with contents holds one of these. */
  readonly markers: readonly string[];
  contentsOf(line: Block): readonly Content[];
}

export function statTranscript(id: string, file: string): Transcript | undefined {
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats?.isFile()) return undefined;
  return { id, file, stamp: `${stats.size}:${stats.mtimeMs}`, modifiedAt: Math.round(stats.mtimeMs) };
}

/** An entry's position is its line's, plus its place in that line. */
export async function* readEntries(
  segments: readonly Segment[],
  { from, backwards = false, messagesOnly }: Reading,
  format: LogFormat,
): AsyncGenerator<Entry> {
  const isWanted = ({ position, kind }: Entry): boolean =>
    (from === undefined || (backwards ? position < from : position > from)) &&
    (!messagesOnly || kind === 'message');

  for (const { file, start, length = Infinity } of backwards ? segments.toReversed() : segments) {
    const offset = from === undefined ? undefined : Math.floor(from) - start;
    if (offset !== undefined && (backwards ? offset < 0 : offset >= length)) continue;
    const range = { from: offset && Math.max(0, offset), end: length, backwards };
    for await (const block of readBlocks(file, range)) {
      const lines = block.tooLong ? [block] : linesWith(block, format.markers);
      for (const line of backwards ? lines.reverse() : lines) {
        const entries = (line.tooLong ? [leftOut()] : format.contentsOf(line))
          .map((content, index) => ({ ...content, position: start + line.offset + index }))
          .filter(isWanted);
        for (const entry of backwards ? entries.reverse() : entries) yield entry;
      }
    }
  }
}

function leftOut(): Content {
  const text = l10n.t('A record of over {0} MB is left out here.', MAX_LINE_MB);
  return { kind: 'result', callId: '', text, failed: true };
}

/** The records near the end of a conversation whose lines hold `marker`, the newest first. */
export async function* lastRecords<Value>(
  segments: readonly Segment[],
  schema: z.ZodType<Value>,
  marker: string,
): AsyncGenerator<Value> {
  let budget = SEARCH_BYTES;
  for (const { file, length } of segments.toReversed()) {
    for await (const block of readBlocks(file, { end: length, backwards: true })) {
      for (const line of linesWith(block, [marker]).reverse()) {
        const record = recordIn(schema, line);
        if (record !== undefined) yield record;
      }
      if ((budget -= costOf(block)) < 0) return;
    }
  }
}

/** One huge line, such as a screenshot, must not use a search up. */
export function costOf({ bytes }: Block): number {
  return Math.min(bytes.length, SEARCH_BYTES / 32);
}

/** The summary of the newest call that has no result, if nothing has been said since. */
export async function unansweredCall(newestFirst: AsyncIterable<Entry>): Promise<string | undefined> {
  const answered = new Set<string>();
  for await (const entry of newestFirst) {
    if (entry.kind === 'message' || answered.size > MOST_PARALLEL_CALLS) break;
    if (entry.kind === 'result') answered.add(entry.callId);
    else if (!answered.has(entry.callId)) return entry.summary;
  }
  return undefined;
}

/** Tells a damaged log from one in which nothing was said yet. */
export async function assertHasRecords(file: string): Promise<void> {
  let hasLines = false;
  for await (const block of readBlocks(file)) {
    if (linesWith(block, ['{']).some((line) => recordIn(z.object({}), line))) return;
    hasLines ||= block.tooLong ?? block.bytes.includes('\n');
    if (block.offset > SEARCH_BYTES) break;
  }
  if (hasLines) throw new Error(l10n.t('It holds no JSON records.'));
}

/** An agent too old to keep `proofFolder` shows that it runs only by writing. */
export async function inferLive(
  list: () => Promise<Listing>,
  proofFolder: string,
  now: number,
): Promise<LiveRecords> {
  const transcripts = (await isFolder(proofFolder)) ? [] : (await list()).transcripts;
  const sessions = transcripts
    .filter(({ modifiedAt }) => Math.abs(now - modifiedAt) < QUIET_MS)
    .map(({ id, modifiedAt }) => ({ id, activeAt: modifiedAt, inferred: true }));
  return { sessions, watch: [] };
}
