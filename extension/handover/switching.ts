import { randomUUID } from 'node:crypto';
import * as l10n from '@vscode/l10n';
import type { AgentTerminal } from '../../shared/model';
import { findTerminalAgent } from '../agents';
import type { ConversationNotes } from '../history/notes';
import { type DeliveryParts, DeliverySteps } from '../messages/deliverySteps';
import { changeMessage } from '../messages/messageFile';
import type { Homes } from '../sessions/homes';
import type { PastLaunches } from '../sessions/pastLaunches';
import { terminalNameFrom } from '../workspaces/create';
import { addTerminal, becomeAgent, type Edit, editTerminal } from '../workspaces/edits';
import { holdersOf, savedSessionIdOf } from '../workspaces/lookup';
import type { WorkspaceStore } from '../workspaces/store';
import type { Targets } from '../workspaces/targets';
import { givenName } from '../workspaces/titles';
import type { Slot, Source } from './source';
import type { Successor } from './successor';

export interface SwitchingParts extends DeliveryParts {
  readonly store: WorkspaceStore;
  readonly notes: ConversationNotes;
  readonly pastLaunches: PastLaunches;
  readonly targets: Targets;
  readonly homes: Homes;
}

/**
 * For a source that has ended. A message in its inbox would set it going when it is resumed, so that is queued
 * again, unless the transcript has it.
 */
export async function emptyInbox({ id, slot }: Source, parts: SwitchingParts): Promise<void> {
  if (!slot) return;
  const { messageFiles, messageQueue } = parts;
  const { id: workspaceId } = slot.workspace;
  for (const message of (await messageFiles.read(workspaceId)).messages) {
    const { to, state, sent } = message;
    if (to !== slot.terminal.id || state !== 'sent' || sent?.sessionId !== id) continue;
    if (await new DeliverySteps(workspaceId, message, parts).confirm(sent)) continue;
    await (await messageQueue.inboxOf(to, sent)).withdraw(message.id);
    await messageFiles.update(
      workspaceId,
      changeMessage(message.id, 'sent', { state: 'queued', sent: undefined }),
    );
  }
}

/**
 * One write of the workspace decides the handover. The note before it counts for nothing until then, and tells
 * any window how to finish it afterwards.
 */
export async function switchOver(source: Source, successor: Successor, parts: SwitchingParts): Promise<void> {
  const { store, notes, targets } = parts;
  const { id: session, home, slot, cwd, title } = source;
  if (slot) await bequeath(source, slot, parts);
  const workspace = slot?.workspace ?? (await targets.workspaceFor(cwd));
  const handedFrom = {
    session,
    agent: home.agent,
    to: successor.agent,
    workspace: workspace.id,
    at: Date.now(),
  };
  await notes.change(successor.session.id, { handedFrom });
  await store.update(
    workspace.id,
    slot
      ? takeOver(slot.terminal.id, source, successor, parts.homes.isConfigured(home))
      : (saved) => {
          const name = terminalNameFrom(title, saved);
          return addTerminal({ ...successor, kind: 'agent', id: randomUUID(), name, namedBy: 'default' })(
            saved,
          );
        },
  );
  if (holdersOf(successor.session.id, store.workspaces).length === 0)
    throw new Error(l10n.t('The terminal has another conversation by now.'));
}

/**
 * History keeps no flag that may hold a key, and reads no account that nothing names. A source with either keeps a
 * row of its own, asleep.
 */
export const takeOver =
  (
    terminalId: string,
    source: Pick<Source, 'id' | 'agentLabel'>,
    successor: Successor,
    isHomeKnown: boolean,
  ): Edit =>
  (workspace) => {
    const old = workspace.terminals.find(({ id }) => id === terminalId);
    if (old?.kind !== 'agent' || savedSessionIdOf(old) !== source.id) return workspace;
    const switched = editTerminal(terminalId, becomeAgent(successor))(workspace);
    const isInHistory = isHomeKnown && old.flags.every((flag) => typeof flag === 'string');
    if (isInHistory || !old.session?.recorded) return switched;
    const name = terminalNameFrom(`${source.agentLabel} ${old.name}`, workspace);
    const ofTeam = { roleId: undefined, baseBranch: undefined };
    return addTerminal({ ...old, ...ofTeam, id: randomUUID(), name, namedBy: 'default', asleep: true })(
      switched,
    );
  };

/** What only its terminal knew of the source goes where History looks for it: its name and its flags. */
async function bequeath(
  { id, stored, title }: Source,
  { terminal }: Slot,
  { notes, pastLaunches }: SwitchingParts,
): Promise<void> {
  if (!stored) return;
  if (givenName(terminal) === title && stored.name !== title) await notes.rename(stored, title);
  if (!findTerminalAgent(terminal.agent)) return;
  const { flags, fullAccess, startedWith = { at: 0 }, shownMode, cwd }: AgentTerminal = terminal;
  const plain = flags.filter((flag) => typeof flag === 'string');
  const past = await pastLaunches.find(terminal.agent, id);
  // A later run outside this terminal has left its own.
  if (past && past.startedWith.at > startedWith.at) return;
  const invocation = { start: { kind: 'resume', id }, flags: plain, fullAccess, once: [] } as const;
  await pastLaunches.save(
    terminal.agent,
    id,
    { invocation, startedWith: { ...past?.startedWith, ...startedWith } },
    cwd,
  );
  if (shownMode) await pastLaunches.saveShownMode(terminal.agent, id, shownMode);
}
