import { randomBytes } from 'node:crypto';
import * as l10n from '@vscode/l10n';
import type { AgentTerminal } from '../../shared/model';
import type { AuditLog } from '../messages/auditLog';
import {
  addMessage,
  changeMessage,
  hasFailed,
  isUnderway,
  type Message,
  type MessageFile,
  type MessageFileEdit,
  type MessageFiles,
} from '../messages/messageFile';
import type { MessageQueue } from '../messages/queue';
import { MAX_MESSAGE_LENGTH, plainText } from '../messages/wording';
import { canWake, sessionHere } from '../sessions/state/agentState';
import type { AgentStates } from '../sessions/state/agentStates';
import type { ReportError } from '../system/errors';
import { type Disposable, disposeTogether } from '../system/events';
import { coalesce } from '../system/scheduling';
import { orchestratorOf } from '../workspaces/roles';
import type { WorkspaceStore } from '../workspaces/store';
import { resultLine } from './forModel';

// A result reaches the orchestrator through a wait or as a message. One edit of the message file decides which.

interface Parts {
  readonly store: WorkspaceStore;
  readonly messageFiles: MessageFiles;
  readonly messageQueue: MessageQueue;
  readonly audit: AuditLog;
  readonly agentStates: AgentStates;
  readonly reportError: ReportError;
}

export function keepSendingResults(parts: Parts): Disposable {
  const send = coalesce(() => sendUnheardResults(parts).catch(parts.reportError));
  return disposeTogether(
    ...[parts.messageFiles, parts.agentStates].map(({ onDidChange }) => onDidChange(() => void send())),
  );
}

/** For each orchestrator of this window that is between turns or asleep, and so in no wait. */
async function sendUnheardResults(parts: Parts): Promise<void> {
  const { store, messageFiles, audit, agentStates } = parts;
  for (const { id } of store.workspaces) await takeBackResults(id, parts);
  for (const workspace of store.workspaces) {
    const to = nextUnheard(messageFiles.get(workspace.id)) && orchestratorOf(workspace)?.terminal;
    const lead = to && agentStates.ofTerminal(to.id);
    if (!lead) continue;
    // A message would set a cut-off orchestrator going unasked.
    const isFree = sessionHere(lead) && lead.phase === 'resting' && lead.status !== 'interrupted';
    if (!isFree && !canWake(lead)) continue;
    const id = randomBytes(6).toString('hex');
    await messageFiles.update(workspace.id, queueResult(id, to, Date.now()));
    const note = messageFiles.get(workspace.id).messages.find((each) => each.id === id);
    if (note)
      await audit.record(workspace.id, { event: 'note', from: note.from, to: to.name, id, text: note.text });
  }
}

/** A result that a former orchestrator never got is unheard again. The present one is not sent it twice, which could loop. */
async function takeBackResults(
  workspaceId: string,
  { store, messageFiles, messageQueue }: Parts,
): Promise<void> {
  const strays = (): Message[] => {
    const workspace = store.get(workspaceId);
    if (!workspace) return [];
    const leadId = orchestratorOf(workspace)?.terminal.id;
    const { messages } = messageFiles.get(workspaceId);
    const noteIds = new Set(messages.map(({ noteId }) => noteId));
    return messages.filter(
      (each) => noteIds.has(each.id) && each.to !== leadId && (isUnderway(each) || hasFailed(each)),
    );
  };
  if (strays().length === 0) return;
  // Another window may have just changed the roles.
  await store.reload();
  for (const { id } of strays()) {
    await messageQueue.cancel(workspaceId, id, l10n.t('The agent is no longer the orchestrator.'));
    await messageFiles.update(workspaceId, (file) => ({
      ...file,
      messages: file.messages.map((each) =>
        each.noteId === id ? { ...each, unheard: true, noteId: undefined } : each,
      ),
    }));
  }
}

/** One at a time, so that a wait which the first leads to can return the rest. */
function nextUnheard({ messages }: MessageFile): Message | undefined {
  const underway = messages.filter(isUnderway).map(({ id }) => id);
  if (messages.some(({ noteId }) => noteId !== undefined && underway.includes(noteId))) return undefined;
  return messages.find(({ unheard }) => unheard);
}

const queueResult =
  (id: string, to: AgentTerminal, now: number): MessageFileEdit =>
  (file) => {
    const task = nextUnheard(file);
    if (!task) return file;
    const note: Message = {
      ...{ id, kind: 'note', from: 'AI Workspace', to: to.id, toName: to.name },
      text: plainText(newsOf(task)),
      createdAt: now,
      state: 'queued',
      mayResend: true,
    };
    return addMessage(note)(changeMessage(task.id, task.state, { unheard: undefined, noteId: id })(file));
  };

/** One without a result followed a task that did not succeed. */
export function newsOf(task: Message): string {
  const { id, toName, state, reason, result } = task;
  return result
    ? `A worker has reported while you were not waiting: ${resultLine({ ...task, work: undefined }, MAX_MESSAGE_LENGTH)}`
    : `A task has ended while you were not waiting: ${JSON.stringify({ dispatch_id: id, agent: toName, state, detail: reason })}`;
}

/** Its result has come by neither way, and no message with it has been handed over. */
export function isUnheard({ unheard, noteId }: Message, { messages }: MessageFile): boolean {
  const state = messages.find(({ id }) => id === noteId)?.state;
  return unheard === true || state === 'queued' || state === 'undelivered' || state === 'cancelled';
}

/** A message that is still queued with the result of `task` is no longer needed. */
export function withoutQueuedNote(task: Message, file: MessageFile): MessageFile {
  const messages = file.messages.filter(({ id, state }) => id !== task.noteId || state !== 'queued');
  return { ...file, messages };
}

/** Gives a wait the unheard results among `ids`. Any other that has a `noteId` went as a message. */
export const claimResults =
  (ids: readonly string[], callId: string): MessageFileEdit =>
  (file) => {
    const heard = { unheard: undefined, noteId: undefined, heardBy: callId };
    return file.messages
      .filter((each) => ids.includes(each.id) && isUnheard(each, file))
      .reduce(
        (edited, task) => changeMessage(task.id, task.state, heard)(withoutQueuedNote(task, edited)),
        file,
      );
  };
