import { basename, dirname } from 'node:path';
import { type Block, jsonIn, linesFromEnd, linesIn, linesWith, readBlocks } from '../../system/lines';
import type { Content, Label } from '../archive';
import { titlesOf } from '../defaultNames';
import { asFields, asText, asTime, type Fields } from '../fields';
import { assertHasRecords, costOf, holdsAny, markersOf, SEARCH_BYTES } from '../logs';
import { titleFrom } from '../words';
import { contentsOf } from './records';
import { UUID_KEY } from './recordTree';

/** Claude Code repeats its titles together, so the user's is never far from a generated one. */
const TITLES_APART_BYTES = 32 * 1024;
/** The end of both titles' keys. A capital is rare, and so quickly found. */
const TITLE = markersOf('Title"');
/** What a message, a call or a record with a folder holds. */
const DATED = markersOf('"user"', '"assistant"', '"cwd"', '_command"');

interface Titles {
  customTitle?: string;
  aiTitle?: string;
  /** Where `aiTitle` stands. */
  generatedAt?: number;
}

interface Summary {
  readonly summary: string;
  readonly leafUuid?: string;
}

interface Tail {
  titles: Titles;
  /** Of the last record that names a folder. */
  place?: Fields;
  updatedAt?: number;
  /** Where the part that was read begins. */
  offset: number;
}

interface Head {
  readonly titles: Titles;
  readonly summaries: Summary[];
  cwd?: string;
  prompt?: string;
  /** Such as `/model haiku`, which is the title only if there is no prompt. */
  command?: string;
  spoken: boolean;
}

/** All that a label is made from. */
export interface Ends {
  readonly head: Head;
  readonly tail: Tail;
  /** An old version's title. */
  readonly summary?: string;
  readonly movedTo?: string;
}

/** Reads of each end no more than it takes. */
export async function readEnds(file: string, isSubagent: boolean): Promise<Ends> {
  const tail: Tail = { titles: {}, offset: 0 };
  const head =
    (await readTail(file, isSubagent, tail)) ??
    (await readHead(readBlocks(file, { outlined: true }), isSubagent, tail));
  const hasTitle = (tail.titles.aiTitle ?? head.titles.aiTitle) !== undefined;
  const summary = hasTitle ? undefined : await ownSummary(file, head.summaries);
  if (!head.spoken) await assertHasRecords(file);
  return { head, tail, summary, movedTo: await lastMove(file, head, tail) };
}

/** Nothing that is appended can change its head. */
export function isSettled({ head, tail }: Ends): boolean {
  return (
    head.cwd !== undefined && head.spoken && (head.prompt ?? titleFrom(tail.titles.aiTitle)) !== undefined
  );
}

/** Reads on from the line that holds the byte `from`. */
export async function readOn(file: string, isSubagent: boolean, ends: Ends, from: number): Promise<Ends> {
  let { tail, movedTo } = ends;
  for await (const block of readBlocks(file, { from, outlined: true })) {
    const last: Tail = { titles: {}, offset: tail.offset };
    noteLastRecords(last, block, isSubagent);
    tail = { ...tail, place: last.place ?? tail.place, updatedAt: last.updatedAt ?? tail.updatedAt };
    tail.titles = { ...tail.titles, ...titlesIn(block, tail) };
    movedTo = moveIn(block) ?? movedTo;
  }
  return { ...ends, tail, movedTo };
}

export function labelOf({ head, tail, summary, movedTo }: Ends): Label {
  const { customTitle, aiTitle } = { ...head.titles, ...tail.titles };
  const { title, name, autoTitle } = titlesOf(
    titleFrom(customTitle),
    titleFrom(aiTitle, summary, head.prompt, head.command),
    head.cwd,
  );
  // Outside a repository, Claude Code records "HEAD".
  const branch = tail.place?.gitBranch === 'HEAD' ? undefined : titleFrom(asText(tail.place?.gitBranch));
  return {
    title,
    name,
    autoTitle,
    cwd: movedTo ?? head.cwd,
    branch,
    blank: !head.spoken,
    updatedAt: tail.updatedAt,
  };
}

/** Old versions kept a subagent's records in its parent's file. */
function ownContents(record: Fields, isSubagent: boolean): Content[] {
  return record.isSidechain === true && !isSubagent ? [] : contentsOf(record, { messagesOnly: true });
}

/** Fills in `tail`. A small file is one block, and then its head comes with it. */
async function readTail(file: string, isSubagent: boolean, tail: Tail): Promise<Head | undefined> {
  let budget = SEARCH_BYTES;
  for await (const block of readBlocks(file, { backwards: true, outlined: true })) {
    tail.offset = block.offset;
    noteLastRecords(tail, block, isSubagent);
    tail.titles = { ...titlesIn(block, tail), ...tail.titles };
    if (block.offset === 0 && budget === SEARCH_BYTES) return await readHead([block], isSubagent, tail);
    const { customTitle, generatedAt = 0 } = tail.titles;
    const hasTitles = tail.place !== undefined && customTitle !== undefined;
    const isPastTitles = hasTitles || generatedAt - block.offset > TITLES_APART_BYTES;
    if ((budget -= costOf(block)) < 0 || (tail.updatedAt !== undefined && isPastTitles)) break;
  }
  return undefined;
}

