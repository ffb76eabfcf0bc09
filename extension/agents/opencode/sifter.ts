import * as z from 'zod';
import type { Entry } from '../archive';
import { findingsIn } from '../entryFindings';
import type { Bookmark, Findings, Pass } from '../findings';
import { entriesIn } from './entries';
import { hasMessage, readPages } from './messages';
import { readSession } from './sessions';

/** The last step may gain entries anywhere, so the next pass reads it again and passes over those that it has seen. */
const Mark = z.object({ lastMessage: z.string(), stepAt: z.number(), seen: z.array(z.number()) });
type Mark = z.infer<typeof Mark>;

export async function sift(file: string, session: string, bookmark: Bookmark | undefined): Promise<Pass> {
  const mark = Mark.safeParse(bookmark).data;
  const goesOn = mark !== undefined && (await hasMessage(file, mark.lastMessage));
  return { goesOn, findings: findingsAfter(file, session, goesOn ? mark : undefined) };
}

async function* findingsAfter(file: string, session: string, given?: Mark): AsyncGenerator<Findings> {
  const { stepAt: since = 0, seen } = given ?? {};
  const known = new Set(seen);
  let mark = given;
  let recent: Entry[] = [];
  async function* newEntries(): AsyncGenerator<Entry> {
    for await (const page of readPages(file, session, { at: since })) {
      const entries = entriesIn(page, { detailed: true });
      yield* entries.filter(({ at = 0, position }) => at >= since && !known.has(position));
      const lastMessage = page.messages.at(-1)?.id;
      const stepAt = page.messages.findLast(({ isAssistant }) => isAssistant)?.at ?? 0;
      recent = [...recent, ...entries].filter(({ at = 0 }) => at >= stepAt);
      if (lastMessage) mark = { lastMessage, stepAt, seen: recent.map(({ position }) => position) };
    }
  }
  const cwd = (await readSession(file, session))?.directory;
  for await (const findings of findingsIn(newEntries(), cwd))
    yield findings.isLast && mark ? { ...findings, bookmark: mark } : findings;
}
