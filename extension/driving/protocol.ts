// What the command line asks of a peer, and what it gets back.
import * as z from 'zod';
import { Decision } from '../../shared/attention';
import { AgentId, Id, Name } from '../../shared/model';
import { FilePath, LongText, Reference } from '../workspaces/arguments';

/** Of the command's own shell. They stay in memory, and only an agent that starts without a tab gets them. */
const Variables = z.record(z.string(), z.string().optional());

/** The caller makes up each id, so that asking again after a peer has gone does nothing twice. */
export const REQUESTS = {
  startAgent: z.strictObject({
    terminal: Id,
    agent: AgentId,
    prompt: LongText,
    args: z.array(z.string()).max(200),
    cwd: FilePath,
    workspace: Name.optional(),
    name: Name.optional(),
    worktree: z.string().trim().min(1).optional(),
    env: Variables,
  }),
  openWorkspace: z.strictObject({ workspace: Reference, env: Variables }),
  stopTerminal: z.strictObject({ terminal: Id }),
  sendMessage: z.strictObject({ terminal: Id, id: Id, text: LongText.trim().min(1) }),
  listNeeds: z.strictObject({}),
  answerNeed: z.strictObject({ request: Id, decision: Decision }),
  awaitTurn: z.strictObject({ state: z.string(), ms: z.int().nonnegative().max(60_000) }),
};

const Fate = z.object({
  terminalId: z.string(),
  name: z.string(),
  state: z.enum(['started', 'running', 'waiting', 'stopped', 'closed', 'asleep', 'skipped', 'failed']),
  sessionId: z.string().optional(),
  reason: z.string().optional(),
});
/** What became of a terminal. */
export type Fate = z.infer<typeof Fate>;

/** From a window in whose tabs it cannot be done, as when its editor is cut off from it. */
export const NOT_HERE = 'not here';

export const ANSWERS = {
  startAgent: Fate,
  openWorkspace: z.array(Fate),
  stopTerminal: Fate,
  sendMessage: z.object({ state: z.enum(['delivered', 'queued', 'held']), reason: z.string().optional() }),
  listNeeds: z.array(
    z.object({
      id: z.string().nullable(),
      agent: z.string().nullable(),
      sessionId: z.string().nullable(),
      terminalId: z.string().nullable(),
      title: z.string(),
      ask: z.looseObject({ kind: z.string() }),
      /** The same, for people. */
      lines: z.array(z.string()),
    }),
  ),
  answerNeed: z.object({ answered: z.boolean() }),
  awaitTurn: z.object({
    isOver: z.boolean(),
    status: z.string(),
    sessionId: z.string().optional(),
    detail: z.string().optional(),
    /** Why what was waited for will not come. */
    failure: z.string().optional(),
  }),
};

export type Asked = keyof typeof REQUESTS;
export type RequestOf<Action extends Asked> = z.input<(typeof REQUESTS)[Action]>;
export type AnswerOf<Action extends Asked> = z.infer<(typeof ANSWERS)[Action]>;
