// A connection to a host carries lines of JSON: first its greeting, then our orders and its reports.
// A host never asks for anything. It answers, and keeps up to date the feeds that we follow.
import * as z from 'zod';
import { Decision } from '../../../shared/attention';
import { MAX_PATH_LENGTH, MAX_SEARCH_LENGTH } from '../../../shared/inputLimits';
import { AgentId, Id } from '../../../shared/model';
import { SessionFilter } from '../../../shared/sessions';
import { TranscriptIntent } from '../../../shared/transcript';
import { LongText } from '../../workspaces/arguments';
import { AgentsOnHost } from './agents';
import { Count, FarId, listOf, textOf, Time, Words } from './fields';
import { ConversationOnHost, PreviewOnHost, SearchOnHost, UsageOnHost } from './reading';

/** Raise it with any change that the other side's last release would refuse or misread. */
export const PROTOCOL = 1;

/** We send one this often. A host that hears nothing for six of them takes the connection for dead. */
export const PING_MS = 10_000;

/** These two are in every version's greeting. */
export const Versions = z.object({ protocol: z.int(), version: textOf(40).pipe(Words) });
export const Greeting = Versions.extend({
  /** The same under every name that leads to this user on this machine. */
  identity: Words,
  zone: Words,
  now: Time,
});
export type Greeting = z.infer<typeof Greeting>;

export const Topic = z.discriminatedUnion('of', [
  z.object({ of: z.literal('agents'), translations: z.record(z.string(), z.string()).optional() }),
  z.object({ of: z.literal('preview'), session: FarId }),
  z.object({
    of: z.literal('search'),
    text: z.string().max(MAX_SEARCH_LENGTH),
    filter: SessionFilter.optional(),
    file: z.string().max(MAX_PATH_LENGTH).optional(),
  }),
  z.object({
    of: z.literal('conversation'),
    session: FarId,
    position: z.number().optional(),
    find: z.string().max(MAX_SEARCH_LENGTH).optional(),
  }),
]);
export type Topic = z.infer<typeof Topic>;

export const FEEDS = {
  agents: AgentsOnHost,
  preview: PreviewOnHost,
  search: SearchOnHost,
  conversation: ConversationOnHost,
};
export type FeedOf<Of extends Topic['of']> = z.infer<(typeof FEEDS)[Of]>;

/** A session's id, or a terminal's while it is at a dialog before its session. */
const onAgent = z.object({ agent: FarId });
const Path = z.string().max(MAX_PATH_LENGTH);
const Done = z
  .unknown()
  .optional()
  .transform(() => undefined);

export const Outcome = z.union([z.object({ failure: Words }), z.object({ value: z.unknown().optional() })]);
export type Outcome = z.infer<typeof Outcome>;

/** Of each, its argument and its answer. */
export const REQUESTS = {
  /** Says what became of a request that was to be done once. One that has not begun by now never will. */
  settle: [z.object({ once: Id }), Outcome.nullable()],
  command: [
    z.object({ args: z.array(z.string()), input: z.string(), endsWithCaller: z.boolean() }),
    z.object({ code: z.int(), stdout: z.string(), stderr: textOf(100_000) }),
  ],
  findTerminal: [
    z.object({ name: z.string() }),
    z.object({
      terminalId: Id,
      name: Words,
      sessionId: FarId.optional(),
      state: z.enum(['running', 'closed']),
    }),
  ],
  answer: [z.object({ request: Id, decision: Decision }), Done],
  reply: [onAgent.extend({ text: LongText }), Done],
  cancelReply: [onAgent.extend({ reply: Id }), Done],
  continue: [onAgent, Done],
  join: [onAgent, Done],
  markRead: [onAgent, Done],
  stop: [onAgent, Done],
  /** Says where an agent is to be found: in a holder, or in the window of a folder, which then shows its tab. */
  locate: [onAgent, z.object({ held: Id.optional(), folder: Path })],
  claim: [z.object({ key: z.string(), outlet: z.enum(['toast', 'system', 'command']) }), z.boolean()],
  readWhole: [z.object({ session: FarId, position: z.number() }), z.string().optional()],
  usage: [
    z.object({
      spans: z
        .array(
          z.object({ since: Count, step: z.enum(['hour', 'day', 'month']), sessionId: FarId.optional() }),
        )
        .max(3),
    }),
    UsageOnHost,
  ],
  /** What New Agent can choose from. */
  choices: [z.object({}), z.object({ folders: listOf(Path, 200), agents: listOf(AgentId, 50) })],
  start: [
    z.object({
      task: LongText,
      folder: Path,
      agent: AgentId,
      model: z.string(),
      worktree: z.union([z.boolean(), z.string()]),
      mode: z.string(),
    }),
    z.object({ terminalId: Id, name: Words }),
  ],
} as const;
export type Asked = keyof typeof REQUESTS;
export type ArgumentOf<Name extends Asked> = z.infer<(typeof REQUESTS)[Name][0]>;
export type AnswerOf<Name extends Asked> = z.infer<(typeof REQUESTS)[Name][1]>;

/** From us. `id` numbers the requests and the feeds of one connection. */
export const Order = z.discriminatedUnion('type', [
  z.object({ type: z.literal('ping') }),
  z.object({
    type: z.literal('ask'),
    id: z.int(),
    name: z.string(),
    argument: z.unknown(),
    once: Id.optional(),
  }),
  z.object({ type: z.literal('follow'), id: z.int(), topic: Topic }),
  z.object({ type: z.literal('tell'), id: z.int(), intent: TranscriptIntent }),
  z.object({ type: z.literal('leave'), id: z.int() }),
]);
export type Order = z.infer<typeof Order>;

/** From the host. A feed is a text of JSON, and each report on it says what has changed in that. */
export const Report = z.discriminatedUnion('type', [
  z.object({ type: z.literal('pong'), now: Time }),
  z.object({ type: z.literal('answer'), id: z.int(), outcome: Outcome }),
  z.object({
    type: z.literal('feed'),
    id: z.int(),
    head: z.int().nonnegative(),
    text: z.string(),
    tail: z.int().nonnegative(),
  }),
]);
export type Report = z.infer<typeof Report>;
