import { join } from 'node:path';
import * as z from 'zod';
import { digestOf } from '../system/digest';
import { Documents } from '../system/documents';
import type { ReportError } from '../system/errors';

const Undo = z.looseObject({
  /** The ids of the turn's edits when it was undone. */
  edits: z.array(z.string()),
  /** The folder in the trash that has each file as it was and as it became, by its index. */
  copies: z.string().regex(/^[\w-]+\.\d+\.undo$/),
  /** With its mode before and after. A file that was not there has none. */
  files: z.array(z.looseObject({ path: z.string(), before: z.int().optional(), after: z.int().optional() })),
  /** False while the files are being written, and so after a crash. */
  isComplete: z.boolean(),
});
export type Undo = z.infer<typeof Undo>;

const Notes = z.looseObject({
  version: z.literal(1),
  /** By path, a digest of the file as it was marked. */
  reviewed: z.record(z.string(), z.string()),
  /** Oldest first. */
  undone: z.array(Undo),
});
export type Notes = z.infer<typeof Notes>;

/** By session id: what the user has done with its changes. */
export type ChangeNotes = Documents<Notes>;

export function notesFolderOf(dataFolder: string): string {
  return join(dataFolder, 'changes');
}

export function openChangeNotes(dataFolder: string, reportError: ReportError): ChangeNotes {
  const fileOf = (id: string): string => join(notesFolderOf(dataFolder), `${digestOf(id, 32)}.json`);
  const lockOf = (id: string): string => join(dataFolder, 'locks', `${digestOf(id, 32)}.changes`);
  const empty: Notes = { version: 1, reviewed: {}, undone: [] };
  return new Documents({ schema: Notes, empty, fileOf, lockOf }, reportError);
}
