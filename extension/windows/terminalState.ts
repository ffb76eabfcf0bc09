import * as z from 'zod';
import { EXTRAS } from '../agents/extras';

const since = z.number();

/** How far the program in a terminal has come. */
const Run = z.discriminatedUnion('phase', [
  z.object({ phase: z.literal('opening'), since }),
  /** The command is typed and its session has not shown up yet. */
  z.object({ phase: z.literal('starting'), since }),
  z.object({ phase: z.literal('live'), since }),
  z.object({
    phase: z.literal('exited'),
    since,
    wasLive: z.boolean(),
    code: z.number().optional(),
    /** It was never started, since another command ran in its shell. */
    inTheWay: z.boolean().optional(),
  }),
  z.object({ phase: z.literal('shell'), since }),
]);
export type Run = Readonly<z.infer<typeof Run>>;

/** Why a terminal's agent or start command is yet to be typed. `abandoned`: by the window before this one. */
const Unstarted = z.enum(['waiting', 'overdue', 'abandoned']);
export type Unstarted = z.infer<typeof Unstarted>;

const Signalled = z.union([
  z.object({ state: z.enum(['idle', 'working', 'error']) }),
  z.object({ state: z.literal('waiting'), on: z.enum(['permission', 'question', 'dialog']) }),
]);

/** What its agent should have been launched with, and was not. `exit`: it was tried, and `said` is its complaint. */
const Lack = z.object({
  extras: z.array(z.enum(EXTRAS)).readonly(),
  cause: z.enum(['version', 'policy', 'flags', 'exit']),
  said: z.string().optional(),
});
export type Lack = Readonly<z.infer<typeof Lack>>;

/** What only a terminal's own window can see. It is published, so that every window derives the same status. */
export const TerminalState = z.object({
  run: Run,
  /** Read it through `unstartedOf`. */
  unstarted: Unstarted.optional(),
  signals: z.object({ activity: Signalled.optional(), sessionIdPrefix: z.string().optional() }).optional(),
  /** When its latest signal arrived. */
  signalledAt: z.number().optional(),
  /** Present while its agent's output is being read, with when each notice last showed. */
  screen: z.object({ dialog: z.number().optional(), retry: z.number().optional() }).optional(),
  /** The flags of the kitty keyboard protocol that its agent was seen to turn on. */
  keyboardFlags: z.int().positive().optional(),
  lack: Lack.optional(),
  /** The user has started its agent by hand, and nothing tells in which conversation. */
  untraced: z.boolean().optional(),
  /** Its shell is at its prompt, as far as the editor has told. */
  atPrompt: z.boolean().optional(),
  /** Its agent should outlive the editor, and runs in no holder. */
  unkept: z.boolean().optional(),
});
export type TerminalState = Readonly<z.infer<typeof TerminalState>>;

export function isRunning({ run }: TerminalState): boolean {
  return run.phase === 'starting' || run.phase === 'live';
}

/** Undefined once anything has been started in it, by us or by hand. */
export function unstartedOf({ run, unstarted }: TerminalState): Unstarted | undefined {
  if (run.phase === 'opening') return unstarted ?? 'waiting';
  return run.phase === 'shell' ? unstarted : undefined;
}

/** Its agent asks something before it has a session, such as whether to trust the folder. */
export function isAtStartDialog({ run, screen, signals }: TerminalState): boolean {
  if (run.phase === 'live') return false;
  return (screen?.dialog ?? -1) >= run.since || signals?.activity?.state === 'waiting';
}
