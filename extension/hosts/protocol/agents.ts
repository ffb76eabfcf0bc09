// What a host tells of its agents.
import * as z from 'zod';
import { AgentId, Id } from '../../../shared/model';
import { Agent, Count, FarId, Flag, listOf, listWithIds, Time, Words } from './fields';

const MOST_SESSIONS = 500;
const MOST_SUBAGENTS = 50;
const MOST_ALERTS = 50;

export const Status = z.object({
  status: z.enum([
    ...(['loading', 'working', 'waiting', 'idle', 'interrupted'] as const),
    ...(['limited', 'error', 'open', 'closed'] as const),
  ]),
  hint: Words.optional(),
  detail: Words.optional(),
  unanswered: Flag,
  retrying: Flag,
  uncertain: Flag,
  resetsAt: Time.optional(),
});

/** Of a menu, only what can be done from here. */
export const Menu = z.object({
  target: z.object({ terminal: Id.optional() }),
  conditions: z.object({ unread: Flag, canReply: Flag, unseen: Flag }),
});

export const Past = z.object({
  id: FarId,
  agent: Agent,
  title: Words,
  cwd: Words.optional(),
  repository: Words.optional(),
  project: Words.optional(),
  branch: Words.optional(),
  account: Words.optional(),
  updatedAt: Time,
});

const Live = z.object({
  ...Past.shape,
  ...Status.shape,
  doing: Words.optional(),
  said: Words.optional(),
  where: Words.optional(),
  model: Words.optional(),
  context: z.object({ used: Count, window: Count.optional() }).optional(),
  inferred: z.boolean(),
  since: Time,
  menu: Menu,
});
export type LiveOnHost = z.infer<typeof Live>;

/** It is never cut, since the user would allow what they have not seen. */
const Whole = z.string().max(200_000);

const Prompt = z.object({
  ask: z.discriminatedUnion('kind', [
    z.object({ kind: z.enum(['action', 'change']), title: Whole, body: Whole, reason: Whole.optional() }),
    z.object({ kind: z.literal('plan'), body: Whole }),
    z.object({
      kind: z.literal('questions'),
      questions: z
        .array(
          z.object({
            text: Whole,
            options: z.array(z.object({ label: Whole, description: Whole.optional() })).max(100),
            multiple: z.boolean(),
          }),
        )
        .max(20),
    }),
  ]),
  request: Id.optional(),
  always: z
    .array(z.object({ words: Words, subjects: z.array(Whole).max(100) }))
    .max(20)
    .optional(),
  takesReason: Flag,
});

const Need = z.object({
  id: FarId,
  menu: Menu,
  agent: Agent.optional(),
  name: Words,
  project: Words.optional(),
  branch: Words.optional(),
  since: Time,
  uncertain: z.boolean(),
  detail: Words.optional(),
  prompts: listOf(Prompt, 20),
  canJoin: Flag,
  limit: z
    .object({ key: Words, resetsAt: Time.optional(), account: Words.optional(), goesOnItself: Flag })
    .optional(),
});

const Marks = z.object({
  id: FarId,
  unread: z.literal(true).optional(),
  contextFull: Count.optional(),
  canContinue: z.literal(true).optional(),
  reply: z.object({ stuck: z.boolean(), text: Words }).optional(),
  held: Words.optional(),
  collisions: listOf(Words, 10).optional(),
});

const Alert = z.object({
  kind: z.enum(['waiting', 'finished', 'error', 'limited', 'limitReset', 'contextFull']),
  key: Words,
  subject: z.object({
    id: FarId,
    title: Words,
    workspace: Words.optional(),
    cwd: Words.optional(),
    agent: AgentId.optional(),
    sessionId: FarId.optional(),
    uncertain: Flag,
    quote: Words.optional(),
    contextUsed: Count,
    isMuted: z.boolean(),
  }),
});

export const AgentsOnHost = z.object({
  sessions: listWithIds(Live.extend({ subagents: listWithIds(Live, MOST_SUBAGENTS) }), MOST_SESSIONS),
  needs: listWithIds(Need, MOST_SESSIONS),
  marks: listOf(Marks, MOST_SESSIONS),
  alerts: listOf(Alert, MOST_ALERTS),
  /** Why its status may be out of date. */
  problems: listOf(Words, 3),
  /** A remote window on it has the focus. */
  isFocused: z.boolean(),
});
export type AgentsOnHost = z.infer<typeof AgentsOnHost>;
