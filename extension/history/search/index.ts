import { needleOf } from '../../../shared/matches';
import { paced } from '../../system/pace';
import type { Candidate, History, Place, StoredSession } from '../port';
import { pathsOfFile } from './editedFile';
import { filtered, type Filters } from './filters';
import { snippetOf } from './snippet';
import { refusalOf, type Words, wordsIn } from './words';

export interface Query extends Filters {
  /** Words in any order, and phrases in quotes. It may be blank if there is a `file`. */
  readonly text: string;
  /** One that was edited: a whole path, or the end of one. A folder stands for its files. */
  readonly file?: string;
}

export interface Hit extends Place {
  readonly session: StoredSession;
}

export interface SearchOptions {
  /** Ends the hits early, without an error. */
  readonly signal?: AbortSignal;
  /** Told, once, of whatever could not be read or cached. The search goes on. */
  readonly onProblem: (problem: string) => void;
  /** In conversations, and only while some are being read for the first time. */
  readonly onProgress?: (done: number, total: number) => void;
}

export interface Search {
  /** One hit for each conversation: first those whose title has all the words, and then the newest. */
  find(query: Query, options: SearchOptions): AsyncIterable<Hit>;
}

export function openSearch({ history }: { readonly history: History }): Search {
  return { find: (query, options) => find(history, query, options) };
}

const SESSIONS_PER_PACE = 200;

async function* find(
  history: History,
  query: Query,
  { signal, onProblem, onProgress }: SearchOptions,
): AsyncGenerator<Hit> {
  const refusal = refusalOf(query);
  if (refusal) throw new Error(refusal);
  const words = wordsIn(query.text);
  const listed = await history.list();
  const problems = new Set(listed.problems);
  for (const problem of problems) onProblem(problem);

  const ranked = await rank(await filtered(listed.sessions, query), words, query.file);
  try {
    for await (const scanned of history.scan(
      ranked.map(({ candidate }) => candidate),
      words.whole,
      signal,
    )) {
      if (signal?.aborted) return;
      if ('done' in scanned) onProgress?.(scanned.done, ranked.length);
      else if ('problem' in scanned) {
        if (!problems.has(scanned.problem)) onProblem(scanned.problem);
        problems.add(scanned.problem);
      } else {
        const hit = ranked[scanned.hit];
        if (hit) yield { session: hit.session, ...(scanned.place ?? placeInLabel(hit, words)) };
      }
    }
  } catch (error) {
    if (!signal?.aborted) throw error;
  }
}

interface Ranked {
  readonly session: StoredSession;
  /** Its title has all the words. */
  readonly isTitled: boolean;
  readonly candidate: Candidate;
}

/** A word that the title or the branch has need not be looked for. */
async function rank(
  sessions: readonly StoredSession[],
  words: Words,
  file: string | undefined,
): Promise<Ranked[]> {
  const pathsFor = file ? await pathsOfFile(file, sessions) : () => [];
  const all: Ranked[] = [];
  const pace = paced();
  for (const session of sessions) {
    const { home, transcript, title = '', branch = '' } = session;
    const [foldedTitle, foldedBranch] = [needleOf(title), needleOf(branch)];
    const notInTitle = words.needles.filter((needle) => !foldedTitle.includes(needle));
    const needles = notInTitle.filter((needle) => !foldedBranch.includes(needle));
    all.push({
      session,
      isTitled: notInTitle.length === 0,
      candidate: { home, transcript, needles, paths: pathsFor(session) },
    });
    if (all.length % SESSIONS_PER_PACE === 0) await pace();
  }
  return [...all.filter(({ isTitled }) => isTitled), ...all.filter(({ isTitled }) => !isTitled)];
}

function placeInLabel(
  { session: { title = '', branch = '' }, isTitled }: Ranked,
  { whole, needles }: Words,
): Place {
  const kind = isTitled ? 'title' : 'branch';
  const text = isTitled ? title : branch;
  return { kind, snippet: snippetOf(text, whole, ...needles) ?? { before: '', match: '', after: text } };
}
