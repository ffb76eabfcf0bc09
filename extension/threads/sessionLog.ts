import * as z from 'zod';
import { OneLine } from '../../shared/threads';
import type { CallingConversation } from '../agents/callers';
import { shortened } from '../system/text';
import { ThreadChanges } from './changes';
import type { ThreadFolder } from './folder';
import { Lines, Prose } from './inputs';
import { nested } from './markdown/sections';
import { datedStem, dayOf, stampOf } from './names';
import type { Readme } from './readme';
import { frontMatter } from './templates';

/** Lists change by what is added and what is done, so that two saves, and a person's edits, all count. */
export const SessionProgress = z.object({
  summary: Prose.describe('What happened since the last save, for a reader with no other context'),
  title: OneLine.optional().describe('A few words that name this session'),
  focus: OneLine.optional().describe('What to pick up next time, in one sentence'),
  progress: OneLine.optional().describe('What was achieved lately, in one sentence'),
  add_steps: Lines.describe('New next steps'),
  done_steps: Lines.describe('Next steps that are finished or dropped, in the words of the README'),
  add_questions: Lines.describe('New open questions'),
  resolved_questions: z
    .array(z.strictObject({ question: OneLine, answer: OneLine }))
    .max(100)
    .default([])
    .describe('Open questions that now have an answer'),
  problem: Prose.optional().describe('A paragraph to add under Problem'),
  current_state: Prose.optional().describe('A paragraph to add under Current State'),
  desired_state: Prose.optional().describe('A paragraph to add under Desired State'),
  notes: Prose.optional().describe('A paragraph to add under Notes'),
});
type SessionProgress = z.infer<typeof SessionProgress>;

export interface Saved {
  readonly path: string;
  /** Steps that were called done, and match no single line of the README. */
  readonly unmatched: readonly string[];
}

/** Its group is the conversation's id. */
export const CONVERSATION_LINE = /^\*\*Conversation\*\*: \w+ `([\w-]{1,200})`/m;
const LONGEST_TITLE = 60;

/** A conversation has one log for each day, which each of its saves extends. */
export function saveSession(
  folder: ThreadFolder,
  thread: string,
  progress: SessionProgress,
  conversation: CallingConversation | undefined,
  now: Date,
): Promise<Saved> {
  return ThreadChanges.make(folder, async (changes) => {
    const readme = await changes.readme(thread);
    const { record, unmatched } = update(readme, progress);
    readme.markSaved(dayOf(now));

    const firstLine = OneLine.catch('Session').parse(progress.summary.split('\n', 1)[0]?.slice(0, 200));
    const title = progress.title ?? shortened(firstLine, LONGEST_TITLE);
    const earlier = conversation && (await logOf(folder, thread, conversation.id, now));
    const head = [
      ...frontMatter({ date: dayOf(now), summary: progress.progress ?? title }),
      `# Session: ${title}`,
      ...(conversation ? ['', `**Conversation**: ${conversation.agentLabel} \`${conversation.id}\``] : []),
    ];
    const stem = datedStem(now, title, 'session');
    const path = earlier ?? (await changes.addEntry(thread, { kind: 'sessions', stem, title }, head)).path;
    const log = await changes.page(thread, path);
    log.insertParagraph(log.whole.end, [
      `## Saved at ${now.toTimeString().slice(0, 5)}`,
      '',
      ...nested(progress.summary, 2),
      ...(record.length > 0 ? ['', '### In the README', '', ...record] : []),
    ]);
    return { path, unmatched };
  });
}

/** The record holds whatever left the README, so a save loses nothing. */
function update(readme: Readme, progress: SessionProgress): { record: string[]; unmatched: string[] } {
  const record: string[] = [];
  const unmatched: string[] = [];
  const note = (what: string, [text = '', ...more]: readonly string[]): void => {
    record.push(`- ${what}: ${text}`, ...more);
  };

  const statements = [
    ['Current focus', progress.focus],
    ['Recent progress', progress.progress],
  ] as const;
  for (const [label, text] of statements) {
    if (text === undefined) continue;
    const former = readme.setStatement(label, text);
    note(label, former === undefined ? [text] : [text, `  - Before: ${former}`]);
  }
  for (const step of progress.done_steps) {
    const taken = readme.take('Next steps', step);
    if (!taken) unmatched.push(step);
    note('Done', taken ?? [step]);
  }
  for (const step of progress.add_steps) {
    readme.add('Next steps', [step]);
    note('Next step', [step]);
  }
  for (const { question, answer } of progress.resolved_questions) {
    const [asked = question, ...more] = readme.take('Open Questions', question) ?? [];
    readme.add('Resolved Questions', [`${asked} → ${answer}`, ...more]);
    note('Resolved', [`${asked} → ${answer}`]);
  }
  for (const question of progress.add_questions) {
    readme.add('Open Questions', [question]);
    note('Open question', [question]);
  }
  const paragraphs = {
    Problem: progress.problem,
    'Current State': progress.current_state,
    'Desired State': progress.desired_state,
    Notes: progress.notes,
  };
  for (const [title, prose] of Object.entries(paragraphs)) if (prose) readme.addProse(title, prose);
  return { record, unmatched };
}

async function logOf(
  folder: ThreadFolder,
  thread: string,
  id: string,
  now: Date,
): Promise<string | undefined> {
  const todays = (await folder.filesOf(thread, 'sessions')).filter((name) => name.startsWith(stampOf(now)));
  for (const path of todays.map((name) => `sessions/${name}`))
    if ((await conversationOf(folder, thread, path)) === id) return path;
  return undefined;
}

export async function conversationOf(
  folder: ThreadFolder,
  thread: string,
  path: string,
): Promise<string | undefined> {
  const text = await folder.read(thread, path).catch(() => undefined);
  return CONVERSATION_LINE.exec(text ?? '')?.[1];
}
