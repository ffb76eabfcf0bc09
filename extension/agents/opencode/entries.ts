// A call and its result share a row, and a prompt can be sent between the two. So entries are ordered by their
// times and not by their rows, which keeps whatever is new at the end.
import type { Entry, ReadOptions } from '../archive';
import { contentsOf } from './contents';
import { type Message, type Page, readPages, timeOfMessage } from './messages';
import { readSession } from './sessions';

const POSITIONS_PER_MS = 1000;

/** Where the turns that were taken back begin. */
export interface Revert {
  readonly at: number;
  readonly messageID: string;
  readonly partID?: string;
}

export async function readRevert(file: string, session: string): Promise<Revert | undefined> {
  const revert = (await readSession(file, session))?.revert;
  const at = revert && (await timeOfMessage(file, revert.messageID));
  return revert && at !== undefined ? { ...revert, at } : undefined;
}

export function isRewound({ id, at }: Message, revert: Revert | undefined, partId = ''): boolean {
  if (!revert) return false;
  if (id === revert.messageID) return partId >= (revert.partID ?? '');
  return at === revert.at ? id > revert.messageID : at > revert.at;
}

export async function* readEntries(
  file: string,
  session: string,
  reading: ReadOptions,
): AsyncGenerator<Entry> {
  const { from, backwards, messagesOnly, withRewound, asWritten } = reading;
  const revert = asWritten ? undefined : await readRevert(file, session);
  const isWanted = (entry: Entry): boolean =>
    (from === undefined || (backwards ? entry.position < from : entry.position > from)) &&
    (!messagesOnly || entry.kind === 'message' || 'leftOut' in entry) &&
    (withRewound === true || !entry.rewound);
  const at = from === undefined ? undefined : Math.floor(from / POSITIONS_PER_MS);
  for await (const page of readPages(file, session, { at, backwards })) {
    const entries = entriesIn(page, reading, revert).filter(isWanted);
    yield* backwards ? entries.reverse() : entries;
  }
}

/** Their positions are the same wherever a page begins or ends. */
export function entriesIn({ messages, until }: Page, reading: ReadOptions, revert?: Revert): Entry[] {
  const starts = messages.filter(({ isAssistant }) => isAssistant).map(({ at }) => at);
  const entries = messages.flatMap((message) => {
    const nextStep = starts.find((start) => start > message.at) ?? until;
    return contentsOf(message, reading).map(({ content, at: recorded, partId }): Entry => {
      // The clock may have been set meanwhile.
      const at = Math.min(Math.max(recorded, message.at), nextStep);
      // A step can end in the millisecond in which the next begins. Each has half of it.
      const position = at * POSITIONS_PER_MS + (at === message.at ? POSITIONS_PER_MS / 2 : 0);
      return { ...content, at, position, ...(isRewound(message, revert, partId) && { rewound: true }) };
    });
  });
  let last = -1;
  return entries
    .sort((a, b) => a.position - b.position)
    .map((entry) => ({ ...entry, position: (last = Math.max(last + 1, entry.position)) }));
}
