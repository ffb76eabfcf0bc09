import { join } from 'node:path';
import * as l10n from '@vscode/l10n';
import * as z from 'zod';
import { Id } from '../../shared/model';
import { Documents } from '../system/documents';
import type { ReportError } from '../system/errors';
import type { Disposable, Event } from '../system/events';
import { readText } from '../system/files';
import { parseJson } from '../system/json';
import type { StoredSession } from './port';

/** The conversation that this one has taken over from. It is written before this one starts. */
const HandedFrom = z.looseObject({
  session: z.string(),
  agent: z.string(),
  /** This one's agent, and the workspace whose messages have the brief. */
  to: z.string(),
  workspace: Id,
  at: z.number(),
  isQueued: z.literal(true).optional(),
  /** Its transcript has shown the brief. */
  hasArrived: z.literal(true).optional(),
});
export type HandedFrom = z.infer<typeof HandedFrom>;

const Note = z.looseObject({
  /** In this config folder, where it is looked for to be copied. */
  pinned: z.looseObject({ agent: z.string(), folder: z.string() }).optional(),
  hidden: z.boolean().optional(),
  /** `replaces` is the name that it had in its agent. Once it has another there, that one is the newer. */
  name: z.looseObject({ text: z.string(), replaces: z.string().optional() }).optional(),
  handedFrom: HandedFrom.optional(),
});
export type Note = z.infer<typeof Note>;

const NotesFile = z.looseObject({
  version: z.int().positive(),
  conversations: z.record(z.string(), Note),
  /** The user has answered the offer to keep every conversation. */
  keepAllAnswered: z.boolean().optional(),
});
type NotesFile = z.infer<typeof NotesFile>;

/** By session id. */
export type Notes = ReadonlyMap<string, Note>;

const ID = 'notes';
const fileIn = (dataFolder: string): string => join(dataFolder, 'history', 'notes.json');

/** What the user has pinned, renamed, hidden and handed over, shared by every window on the machine. */
export class ConversationNotes implements Disposable {
  readonly onDidChange: Event;
  readonly #file: Documents<NotesFile>;
  #indexed: { readonly file: NotesFile; readonly notes: Notes } | undefined;

  constructor(dataFolder: string, reportError: ReportError) {
    const kind = {
      schema: NotesFile,
      empty: { version: 1, conversations: {} },
      fileOf: () => fileIn(dataFolder),
      lockOf: () => join(dataFolder, 'locks', 'history'),
    };
    this.#file = new Documents(kind, reportError);
    this.#file.follow([ID]);
    this.onDidChange = this.#file.onDidChange;
  }

  get all(): Notes {
    const file = this.#file.get(ID);
    if (this.#indexed?.file !== file) this.#indexed = { file, notes: notesIn(file) };
    return this.#indexed.notes;
  }

  /** Why the file cannot be read, if it cannot. `all` is then the last good reading. */
  get problem(): string | undefined {
    return this.#file.problemOf(ID);
  }

  get isKeepAllAnswered(): boolean {
    return this.#file.get(ID).keepAllAnswered === true;
  }

  /** A field that is undefined is removed. Returns whether that changed anything. */
  change(sessionId: string, change: Note): Promise<boolean> {
    return this.#file.update(ID, (file) => {
      const notes = notesIn(file);
      const fields = Object.entries({ ...notes.get(sessionId), ...change }).filter(
        ([, value]) => value !== undefined,
      );
      if (fields.length > 0) notes.set(sessionId, Object.fromEntries(fields));
      else notes.delete(sessionId);
      return { ...file, conversations: Object.fromEntries(notes) };
    });
  }

  /** `session` is as its agent names it. Without a text, it has that name again. */
  async rename({ transcript, name }: StoredSession, text: string | undefined): Promise<void> {
    await this.change(transcript.id, { name: text ? { text, ...(name && { replaces: name }) } : undefined });
  }

  async noteKeepAllAnswered(): Promise<void> {
    await this.#file.update(ID, (file) => ({ ...file, keepAllAnswered: true }));
  }

  reload(): Promise<void> {
    return this.#file.reload();
  }

  dispose(): void {
    this.#file.dispose();
  }
}

/** For a program that ends in a moment. It changes nothing: a damaged file is left for a window to set aside. */
export async function readNotes(dataFolder: string): Promise<Notes> {
  const file = fileIn(dataFolder);
  const text = await readText(file);
  if (text === undefined) return new Map();
  const parsed = parseJson(NotesFile, text);
  if (!parsed.ok) throw new Error(l10n.t('{0} cannot be read: {1}', file, parsed.reason));
  return notesIn(parsed.value);
}

function notesIn({ conversations }: NotesFile): Map<string, Note> {
  return new Map(Object.entries(conversations));
}