function noteLastRecords(tail: Tail, block: Block, isSubagent: boolean): void {
  for (const line of linesFromEnd(block)) {
    if (tail.place && tail.updatedAt !== undefined) return;
    if (!holdsAny(line, DATED)) continue;
    const record = asFields(jsonIn(line));
    const { cwd, gitBranch, sessionId } = record;
    if (typeof cwd === 'string') tail.place ??= { cwd, gitBranch, sessionId };
    if (ownContents(record, isSubagent).length > 0) tail.updatedAt ??= asTime(record.timestamp);
  }
}

async function readHead(
  blocks: AsyncIterable<Block> | Iterable<Block>,
  isSubagent: boolean,
  tail: Tail,
): Promise<Head> {
  const head: Head = { titles: {}, summaries: [], spoken: tail.updatedAt !== undefined };
  const hasTitle = /[^\s\p{Cc}]/u.test(tail.titles.aiTitle ?? '');
  let budget = SEARCH_BYTES;
  for await (const block of blocks) {
    if (block.offset < tail.offset) Object.assign(head.titles, titlesIn(block, tail));
    for (const line of linesIn(block)) {
      const record = asFields(jsonIn(line));
      // Later records follow the agent's `cd`.
      head.cwd ??= asText(record.cwd);
      if (!hasTitle || !head.spoken) noteWords(head, record, isSubagent);
      if (head.cwd !== undefined && (hasTitle ? head.spoken : head.prompt !== undefined)) return head;
    }
    if (head.prompt !== undefined) return head;
    if ((budget -= costOf(block)) < 0) return { ...head, spoken: true };
  }
  return head;
}

function noteWords(head: Head, record: Fields, isSubagent: boolean): void {
  const { type, summary, leafUuid } = record;
  if (type === 'summary' && typeof summary === 'string')
    head.summaries.push({ summary, leafUuid: asText(leafUuid) });
  for (const content of ownContents(record, isSubagent)) {
    head.spoken = true;
    if (content.kind !== 'message' || content.role !== 'user') continue;
    if (content.via) head.command ??= content.text;
    else head.prompt ??= content.text;
  }
}

/** Of each kind, the last that is not another session's. */
function titlesIn(block: Block, { place }: Tail): Titles {
  const titles: Titles = {};
  for (const line of linesWith(block, TITLE)) {
    const { type, sessionId, customTitle, aiTitle } = asFields(jsonIn(line));
    if (type !== 'custom-title' && type !== 'ai-title') continue;
    if (sessionId && place?.sessionId && sessionId !== place.sessionId) continue;
    if (typeof customTitle === 'string') titles.customTitle = customTitle;
    if (typeof aiTitle === 'string') [titles.aiTitle, titles.generatedAt] = [aiTitle, line.offset];
  }
  return titles;
}

/** Old versions begin a transcript with summaries, mostly of other conversations. Each names its last record. */
async function ownSummary(file: string, summaries: readonly Summary[]): Promise<string | undefined> {
  const byLeaf = new Map(summaries.map(({ leafUuid, summary }) => [leafUuid, summary]));
  if (!summaries.some(({ leafUuid }) => leafUuid !== undefined)) return byLeaf.get(undefined);
  const uuids = new RegExp(`${UUID_KEY}([\\w-]+)"`, 'g');
  let budget = SEARCH_BYTES;
  for await (const block of readBlocks(file, { backwards: true, outlined: true })) {
    const leaf = [...block.bytes.toString('latin1').matchAll(uuids)].findLast(([, uuid]) => byLeaf.has(uuid));
    if (leaf) return byLeaf.get(leaf[1]);
    if ((budget -= costOf(block)) < 0) break;
  }
  return byLeaf.get(undefined);
}

/** A move takes the transcript to another project folder, and later records name the new folder. */
async function lastMove(file: string, { cwd }: Head, { place, offset }: Tail): Promise<string | undefined> {
  const isElsewhere = basename(dirname(file)) !== cwd?.replace(/[^A-Za-z0-9]/g, '-');
  const hasLeft = place?.cwd !== cwd;
  if (!isElsewhere && !hasLeft) return undefined;
  // With one sign only, the move is recent, or there was none: a shell's `cd`, or a copy of the file.
  const start = isElsewhere && hasLeft ? 0 : offset;
  for await (const block of readBlocks(file, { backwards: true, start, outlined: true })) {
    const movedTo = moveIn(block);
    if (movedTo) return movedTo;
  }
  return undefined;
}

function moveIn(block: Block): string | undefined {
  for (const line of linesWith(block, ['Cwd"']).reverse()) {
    const { type, relocatedCwd } = asFields(jsonIn(line));
    if (type === 'relocated' && relocatedCwd) return asText(relocatedCwd);
  }
  return undefined;
}
