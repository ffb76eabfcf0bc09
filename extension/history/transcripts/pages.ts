import * as l10n from '@vscode/l10n';
import type { Entry, ReadOptions } from '../../agents';
import type { History, StoredSession } from '../port';
import { first } from '../../system/iterables';
import { startOf } from '../../system/text';

interface Budget {
  readonly entries: number;
  readonly characters: number;
}

/** What one step reads. */
export const PAGE: Budget = { entries: 80, characters: 120_000 };
/** What is held at once. Even as folded tool calls it is taller than a screen. */
export const WINDOW: Budget = { entries: 400, characters: 1_000_000 };
export const MAX_MESSAGE_CHARACTERS = 30_000;
const MAX_TOOL_CHARACTERS = 4000;
const MAX_SUMMARY_CHARACTERS = 300;

/** An entry cut to a size that a page can show. */
export type HeldEntry = Entry & { readonly omitted: number };

export interface Page {
  /** Oldest first, whichever way they were read. */
  readonly entries: readonly HeldEntry[];
  readonly more: boolean;
}

export function textOf(entry: Entry): string {
  return entry.kind === 'call' ? entry.input : entry.text;
}

function hold(entry: Entry): HeldEntry {
  const text = startOf(
    textOf(entry),
    entry.kind === 'message' ? MAX_MESSAGE_CHARACTERS : MAX_TOOL_CHARACTERS,
  );
  const omitted = textOf(entry).length - text.length;
  return entry.kind === 'call'
    ? { ...entry, summary: startOf(entry.summary, MAX_SUMMARY_CHARACTERS), input: text, omitted }
    : { ...entry, text, omitted };
}

export async function readPage(
  history: History,
  session: StoredSession,
  reading: ReadOptions,
): Promise<Page> {
  const entries: HeldEntry[] = [];
  let characters = 0;
  let more = false;
  for await (const entry of history.read(session, { ...reading, withRewound: true })) {
    more = entries.length >= PAGE.entries || characters >= PAGE.characters;
    if (more) break;
    const held = hold(entry);
    entries.push(held);
    characters += textOf(held).length;
  }
  return { entries: reading.backwards ? entries.reverse() : entries, more };
}

/** As many of the first entries as a window holds. */
export function keepFirst(entries: readonly HeldEntry[]): HeldEntry[] {
  let characters = 0;
  return entries
    .slice(0, WINDOW.entries)
    .filter((entry) => (characters += textOf(entry).length) <= WINDOW.characters);
}

export function keepLast(entries: readonly HeldEntry[]): HeldEntry[] {
  return keepFirst(entries.toReversed()).reverse();
}

/** Uncut. A reading leaves out the position that it starts from, so this starts from the entry before. */
export async function readWhole(history: History, session: StoredSession, position: number): Promise<string> {
  const before = await first(history.read(session, { from: position, backwards: true, withRewound: true }));
  const entry = await first(history.read(session, { from: before?.position, withRewound: true }));
  if (entry?.position !== position) throw new Error(l10n.t('This is no longer in the transcript.'));
  return textOf(entry);
}

/** The session as it is now. */
export async function findAgain(history: History, session: StoredSession): Promise<StoredSession> {
  const { id, file } = session.transcript;
  const found = await history.find(id, session.home);
  if (!found) throw new Error(l10n.t('The transcript is gone from {0}.', file));
  return found;
}
