import * as z from 'zod';
import { type Block, lastRecordIn, linesIn, linesWith, readBlocks, recordIn } from '../../system/lines';
import type { Label } from '../archive';
import { lenient } from '../lenient';
import { assertHasRecords, costOf, type LogFormat, SEARCH_BYTES } from '../logs';
import { titleFrom } from '../words';

/** Claude Code repeats its titles together, so the user's is never far from a generated one. */
const TITLES_APART_BYTES = 64 * 1024;

const Titles = z.object({
  type: z.enum(['custom-title', 'ai-title', 'summary']),
  customTitle: lenient(z.string()),
  aiTitle: lenient(z.string()),
  summary: lenient(z.string()),
});
type Titles = Omit<z.infer<typeof Titles>, 'type'>;

const Place = z.object({ cwd: z.string(), gitBranch: lenient(z.string()) });

interface Tail {
  readonly titles: Titles;
  readonly branch?: string;
  /** Where the part that was read begins. */
  readonly offset: number;
}

interface Head {
  readonly titles: Titles;
  cwd?: string;
  prompt?: string;
  spoken: boolean;
}

/** Reads the two ends of a transcript, and of each no more than it takes. */
export async function readLabel(file: string, format: LogFormat): Promise<Label> {
  const tail = await readTail(file);
  const head = await readHead(file, format, tail);
  const { customTitle, aiTitle, summary } = { ...head.titles, ...tail.titles };
  const title = titleFrom(customTitle, aiTitle, summary, head.prompt);
  const blank = !head.spoken && titleFrom(customTitle, aiTitle) === undefined;
  if (blank) await assertHasRecords(file);
  return { title, cwd: head.cwd, branch: tail.branch, blank };
}

async function readTail(file: string): Promise<Tail> {
  let titles: Titles = {};
  let place: z.infer<typeof Place> | undefined;
  let [offset, budget] = [0, SEARCH_BYTES];
  for await (const block of readBlocks(file, { backwards: true })) {
    offset = block.offset;
    titles = { ...titlesIn(block), ...titles };
    place ??= lastRecordIn(Place, block, '"cwd"');
    if (titles.aiTitle !== undefined) budget = Math.min(budget, TITLES_APART_BYTES);
    if ((budget -= costOf(block)) < 0 || (place && titles.customTitle !== undefined)) break;
  }
  // Outside a repository, Claude Code records "HEAD".
  return { titles, offset, branch: place?.gitBranch === 'HEAD' ? undefined : titleFrom(place?.gitBranch) };
}

async function readHead(file: string, format: LogFormat, tail: Tail): Promise<Head> {
  const head: Head = { titles: {}, spoken: false };
  const hasTitle = titleFrom(tail.titles.customTitle, tail.titles.aiTitle) !== undefined;
  let budget = SEARCH_BYTES;
  for await (const block of readBlocks(file)) {
    if (block.offset < tail.offset) Object.assign(head.titles, titlesIn(block));
    for (const line of linesIn(block)) {
      // Later records follow the agent's `cd`.
      head.cwd ??= lastRecordIn(Place, line, '"cwd"')?.cwd;
      if (!hasTitle) noteWords(head, line, format);
      if (head.cwd !== undefined && (hasTitle || head.prompt !== undefined)) return head;
    }
    if (head.prompt !== undefined) return head;
    if ((budget -= costOf(block)) < 0) return { ...head, spoken: true };
  }
  return head;
}

/** Old versions begin a transcript with a summary of it. */
function noteWords(head: Head, line: Block, format: LogFormat): void {
  Object.assign(head.titles, lastRecordIn(Titles, line, '"summary"'));
  for (const content of linesWith(line, format.markers).flatMap((each) => format.contentsOf(each))) {
    if (content.kind !== 'message') continue;
    head.spoken = true;
    if (content.role === 'user') head.prompt ??= content.text;
  }
}

/** Of each kind, the last. */
function titlesIn(block: Block): Titles {
  const titles: Titles = {};
  for (const line of linesWith(block, ['-title"'])) Object.assign(titles, recordIn(Titles, line));
  return titles;
}
