import * as l10n from '@vscode/l10n';
import type { AgentTerminal, Workspace } from '../../shared/model';
import { type Home, labelOfAgent } from '../agents';
import { titleOfSession } from '../history/knownSession';
import type { History, StoredSession } from '../history/port';
import type { LiveSessions } from '../sessions/liveSessions';
import type { AgentState } from '../sessions/state/agentState';
import type { AgentStates } from '../sessions/state/agentStates';
import { holdersOf } from '../workspaces/lookup';
import type { WorkspaceStore } from '../workspaces/store';
import { terminalTitle } from '../workspaces/titles';

/** The saved terminal that the new agent takes over. Its role, folder and messages go by its id, and so stay. */
export interface Slot {
  readonly workspace: Workspace;
  readonly terminal: AgentTerminal;
}

/** The conversation that is handed over, as it is at one moment. */
export interface Source {
  readonly id: string;
  readonly home: Home;
  readonly agentLabel: string;
  readonly title: string;
  readonly cwd: string;
  readonly branch?: string;
  /** Absent until its first message. */
  readonly stored?: StoredSession;
  readonly live?: AgentState;
  readonly slot?: Slot;
}

export interface SourceParts {
  readonly store: WorkspaceStore;
  readonly history: History;
  readonly liveSessions: LiveSessions;
  readonly agentStates: AgentStates;
}

/** Of several terminals that have it saved, the one that shows it is the slot, else `terminalId`. */
export async function findSource(
  id: string,
  terminalId: string | undefined,
  { store, history, liveSessions, agentStates }: SourceParts,
): Promise<Source> {
  await store.flush();
  await Promise.all([store.reload(), liveSessions.refresh()]);
  const live = agentStates.ofSession(id);
  const stored = await history.find(id, live?.session?.home);
  const known = live?.session ?? stored;
  if (!known) throw new Error(l10n.t('Nothing has been said in this session yet.'));
  if (known.isSubagent ?? live?.isSubagent)
    throw new Error(l10n.t('A subagent cannot be handed over. Hand over the conversation that started it.'));

  const holders = holdersOf(id, store.workspaces);
  const holder =
    holders.find(({ terminal }) => agentStates.ofTerminal(terminal.id)?.isOpen) ??
    holders.find(({ terminal }) => terminal.id === terminalId) ??
    holders[0];
  const slot = holder?.terminal.kind === 'agent' ? { ...holder, terminal: holder.terminal } : undefined;
  const cwd = live?.cwd ?? slot?.terminal.cwd ?? known.cwd;
  if (cwd === undefined) throw new Error(l10n.t('The folder of this conversation is not known.'));
  return {
    ...{ id, cwd, stored, live, slot },
    home: known.home,
    agentLabel: labelOfAgent(known.home.agent).label,
    title: slot ? terminalTitle(slot.terminal) : titleOfSession(known),
    branch: live?.branch ?? known.branch,
  };
}

export function isInTurn({ live }: Source): boolean {
  return live?.phase === 'working' || live?.phase === 'waiting';
}
