import * as z from 'zod';
import { Name, type RoleKind } from './model';

export const TOOL_SERVER_NAME = 'workspace_team';
export const MAX_MEMBERS = 6;
export const MAX_TEXT_LENGTH = 64_000;
export const MAX_DESCRIPTION_LENGTH = 20_000;
const MAX_AFTER = 10;
const DEFAULT_WAIT_SECONDS = 600;
export const MAX_WAIT_SECONDS = 3600;

const text = (most: number): z.ZodString => z.string().trim().min(1).max(most);
const anyCase = <Value extends string>(choices: readonly Value[]): z.ZodType<Value> =>
  z.preprocess(
    (value) => choices.find((each) => each.toLowerCase() === String(value).trim().toLowerCase()) ?? value,
    z.enum(choices),
  );

const AgentName = text(200).describe("A terminal's name or id, as list_agents gives it");
const DispatchId = text(64).toLowerCase();

export const TaskOutcome = z.enum(['succeeded', 'failed', 'blocked']);
export type TaskOutcome = z.infer<typeof TaskOutcome>;

/** `agentIds` are those that a member can be, the default first. */
// eslint-disable-next-line @typescript-eslint/explicit-function-return-type -- the types are inferred from it
export const toolInputsFor = (agentIds: readonly string[]) => ({
  list_agents: z.object({}),
  read_transcript: z.object({
    agent: AgentName,
    last: z.int().min(1).max(100).default(10).describe('How many of the latest messages'),
  }),
  dispatch: z.object({
    agent: AgentName,
    task: text(MAX_TEXT_LENGTH),
    after: z
      .preprocess((ids) => (typeof ids === 'string' ? [ids] : ids), z.array(DispatchId).max(MAX_AFTER))
      .optional()
      .describe('Dispatch ids that must succeed first. It gets their results and commits'),
  }),
  wait: z.object({
    dispatch_ids: z
      .array(DispatchId)
      .max(100)
      .optional()
      .describe("By default, all that are open and each worker's latest"),
    timeout_seconds: z.number().min(0).max(MAX_WAIT_SECONDS).default(DEFAULT_WAIT_SECONDS),
  }),
  report: z.object({ text: text(MAX_TEXT_LENGTH) }),
  propose_team: z.object({
    members: z
      .array(
        z.strictObject({
          name: Name.describe('Short. It also names the terminal and the branch'),
          description: text(MAX_DESCRIPTION_LENGTH).describe(
            'The role in Markdown: what it owns and how it works',
          ),
          agent: anyCase(agentIds)
            .optional()
            .describe(`${agentIds[0] ?? ''} by default`),
          model: z.string().trim().max(200).optional().describe('opus, sonnet, haiku or a full name'),
        }),
      )
      .min(1)
      .max(MAX_MEMBERS),
  }),
  report_done: z.object({
    dispatch_id: DispatchId.describe('From the head of the task'),
    outcome: anyCase(TaskOutcome.options),
    summary: text(8000).describe('What was done and how it was checked, or what stands in the way'),
    files: z.array(text(500)).max(500).describe('The paths that you changed. Empty if none'),
  }),
});

type ToolInputs = ReturnType<typeof toolInputsFor>;

export type ToolName = keyof ToolInputs;
export type ToolInput<Name extends ToolName> = z.infer<ToolInputs[Name]>;

/** A worker cannot dispatch, so delegation is never more than one level deep. */
export const toolsOf: Readonly<Record<RoleKind, readonly ToolName[]>> = {
  orchestrator: ['list_agents', 'read_transcript', 'dispatch', 'wait', 'report', 'propose_team'],
  worker: ['report_done'],
};

/** From a tool server to the window that has its terminal. A server outlives an update, so this stays as it is. */
export const ToolCall = z.object({
  terminalId: z.string(),
  token: z.string(),
  /** The same when a call is repeated after a reload, so that it takes effect once. */
  callId: z.string().regex(/^[0-9a-f]{12}$/),
  tool: z.string(),
  input: z.unknown(),
  /** When the agent made the call, in epoch milliseconds. */
  calledAt: z.number(),
});
export type ToolCall = z.infer<typeof ToolCall>;

export const ToolAnswer = z.object({ refused: z.boolean(), text: z.string() });
export type ToolAnswer = z.infer<typeof ToolAnswer>;
