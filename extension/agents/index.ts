import { join } from 'node:path';
import type { AgentId } from '../../shared/model';
import type { SourceId } from '../../shared/sessions';
import type { Agent } from './agent';
import type { Home, Source } from './archive';
import { bob } from './bob';
import { claude } from './claude';
import { codex } from './codex';

export type * from './activity';
export type * from './agent';
export type * from './archive';
export { isFlag, readFlag } from './arguments';
export { MODE_LIMIT } from './choices';
export * as pluginHost from './claude/plugins';
export * from './kit';
export * from './relayFiles';

export const agents: Readonly<Record<AgentId, Agent>> = { claude, codex };
export const sources: Readonly<Record<SourceId, Source>> = { ...agents, bob };

/** Undefined for a source that does not run in a terminal. */
export function agentOf(id: SourceId): Agent | undefined {
  return Object.values(agents).find((agent) => agent.id === id);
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
  return home ?? join(userHome, agents[agent].defaultHomeName);
}

/** The value of the agent's home variable that leads to this folder. Unset leads to the default. */
export function homeVariableFor(agent: AgentId, folder: string, userHome: string): string | undefined {
  return folder === homeFolderOf({ agent }, userHome) ? undefined : folder;
}
