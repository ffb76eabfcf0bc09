import { join } from 'node:path';
import * as z from 'zod';
import { Id } from '../../../shared/model';
import { Documents } from '../../system/documents';
import type { ReportError } from '../../system/errors';
import { SnapshotSession } from '../format';

/** In an offer, the window that is restoring it. If that window dies, it is offered again. */
const TakenBy = Id.optional();

const RecordedTerminal = z.object({
  id: Id,
  /** Of its window. */
  windowId: Id,
  scope: z.string(),
  shell: z.object({ pid: z.number(), start: z.number() }).optional(),
  goneAt: z.number().optional(),
  /** It went while its window lived: by the user's hand, unless the machine was shutting down. */
  closed: z.boolean().optional(),
  takenBy: TakenBy,
});
export type RecordedTerminal = z.infer<typeof RecordedTerminal>;

/** One that no saved terminal has. */
export const OpenSession = z.object({
  row: SnapshotSession,
  pid: z.number().optional(),
  inEditor: z.boolean(),
  goneAt: z.number().optional(),
  takenBy: TakenBy,
});
export type OpenSession = z.infer<typeof OpenSession>;

const OpenSet = z.object({ terminals: z.array(RecordedTerminal), sessions: z.array(OpenSession) });
export type OpenSet = z.infer<typeof OpenSet>;

const ActiveWorkspace = z.object({ scope: z.string(), id: Id });
export type ActiveWorkspace = z.infer<typeof ActiveWorkspace>;

/** What an editor has made of its dead windows' presence files. */
export const OpenRecord = z.looseObject({
  version: z.int().positive(),
  /** The dead windows that have been examined, or that another window has outlived. */
  doneWith: z.array(Id).optional(),
  /** What these windows had open and no presence file stands for: shells that have survived, and all of an earlier release. */
  windowIds: z.array(Id).optional(),
  open: OpenSet.optional(),
  /** What was lost, until it is back or dismissed. */
  offer: OpenSet.extend({ stoppedAt: z.number(), active: z.array(ActiveWorkspace).optional() }).optional(),
});
export type OpenRecord = z.infer<typeof OpenRecord>;

export const NOTHING: OpenSet = { terminals: [], sessions: [] };

/** By editor id. */
export function openRecords(dataFolder: string, reportError: ReportError): Documents<OpenRecord> {
  const kind = {
    schema: OpenRecord,
    empty: { version: 1 },
    fileOf: (id: string) => join(dataFolder, 'recovery', `${id}.json`),
    lockOf: (id: string) => join(dataFolder, 'locks', `${id}.recovery`),
  };
  return new Documents<OpenRecord>(kind, reportError);
}

/** Its time is an editor's last sign of life. */
export function heartbeatFileOf(dataFolder: string, editorId: string): string {
  return join(dataFolder, 'alive', editorId);
}

export function countOf({ terminals, sessions }: OpenSet): number {
  return terminals.length + sessions.length;
}

export function without(set: OpenSet, others: OpenSet): OpenSet {
  return {
    terminals: set.terminals.filter(({ id }) => !others.terminals.some((other) => other.id === id)),
    sessions: set.sessions.filter(
      ({ row }) => !others.sessions.some((other) => other.row.sessionId === row.sessionId),
    ),
  };
}

export function only(set: OpenSet, keeps: (entry: RecordedTerminal | OpenSession) => boolean): OpenSet {
  return { terminals: set.terminals.filter(keeps), sessions: set.sessions.filter(keeps) };
}

export function together(first: OpenSet, second: OpenSet): OpenSet {
  const rest = without(second, first);
  return {
    terminals: [...first.terminals, ...rest.terminals],
    sessions: [...first.sessions, ...rest.sessions],
  };
}
