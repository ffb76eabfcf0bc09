import * as l10n from '@vscode/l10n';
import { z } from 'zod';
import type { AgentTerminal } from '../../../shared/model';
import type { StoredSession } from '../../history/port';
import type { AgentStates } from '../../sessions/state/agentStates';
import type { SessionTargets } from '../../sessions/targets';
import { onSession, onTerminal } from '../../workspaces/arguments';
import type { Targets } from '../../workspaces/targets';
import { terminalTitle } from '../../workspaces/titles';

export interface TargetParts {
  readonly agentStates: AgentStates;
  readonly sessionTargets: SessionTargets;
  readonly targets: Targets;
}

export const onTurn = onTerminal.extend({ ...onSession.shape, turn: z.int().positive().optional() });
type OnTurn = z.infer<typeof onTurn>;

export function isTerminalNamed({ workspace, terminal }: OnTurn): boolean {
  return (terminal ?? workspace) !== undefined;
}

export async function agentIn(
  argument: OnTurn,
  { targets }: TargetParts,
): Promise<AgentTerminal | undefined> {
  const terminal = (await targets.terminal(argument))?.terminal;
  if (terminal?.kind === 'plain') throw new Error(l10n.t('"{0}" runs no agent.', terminalTitle(terminal)));
  return terminal;
}

export function sessionOf(
  terminal: AgentTerminal,
  { agentStates, sessionTargets }: TargetParts,
): Promise<StoredSession | undefined> {
  const id = agentStates.ofTerminal(terminal.id)?.sessionId;
  if (id === undefined) throw new Error(l10n.t('Nothing has been said in this session yet.'));
  return sessionTargets.transcript(id);
}

/** By its id or by its terminal. With neither, the user picks one. */
export async function sessionIn(argument: OnTurn, parts: TargetParts): Promise<StoredSession | undefined> {
  if (argument.session !== undefined || !isTerminalNamed(argument))
    return parts.sessionTargets.transcript(argument.session);
  const terminal = await agentIn(argument, parts);
  return terminal && sessionOf(terminal, parts);
}
