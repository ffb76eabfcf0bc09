import { basename, dirname } from 'node:path';
import * as z from 'zod';
import { type Block, lastRecordIn, linesIn, linesWith, readBlocks, recordIn } from '../../system/lines';
import type { Label } from '../archive';
import { titlesOf } from '../defaultNames';
import { lenient } from '../lenient';
import { assertHasRecords, costOf, lastTimeIn, type LogFormat, SEARCH_BYTES } from '../logs';
import { titleFrom } from '../words';
import { UUID_KEY } from './recordTree';

/** Claude Code repeats its titles together, so the user's is never far from a generated one. */
const TITLES_APART_BYTES = 64 * 1024;

const Titles = z.object({
  type: z.enum(['custom-title', 'ai-title']),
  sessionId: lenient(z.string()),
  customTitle: lenient(z.string()),
  aiTitle: lenient(z.string()),
});
type Titles = Omit<z.infer<typeof Titles>, 'type'>;

const Summary = z.object({ type: z.literal('summary'), summary: z.string(), leafUuid: lenient(z.string()) });
type Summary = z.infer<typeof Summary>;

const Relocated = z.object({ type: z.literal('relocated'), relocatedCwd: z.string().min(1) });

const Place = z.object({ cwd: z.string(), gitBranch: lenient(z.string()), sessionId: lenient(z.string()) });
type Place = z.infer<typeof Place>;

interface Tail {
  readonly titles: Titles;
  readonly place?: Place;
  readonly updatedAt?: number;
  /** Where the part that was read begins. */
  readonly offset: number;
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

/** Reads the two ends of a transcript, and of each no more than it takes. */
export async function readLabel(file: string, format: LogFormat): Promise<Label> {
  const tail = await readTail(file, format);
  const head = await readHead(file, format, tail);
  const { customTitle, aiTitle } = { ...head.titles, ...tail.titles };
  const summary = aiTitle === undefined ? await ownSummary(file, head.summaries) : undefined;
  const titles = titlesOf(
    titleFrom(customTitle),
    titleFrom(aiTitle, summary, head.prompt, head.command),
    head.cwd,
  );
  if (!head.spoken) await assertHasRecords(file);
  const cwd = (await lastMove(file, head, tail)) ?? head.cwd;
  // Outside a repository, Claude Code records "HEAD".
  const branch = tail.place?.gitBranch === 'HEAD' ? undefined : titleFrom(tail.place?.gitBranch);
  return { ...titles, cwd, branch, blank: !head.spoken, updatedAt: tail.updatedAt };
}

async function readTail(file: string, format: LogFormat): Promise<Tail> {
  let titles: Titles = {};
  let place: Place | undefined;
  let updatedAt: number | undefined;
  let [offset, budget] = [0, SEARCH_BYTES];
  for await (const block of readBlocks(file, { backwards: true })) {
    offset = block.offset;
    place ??= lastRecordIn(Place, block, '"cwd"');
    titles = { ...titlesIn(block, place?.sessionId), ...titles };
    updatedAt ??= lastTimeIn(block, format);
    const isDated = updatedAt !== undefined;
    if (isDated && titles.aiTitle !== undefined) budget = Math.min(budget, TITLES_APART_BYTES);
    if ((budget -= costOf(block)) < 0 || (isDated && place && titles.customTitle !== undefined)) break;
  }
  return { titles, place, updatedAt, offset };
}

async function readHead(file: string, format: LogFormat, tail: Tail): Promise<Head> {
  const head: Head = { titles: {}, summaries: [], spoken: tail.updatedAt !== undefined };
  const hasTitle = titleFrom(tail.titles.aiTitle) !== undefined;
  let budget = SEARCH_BYTES;
  for await (const block of readBlocks(file)) {
    if (block.offset < tail.offset) Object.assign(head.titles, titlesIn(block, tail.place?.sessionId));
    for (const line of linesIn(block)) {
      // Later records follow the agent's `cd`.
      head.cwd ??= lastRecordIn(Place, line, '"cwd"')?.cwd;
      if (!hasTitle || !head.spoken) noteWords(head, line, format);
      if (head.cwd !== undefined && (hasTitle ? head.spoken : head.prompt !== undefined)) return head;
    }
    if (head.prompt !== undefined) return head;
    if ((budget -= costOf(block)) < 0) return { ...head, spoken: true };
  }
  return head;
}

function noteWords(head: Head, line: Block, format: LogFormat): void {
  const summary = lastRecordIn(Summary, line, '"summary"');
  if (summary) head.summaries.push(summary);
  for (const content of linesWith(line, format.markers).flatMap((each) => format.contentsOf(each))) {
    head.spoken ||= !('leftOut' in content);
    if (content.kind !== 'message' || content.role !== 'user') continue;
    if (content.via) head.command ??= content.text;
    else head.prompt ??= content.text;
  }
}

/** Of each kind, the last that is not another session's. */
function titlesIn(block: Block, sessionId: string | undefined): Titles {
  const titles: Titles = {};
  for (const line of linesWith(block, ['-title"'])) {
    const record = recordIn(Titles, line);
    if (!sessionId || !record?.sessionId || record.sessionId === sessionId) Object.assign(titles, record);
  }
  return titles;
}

/** Old versions begin a transcript with summaries, mostly of other conversations. Each names its last record. */
async function ownSummary(file: string, summaries: readonly Summary[]): Promise<string | undefined> {
  const byLeaf = new Map(summaries.map(({ leafUuid, summary }) => [leafUuid, summary]));
  if (!summaries.some(({ leafUuid }) => leafUuid !== undefined)) return byLeaf.get(undefined);
  const uuids = new RegExp(`${UUID_KEY}([\\w-]+)"`, 'g');
  let budget = SEARCH_BYTES;
  for await (const block of readBlocks(file, { backwards: true })) {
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
  for await (const block of readBlocks(file, {
    backwards: true,
    start: isElsewhere && hasLeft ? 0 : offset,
  })) {
    const move = lastRecordIn(Relocated, block, '"relocated"');
    if (move) return move.relocatedCwd;
  }
  return undefined;
}
