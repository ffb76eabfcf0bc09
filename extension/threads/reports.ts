import { join } from 'node:path';
import { ENTRY_KINDS, type Parked, type ThreadEntry } from '../../shared/threads';
import { shortened, startOf } from '../system/text';
import type { ThreadFolder } from './folder';
import { bullets } from './templates';
import type { Thread } from './thread';
import type { ThreadTree } from './tree';

// What a model or a terminal is told about threads.

/** An agent may cut a tool's answer at about 25,000 tokens. */
const LONGEST_README = 40_000;
const NEWEST_ENTRIES = 15;
const MOST_ITEMS = 100;
const LONGEST_LINE = 160;

export function wordParked({ date, topic }: Parked): string {
  return date === undefined ? topic : `[${date}] ${topic}`;
}

export function wordList(threads: readonly Thread[], tree: ThreadTree): string {
  const byName = new Map(threads.map((thread) => [thread.name, thread]));
  const branch = (parent: string | undefined, indent: string): string[] =>
    tree.childrenOf(parent).flatMap((name) => {
      const { status, lastSession, quickResume, problem } = byName.get(name) ?? {};
      const facts = [status, lastSession].filter(Boolean).join(', ');
      const gist = problem ?? shortened(quickResume?.focus.replace(/\s+/g, ' ') ?? '', LONGEST_LINE);
      const line = `${indent}- ${name}${facts && ` (${facts})`}${gist && `: ${gist}`}`;
      return [line, ...branch(name, `${indent}  `)];
    });
  return threads.length > 0 ? branch(undefined, '').join('\n') : 'There are no threads yet.';
}

export function wordStatus({ quickResume, openQuestions }: Thread): string {
  const { focus, nextSteps, parked, progress } = quickResume;
  const list = (label: string, items: readonly string[]): string => {
    const more = items.length > MOST_ITEMS ? [`${items.length - MOST_ITEMS} more are in the README.`] : [];
    return [`**${label}**:`, ...bullets([...items.slice(0, MOST_ITEMS), ...more])].join('\n');
  };
  return [
    `**Current focus**: ${focus || 'None'}`,
    list('Next steps', nextSteps),
    list('Parked', parked.map(wordParked)),
    `**Recent progress**: ${progress || 'None'}`,
    list('Open questions', openQuestions),
  ].join('\n\n');
}

/** A snapshot for when no model is there to write one. */
export function wordSummary(thread: Thread): string {
  const decisions = thread.entries.filter(({ kind }) => kind === 'decisions').map(({ title }) => title);
  return [wordStatus(thread), '', '**Decisions**:', ...bullets(decisions)].join('\n');
}

/** The README and the names of the other files, never their text. */
export function wordResume(folder: ThreadFolder, thread: Thread, readme: string): string {
  const { name, schema, entries, problem } = thread;
  const index = ENTRY_KINDS.flatMap((kind) => {
    const all = entries.filter((entry) => entry.kind === kind);
    const older = all.length - NEWEST_ENTRIES;
    const lines = all.slice(-NEWEST_ENTRIES).reverse().map(wordEntry);
    return older > 0 ? [...lines, `${kind}/ has ${older} older files`] : lines;
  });
  return [
    `The thread ${name} is in ${join(folder.path, name)}.`,
    problem,
    schema !== '1' && `It is in schema ${schema}, which these tools only read.\n\n${wordStatus(thread)}`,
    startOf(readme, LONGEST_README).replace(/\r\n?/g, '\n').trim(),
    readme.length > LONGEST_README && 'The README goes on. Read the file for the rest.',
    index.length > 0 && `Its other files, newest first:\n${bullets(index).join('\n')}`,
  ]
    .filter(Boolean)
    .join('\n\n');
}

function wordEntry({ path, title, state }: ThreadEntry): string {
  const about = [!path.endsWith(title) && shortened(title, LONGEST_LINE), state && `(${state})`].filter(
    Boolean,
  );
  return about.length > 0 ? `${path}: ${about.join(' ')}` : path;
}
