import * as z from 'zod';
import type { SessionChanges, Tally } from './changes';

const FileId = z.string().min(1).max(200);
const Turn = z.int().positive();

/** From the Changes pane to the host, which knows the session. Most name the action that they run. */
export const ChangesIntent = z.discriminatedUnion('does', [
  /** Saying it again reads the files afresh. */
  z.strictObject({ does: z.literal('show') }),
  z.strictObject({ does: z.literal('hide') }),
  z.strictObject({
    does: z.literal('showChanges'),
    turn: Turn.optional(),
    file: FileId.optional(),
    others: z.literal(true).optional(),
  }),
  z.strictObject({ does: z.literal('markReviewed'), file: FileId, reviewed: z.boolean() }),
  z.strictObject({ does: z.literal('commitChanges'), turn: Turn.optional() }),
  z.strictObject({ does: z.literal('undoTurn'), turn: Turn, putBack: z.boolean() }),
]);
export type ChangesIntent = z.infer<typeof ChangesIntent>;

export interface ChangesPaneState {
  /** Of files, for its tab. */
  readonly count: number;
  /** Null while it is read, and while the pane is not on screen. */
  readonly listing: SessionChanges | null;
  readonly problem: string | null;
}

/** More rows than any screen shows at once. */
export const MOST_IN_SIGHT = 200;

export interface TallyState {
  /** By session id, of those that have edits. */
  readonly tallies: Readonly<Record<string, Tally>>;
}
