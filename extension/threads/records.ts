import * as z from 'zod';
import { type ThreadEntry, OneLine } from '../../shared/threads';
import { ThreadChanges } from './changes';
import type { ThreadFolder } from './folder';
import { Lines, Prose } from './inputs';
import { nested } from './markdown/sections';
import { datedStem, dayOf } from './names';
import { bullets, frontMatter } from './templates';

// Files that are written once: a decision, and a snapshot to share.

export const ThreadDecision = z.object({
  title: OneLine.describe('The decision in a few words, such as "Queue the emails"'),
  decision: Prose.optional().describe('What was decided, exactly'),
  context: Prose.optional().describe('What called for a decision, and the constraints'),
  rationale: Prose.optional().describe('Why this choice won'),
  alternatives: Lines.describe('Each option that lost, with the reason'),
  consequences: Prose.optional().describe('What follows from it, and what would make it worth revisiting'),
});

export function logDecision(
  folder: ThreadFolder,
  thread: string,
  { title, decision = title, context, rationale, alternatives, consequences }: z.infer<typeof ThreadDecision>,
  now: Date,
): Promise<ThreadEntry> {
  const sections = {
    Decision: decision,
    Context: context,
    Rationale: rationale,
    Alternatives: alternatives.length > 0 ? bullets(alternatives).join('\n') : undefined,
    Consequences: consequences,
  };
  const lines = [
    ...frontMatter({ title, date: dayOf(now), summary: OneLine.catch(title).parse(decision) }),
    `# Decision: ${title}`,
    ...Object.entries(sections).flatMap(([name, prose]) =>
      prose ? ['', `## ${name}`, '', ...nested(prose, 2)] : [],
    ),
  ];
  const stem = datedStem(now, title, 'decision');
  return ThreadChanges.make(folder, (changes) =>
    changes.addEntry(thread, { kind: 'decisions', stem, title }, lines),
  );
}

export function saveSnapshot(
  folder: ThreadFolder,
  thread: string,
  { title, text }: { readonly title: string; readonly text: string },
  now: Date,
): Promise<ThreadEntry> {
  const lines = [
    `# ${title}`,
    '',
    `A snapshot of the thread ${thread} on ${dayOf(now)}.`,
    '',
    ...nested(text, 1),
  ];
  const stem = datedStem(now, `snapshot ${title}`, 'snapshot');
  return ThreadChanges.make(folder, (changes) =>
    changes.addEntry(thread, { kind: 'artifacts', stem, title }, lines),
  );
}
