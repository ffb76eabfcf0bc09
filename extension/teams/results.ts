import { randomBytes } from 'node:crypto';
import * as l10n from '@vscode/l10n';
import type { AgentTerminal } from '../../shared/model';
import type { AuditLog } from '../messages/auditLog';
import {
  addMessage,
  changeMessage,
  hasFailed,
  isUnderway,
  type Ledger,
  type LedgerEdit,
  type Ledgers,
  type Message,
} from '../messages/ledger';
import type { PostOffice } from '../messages/postOffice';
import type { Recipients } from '../messages/standing';
import { plainText } from '../messages/wording';
import { orchestratorOf } from '../workspaces/roles';
import type { WorkspaceStore } from '../workspaces/store';

// A result reaches the orchestrator through a wait or as a message. One edit of the ledger decides which.

interface Parts {
  readonly store: WorkspaceStore;
  readonly ledgers: Ledgers;
  readonly postOffice: PostOffice;
  readonly audit: AuditLog;
  readonly roster: Pick<Recipients, 'sessionIn' | 'standingOf'>;
}

/** For each orchestrator of this window that is between turns, and so in no wait. */
export async function sendUnheardResults(parts: Parts): Promise<void> {
  const { store, ledgers, audit, roster } = parts;
  for (const { id } of store.workspaces) await takeBackResults(id, parts);
  for (const workspace of store.workspaces) {
    const to = nextUnheard(ledgers.get(workspace.id)) && orchestratorOf(workspace)?.terminal;
    if (!to || !roster.sessionIn(to.id)) continue;
    const { state, interrupted } = roster.standingOf(to.id);
    // A message would set a cut-off orchestrator going unasked.
    if (state !== 'resting' || interrupted) continue;
    const id = randomBytes(6).toString('hex');
    await ledgers.update(workspace.id, queueResult(id, to, Date.now()));
    const note = ledgers.get(workspace.id).messages.find((each) => each.id === id);
    if (note)
      await audit.record(workspace.id, { event: 'note', from: note.from, to: to.name, id, text: note.text });
  }
}

/** A result that a former orchestrator never got is unheard again. The present one is not sent it twice, which could loop. */
async function takeBackResults(workspaceId: string, { store, ledgers, postOffice }: Parts): Promise<void> {
  const strays = (): Message[] => {
    const workspace = store.get(workspaceId);
    if (!workspace) return [];
    const leadId = orchestratorOf(workspace)?.terminal.id;
    const { messages } = ledgers.get(workspaceId);
    const noteIds = new Set(messages.map(({ noteId }) => noteId));
    return messages.filter(
      (each) => noteIds.has(each.id) && each.to !== leadId && (isUnderway(each) || hasFailed(each)),
    );
  };
  if (strays().length === 0) return;
  // Another window may have just changed the roles.
  await store.reload();
  for (const { id } of strays()) {
    await postOffice.cancel(workspaceId, id, l10n.t('The agent is no longer the orchestrator.'));
    await ledgers.update(workspaceId, (ledger) => ({
      ...ledger,
      messages: ledger.messages.map((each) =>
        each.noteId === id ? { ...each, unheard: true, noteId: undefined } : each,
      ),
    }));
  }
}

/** One at a time, so that a wait which the first leads to can return the rest. */
function nextUnheard({ messages }: Ledger): Message | undefined {
  const underway = messages.filter(isUnderway).map(({ id }) => id);
  if (messages.some(({ noteId }) => noteId !== undefined && underway.includes(noteId))) return undefined;
  return messages.find(({ unheard }) => unheard);
}

const queueResult =
  (id: string, to: AgentTerminal, now: number): LedgerEdit =>
  (ledger) => {
    const task = nextUnheard(ledger);
    if (!task) return ledger;
    const result = JSON.stringify({ dispatch_id: task.id, agent: task.toName, ...task.result });
    const note: Message = {
      ...{ id, kind: 'note', from: 'AI Workspace', to: to.id, toName: to.name },
      text: plainText(`A worker has reported while you were not waiting: ${result}`),
      createdAt: now,
      state: 'queued',
      mayResend: true,
    };
    return addMessage(note)(changeMessage(task.id, 'done', { unheard: undefined, noteId: id })(ledger));
  };

/** Its result has come by neither way, and no message with it has been handed over. */
export function isUnheard({ unheard, noteId }: Message, { messages }: Ledger): boolean {
  const state = messages.find(({ id }) => id === noteId)?.state;
  return unheard === true || state === 'queued' || state === 'undelivered' || state === 'cancelled';
}

/** A message that is still queued with the result of `task` is no longer needed. */
export function withoutQueuedNote(task: Message, ledger: Ledger): Ledger {
  const messages = ledger.messages.filter(({ id, state }) => id !== task.noteId || state !== 'queued');
  return { ...ledger, messages };
}

/** Gives a wait the unheard results among `ids`. Any other that has a `noteId` went as a message. */
export const claimResults =
  (ids: readonly string[], callId: string): LedgerEdit =>
  (ledger) => {
    const heard = { unheard: undefined, noteId: undefined, heardBy: callId };
    return ledger.messages
      .filter((each) => ids.includes(each.id) && isUnheard(each, ledger))
      .reduce(
        (edited, task) => changeMessage(task.id, 'done', heard)(withoutQueuedNote(task, edited)),
        ledger,
      );
  };
