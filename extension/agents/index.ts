import { join } from 'node:path';
import * as l10n from '@vscode/l10n';
import type { AgentLabel } from '../../shared/agents';
import type { AgentId } from '../../shared/model';
import type { Home } from './archive';
import { bob } from './bob';
import { claude } from './claude';
import { codex } from './codex';
import { copilot } from './copilot';
import type { Agent, TerminalAgent } from './descriptor';
import { opencode } from './opencode';
import { pi } from './pi';

export type * from './activity';
export type * from './agent';
export type * from './archive';
export { flagsNamedIn, isFlag, nameOfFlag, readFlag } from './arguments';
export type * from './carrying';
export { MODE_LIMIT } from './choices';
export { appendMissing, firstUniqueLine, hasEveryRecordOf, startsEarlier } from './claude/transcriptMerge';
export type * from './descriptor';
export * from './extras';
export * from './findings';
export * from './quota';
export * from './relayFiles';
export { sendAnswer } from './reporting/letters';
export { reportsFolderIn } from './reporting/protocol';
export type * from './deeds';
export type * from './spending';
export { wasWrittenBy } from './writer';

export const terminalAgents: readonly TerminalAgent[] = [claude, codex, opencode, pi, copilot];
export const agents: readonly Agent[] = [...terminalAgents, bob];

/** What an outer session of any agent leaves behind, and no program of ours should get. */
export const inheritedVariables: readonly string[] = terminalAgents.flatMap(
  (agent) => agent.inheritedVariables,
);

/** Meant wherever none is named: by a snapshot's row, a kept copy or a proposed member. Stored files depend on it. */
export const defaultAgent: TerminalAgent = claude;

/** A stored id may be that of a later release's agent. */
export function findTerminalAgent(id: AgentId | undefined): TerminalAgent | undefined {
  return terminalAgents.find((agent) => agent.id === id);
}

export function terminalAgentOf(id: AgentId): TerminalAgent {
  return findTerminalAgent(id) ?? refuse(id);
}

export function agentOf(id: AgentId): Agent {
  return agents.find((agent) => agent.id === id) ?? refuse(id);
}

/** An unknown agent goes by its id. */
export function labelOfAgent(id: AgentId): AgentLabel {
  const { label = id, icon = 'question' } = agents.find((agent) => agent.id === id) ?? {};
  return { id, label, icon };
}

/** The id that a person or another program means, in whatever letter case. */
export function agentIdFor(typed: string): AgentId {
  return agents.find(({ id }) => id.toLowerCase() === typed.toLowerCase())?.id ?? typed;
}

/** Those that take a role and messages. */
export function teamAgents(): TerminalAgent[] {
  return terminalAgents.filter(({ extras, inbox }) => extras && inbox);
}

export function assertCanJoinTeam(id: AgentId): void {
  if (!teamAgents().some((agent) => agent.id === id))
    throw new Error(l10n.t('{0} cannot be given a role.', labelOfAgent(id).label));
}

export function unknownAgentMessage(id: AgentId): string {
  return l10n.t('This version of AI Workspace cannot start the agent "{0}".', id);
}

function refuse(id: AgentId): never {
  throw new Error(unknownAgentMessage(id));
}

export function keyOfHome({ agent, folder }: Home): string {
  return `${agent}:${folder}`;
}

export interface HomeRef {
  readonly agent: AgentId;
  /** The value of the agent's home variable, if it is set. */
  readonly home?: string;
}

export function homeFolderOf({ agent, home }: HomeRef, userHome: string): string {
  return home ?? join(userHome, agentOf(agent).defaultHomeName);
}

/** The value of the agent's home variable that leads to this folder. Unset leads to the default. */
export function homeVariableFor(agent: AgentId, folder: string, userHome: string): string | undefined {
  return folder === homeFolderOf({ agent }, userHome) ? undefined : folder;
}
