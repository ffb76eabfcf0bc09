import type { AgentStatus } from '../../shared/status';
import type { Hosts } from '../hosts/hosts';
import { type AgentState, projectNamerFor } from '../sessions/state/agentState';
import type { AgentStates } from '../sessions/state/agentStates';
import type { Attention } from './attention';

export interface DestinationParts {
  readonly agentStates: AgentStates;
  readonly attention: Attention;
  readonly hosts: Pick<Hosts, 'sessions' | 'needs' | 'marks'>;
}

/** An agent that the keyboard can go to, here or on a host. */
export interface Destination
  extends AgentStatus, Pick<AgentState, 'id' | 'title' | 'since' | 'agent' | 'branch' | 'saved'> {
  readonly session?: { readonly inferred: boolean };
  readonly project?: string | undefined;
  readonly host?: string | undefined;
  readonly isSubagent?: boolean;
  readonly isUnread: boolean;
  /** Of one at a usage limit: nothing is left for the user to choose. */
  readonly isSettled: boolean;
  readonly isLookedAt: boolean;
}

export function destinationsOf({ agentStates, attention, hosts }: DestinationParts): Destination[] {
  const projectOf = projectNamerFor(agentStates.current);
  const here = attention.watched.map((state) => ({
    ...state,
    project: projectOf(state),
    isUnread: attention.unreadOf(state) !== undefined,
    isSettled: !attention.limitNeedsUser(state),
    isLookedAt: attention.isLookedAt(state),
  }));
  const { sessions, needs, marks } = hosts;
  const atDialogs = needs
    .filter(({ id, limit }) => !limit && !sessions.some((row) => row.id === id))
    .map((need) => ({ ...need, title: need.name, status: 'waiting' as const, inferred: false }));
  const onHosts = [...sessions, ...atDialogs]
    .filter(({ staleSince }) => staleSince === undefined)
    .map((row) => ({
      ...row,
      agent: row.agent?.id,
      session: { inferred: row.inferred },
      isUnread: marks[row.id]?.unread === true,
      isSettled: !needs.some(({ id }) => id === row.id),
      isLookedAt: attention.isLookedAtOnHost(row.id),
    }));
  return [...here, ...onHosts];
}
