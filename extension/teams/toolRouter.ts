import type * as z from 'zod';
import {
  type ToolAnswer,
  type ToolCall,
  type ToolInput,
  toolInputsFor,
  type ToolName,
  toolsOf,
} from '../../shared/teamTools';
import { teamAgents } from '../agents';
import type { LaunchFiles } from '../launch/launchFiles';
import type { AuditLog } from '../messages/auditLog';
import { type CallCounter, MAX_CALLS_A_MINUTE, TOO_MANY_CALLS } from '../system/callCounter';
import { messageOf } from '../system/errors';
import { parseValue } from '../system/json';
import { shortened } from '../system/text';
import { type Member, memberOf } from '../workspaces/roles';
import type { WorkspaceStore } from '../workspaces/store';

export interface ToolContext extends Pick<ToolCall, 'callId' | 'calledAt'> {
  readonly caller: Member;
  readonly signal: AbortSignal;
}

/** Each returns what the model gets as JSON, or throws its refusal. */
export type Tools<Names extends ToolName = ToolName> = {
  readonly [Name in Names]: (input: ToolInput<Name>, context: ToolContext) => Promise<object> | object;
};

interface Parts {
  readonly store: WorkspaceStore;
  readonly launchFiles: Pick<LaunchFiles, 'accepts'>;
  readonly audit: AuditLog;
  readonly tools: Tools;
  readonly calls: CallCounter;
}

/** Decides who may call what. The token names the terminal, and its role at this moment does the rest. */
export async function answerToolCall(call: ToolCall, signal: AbortSignal, parts: Parts): Promise<ToolAnswer> {
  const { store, launchFiles, audit, tools, calls } = parts;
  // By token, so that the server of an earlier launch cannot use up the calls of this one.
  const excess = calls.count(call.token) - MAX_CALLS_A_MINUTE;
  // Only the first goes on to the log, which an agent in a loop would fill.
  if (excess > 1) return { refused: true, text: TOO_MANY_CALLS };
  await store.reload();
  const located = store.locate(call.terminalId);
  try {
    if (excess > 0) throw new Error(TOO_MANY_CALLS);
    if (!(await launchFiles.accepts(call.terminalId, call.token))) {
      throw new Error('This token is not that of the latest launch of its terminal.');
    }
    const caller = memberOf(located);
    if (!caller) throw new Error('This terminal has no role in a team.');
    const { kind } = caller.role;
    const tool = toolsOf[kind].find((name) => name === call.tool);
    if (!tool) throw new Error(`The ${kind} role has only these tools: ${toolsOf[kind].join(', ')}.`);
    return {
      refused: false,
      text: JSON.stringify(await use(tools, tool, call.input, { ...call, caller, signal })),
    };
  } catch (error) {
    const text = messageOf(error);
    if (located && !signal.aborted) {
      const entry = {
        event: 'refusal',
        from: located.terminal.name,
        text: `${shortened(call.tool, 100)}: ${text}`,
      };
      await audit.record(located.workspace.id, entry);
    }
    return { refused: true, text };
  }
}

function use<Name extends ToolName>(
  tools: Tools<Name>,
  name: Name,
  input: unknown,
  context: ToolContext,
): Promise<object> | object {
  const inputs = toolInputsFor(teamAgents().map(({ id }) => id));
  const parsed = parseValue(inputs[name] as z.ZodType as z.ZodType<ToolInput<Name>>, input ?? {});
  if (!parsed.ok) throw new Error(`Wrong input. ${parsed.reason}`);
  return tools[name](parsed.value, context);
}
