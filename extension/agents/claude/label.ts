import * as z from 'zod';
import { type Block, linesWith, readBlocks, recordIn } from '../../system/lines';
import type { Label } from '../archive';
import { lenient } from '../lenient';
import { assertHasRecords, costOf, type LogFormat, SEARCH_BYTES } from '../logs';
import { titleFrom } from '../words';

/** Claude Code repeats its titles together, so the user's is never far from a generated one. */
const TITLES_APART_BYTES = 128 * 1024;

const Titles = z.object({
  type: z.enum(['custom-title', 'ai-title', 'summary']),
  customTitle: lenient(z.string()),
  aiTitle: lenient(z.string()),
  summary: lenient(z.string()),
});
type Titles = Omit<z.infer<typeof Titles>, 'type'>;

const Place = z.object({ cwd: z.string(), gitBranch: lenient(z.string()) });

/** Reads the two ends of a transcript, and of each no more than it takes. */
export async function readLabel(file: string, format: LogFormat): Promise<Label> {
  const head = await readHead(file, format);
  const tail = await readTail(file);
  const { customTitle, aiTitle, summary } = { ...head.titles, ...tail.titles };
  const title = titleFrom(customTitle, aiTitle, summary, head.prompt);
  const blank = !head.spoken && title === undefined;
  if (blank) await assertHasRecords(file);
  return { title, cwd: head.cwd, branch: tail.branch, blank };
}

async function readHead(
  file: string,
  format: LogFormat,
): Promise<{ titles: Titles; cwd?: string; prompt?: string; spoken: boolean }> {
  const titles: Titles = {};
  let [cwd, spoken, budget]: [string | undefined, boolean, number] = [undefined, false, SEARCH_BYTES];
  for await (const block of readBlocks(file)) {
    Object.assign(titles, titlesIn(block));
    // Later records follow the agent's `cd`.
    cwd ??= placeIn(linesWith(block, ['"cwd"']))?.cwd;
    for (const line of linesWith(block, format.markers)) {
      for (const content of format.contentsOf(line)) {
        if (content.kind !== 'message') continue;
        if (content.role === 'user') return { titles, cwd, prompt: content.text, spoken: true };
        spoken = true;
      }
    }
    if ((budget -= costOf(block)) < 0) return { titles, cwd, spoken: true };
  }
  return { titles, cwd, spoken };
}

async function readTail(file: string): Promise<{ titles: Titles; branch?: string }> {
  let titles: Titles = {};
  let place: z.infer<typeof Place> | undefined;
  let budget = SEARCH_BYTES;
  for await (const block of readBlocks(file, { backwards: true })) {
    titles = { ...titlesIn(block), ...titles };
    place ??= placeIn(linesWith(block, ['"cwd"']).reverse());
    if (titles.aiTitle !== undefined) budget = Math.min(budget, TITLES_APART_BYTES);
    if ((budget -= costOf(block)) < 0 || (place && titles.customTitle !== undefined)) break;
  }
  // Outside a repository, Claude Code records "HEAD".
  return { titles, branch: place?.gitBranch === 'HEAD' ? undefined : titleFrom(place?.gitBranch) };
}

/** Of each kind, the last. */
function titlesIn(block: Block): Titles {
  const markers = block.offset === 0 ? ['-title"', '"summary"'] : ['-title"'];
  const titles: Titles = {};
  for (const line of linesWith(block, markers)) Object.assign(titles, recordIn(Titles, line));
  return titles;
}

function placeIn(lines: readonly Block[]): z.infer<typeof Place> | undefined {
  for (const line of lines) {
    const place = recordIn(Place, line);
    if (place) return place;
  }
  return undefined;
}
