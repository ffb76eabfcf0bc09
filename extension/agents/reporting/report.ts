import * as z from 'zod';
import { Id } from '../../../shared/model';
import { Origin } from '../../system/origin';
import { lenient } from '../lenient';

const Activity = z.discriminatedUnion('state', [
  z.object({ state: z.literal('idle'), cutOffAt: z.number().optional(), stoppedAt: z.number().optional() }),
  z.object({ state: z.literal('working'), retrying: z.boolean().optional() }),
  z.object({ state: z.literal('waiting'), on: z.enum(['permission', 'question', 'dialog']) }),
  z.object({ state: z.literal('error'), reason: z.string().optional() }),
]);

/** `details` are in the agent's own words, which its `offerOf` reads. */
const Request = z.object({ id: z.string(), details: z.unknown(), canAnswer: z.boolean() });
export type ReportedRequest = z.infer<typeof Request>;

const Shown = z.object({
  id: Id,
  loadedAt: z.number(),
  cwd: z.string(),
  name: lenient(z.string()),
  /** Its conversation is stored, and so can be resumed. */
  recorded: z.boolean(),
  mode: lenient(z.object({ fullAccess: z.boolean(), at: z.number() })),
  activity: lenient(Activity),
  activeAt: z.number(),
  turnStartedAt: lenient(z.number()),
  lastReply: lenient(z.object({ at: z.number(), text: z.string() })),
  hasBackgroundJob: lenient(z.boolean()),
  args: lenient(z.array(z.string())),
  requests: z.array(Request).catch([]),
});
export type Shown = z.infer<typeof Shown>;

/** A plugin outlives an update of ours, so a later release must still read this. */
export const Report = z.object({
  agentLabel: z.string(),
  /** The agent's. A plugin may run in a process of its own. */
  pid: z.int().positive(),
  writer: z.object({ pid: z.int().positive(), startedAt: z.number(), procStart: lenient(z.string()) }),
  origin: lenient(Origin),
  homeFolder: z.string(),
  extrasFolder: z.string(),
  /** The conversation on its screen. */
  shown: Shown.optional(),
  /** By id, when it left each of the last few that it showed before. */
  left: z.record(z.string(), z.number()).catch({}),
});
export type Report = z.infer<typeof Report>;
