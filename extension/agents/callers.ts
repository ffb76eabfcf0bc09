import { callerOf as claudeCallerOf } from './claude/registry';
import { callerOf as codexCallerOf } from './codex/meta';
import type { ToolCallOrigin } from './extras';
import { reportOfCaller } from './reporting/caller';

// Apart from `Agent`, so that a tool server, of which each terminal runs one, loads no more than this.

export interface CallingConversation {
  readonly agentLabel: string;
  readonly id: string;
}

/** The conversation that made a tool call, if its agent tells. */
export async function conversationBehind(origin: ToolCallOrigin): Promise<CallingConversation | undefined> {
  const thread = codexCallerOf(origin);
  if (thread !== undefined) return { agentLabel: 'Codex', id: thread };
  const session = await claudeCallerOf(origin);
  if (session !== undefined) return { agentLabel: 'Claude', id: session };
  const report = await reportOfCaller(origin);
  return report?.shown && { agentLabel: report.agentLabel, id: report.shown.id };
}
