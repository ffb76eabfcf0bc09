// What a host reads of its own files for a page: a preview, a search's hits, a conversation and usage.
import * as z from 'zod';
import { AgentId, Id } from '../../../shared/model';
import { MAX_TEXT_LENGTH } from '../../../shared/teamTools';
import { Menu, Past, Status } from './agents';
import { Count, eachOnce, Flag, listOf, listWithIds, textOf, Time, Words } from './fields';

const Role = z.enum(['user', 'assistant']);
const Snippet = z.object({ before: textOf(2000), match: textOf(2000), after: textOf(2000) });

export const PreviewOnHost = z
  .object({
    agentLabel: Words,
    messages: listOf(z.object({ role: Role, text: textOf(2000) }), 10),
    problem: Words.optional(),
  })
  .nullable();

export const SearchOnHost = z
  .object({
    state: z.enum(['running', 'done', 'cancelled', 'full']),
    hits: listOf(
      z.object({
        session: Past,
        kind: z.enum(['title', 'branch', 'file', 'command', 'message']),
        role: Role.optional(),
        position: z.number().optional(),
        snippet: Snippet,
      }),
      500,
    ),
    problems: listOf(Words, 10),
  })
  .nullable();

const Excerpt = z.object({ position: z.number(), part: Count, text: textOf(200_000), omitted: Count });

const Item = z.discriminatedUnion('kind', [
  Excerpt.extend({
    kind: z.literal('message'),
    role: Role,
    at: Time.optional().catch(undefined),
    isPlan: Flag,
    rewound: Flag,
  }),
  z.object({
    kind: z.literal('tool'),
    position: z.number(),
    tool: z.enum(['command', 'edit', 'todos', 'plan', 'read', 'search', 'notice', 'other']),
    state: z.enum(['open', 'running', 'done', 'failed', 'refused', 'unconfirmed']),
    title: Excerpt.optional(),
    input: Excerpt.optional(),
    steps: listOf(
      z.object({
        id: Words.optional(),
        label: Excerpt,
        status: z.enum(['pending', 'active', 'done', 'dropped']),
      }),
      500,
    ).optional(),
    files: listOf(
      z.object({
        path: Excerpt,
        movedTo: Excerpt.optional(),
        change: z.enum(['add', 'update', 'delete']),
        added: Count,
        removed: Count,
        hunks: Excerpt,
      }),
      500,
    ).optional(),
    moreFiles: Count.optional(),
    output: Excerpt.extend({ end: textOf(20_000) }).optional(),
    exitCode: z.number().optional(),
    rewound: Flag,
  }),
]);

const Match = z.object({
  position: z.number(),
  part: Count,
  nth: Count,
  text: textOf(2000),
  snippet: Snippet,
});

const Transcript = z.object({
  header: z.object({
    title: Words,
    agentLabel: Words,
    cwd: Words.optional(),
    project: Words.optional(),
    branch: Words.optional(),
    model: Words.optional(),
    live: z.boolean(),
  }),
  window: z
    .object({
      items: listOf(Item, 1000).transform(eachOnce(({ position }) => position)),
      earlier: z.number().optional(),
      later: z.number().optional(),
      jump: z.object({ serial: Count, position: z.number().optional(), match: Match.optional() }),
    })
    .nullable(),
  find: z
    .object({
      text: textOf(2000),
      given: Count.optional(),
      state: z.enum(['running', 'done', 'full', 'failed']),
      count: Count,
      index: Count.optional(),
      problem: Words.optional(),
    })
    .nullable(),
  problem: Words.nullable(),
});

const Reply = z.object({
  id: Id,
  text: textOf(MAX_TEXT_LENGTH),
  fate: Words,
  stuck: z.boolean(),
  canCancel: z.boolean(),
});

export const ConversationOnHost = z.object({
  detail: Status.extend({
    title: Words,
    menu: Menu,
    refusal: Words.optional(),
    replies: listWithIds(Reply, 50),
  }).nullable(),
  transcript: z
    .union([Transcript, z.object({ header: z.undefined().optional(), problem: Words.optional() })])
    .nullable(),
});
export type ConversationOnHost = z.infer<typeof ConversationOnHost>;

const Cell = z.object({
  from: Time,
  agent: AgentId,
  // A file of any name is a conversation, and its tokens count though it cannot be opened from here.
  sessionId: textOf(100).transform((id) => id.replace(/[^\w.:-]/g, '_')),
  model: Words.optional(),
  title: Words.optional(),
  project: z.object({ root: Words, name: Words }).optional(),
  input: Count,
  output: Count,
  cacheRead: Count,
  cacheWrite: Count,
  cost: Count.optional(),
  lacksCost: Flag,
});

/** A sum that left something out would be wrong, so these lists are whole or refused. */
export const UsageOnHost = z.object({
  cells: z.array(z.array(Cell).max(100_000)).max(3),
  problems: listOf(Words, 10),
});
export type UsageOnHost = z.infer<typeof UsageOnHost>;
