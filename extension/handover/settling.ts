import * as l10n from '@vscode/l10n';
import { labelOfAgent } from '../agents';
import type { ConversationNotes, HandedFrom } from '../history/notes';
import type { AuditLog } from '../messages/auditLog';
import { BRIEF_SENDER, briefFor, briefIdOf, isBrief } from '../messages/briefMessage';
import { isContinue } from '../messages/cutOff';
import { isUnderway, type Message, type MessageFiles } from '../messages/messageFile';
import type { MessageQueue } from '../messages/queue';
import { holdersOf, type Located } from '../workspaces/lookup';
import type { WorkspaceStore } from '../workspaces/store';
import { Drafts } from './drafts';

export interface SettlingParts {
  readonly dataFolder: string;
  readonly store: WorkspaceStore;
  readonly notes: ConversationNotes;
  readonly messageFiles: MessageFiles;
  readonly messageQueue: MessageQueue;
  readonly audit: AuditLog;
}

/** It makes sense only to the conversation that it was queued for. Any other message follows the brief. */
export function isForSourceOnly(message: Message): boolean {
  return isContinue(message) || isBrief(message) || message.kind === 'role';
}

/** For the follower, which holds no lock. */
export function settleLocked(sessionId: string, from: HandedFrom, parts: SettlingParts): Promise<void> {
  return new Drafts(parts.dataFolder).locked(from.session, () => settle(sessionId, parts));
}

/** Takes a handover as far as it can go now. Each step can be repeated, by any window and after a crash. */
export async function settle(sessionId: string, parts: SettlingParts): Promise<void> {
  const { store, notes, messageFiles } = parts;
  await notes.reload();
  const from = notes.all.get(sessionId)?.handedFrom;
  if (!from || from.hasArrived) return;
  const [holder] = holdersOf(sessionId, store.workspaces);
  if (!from.isQueued && holder) {
    await redirectMessages(sessionId, from, holder, parts);
    await queueBrief(sessionId, from, holder, parts);
    const [before, after] = [from.agent, from.to].map((agent) => labelOfAgent(agent).label);
    const text = `${before} (${from.session}) was handed over to ${after} (${sessionId}).`;
    await parts.audit.record(holder.workspace.id, {
      event: 'handover',
      from: 'the user',
      to: holder.terminal.name,
      text,
    });
    await notes.change(sessionId, { handedFrom: { ...from, isQueued: true } });
  } else if (briefFor(sessionId, (await messageFiles.read(from.workspace)).messages)?.state === 'delivered') {
    const drafts = new Drafts(parts.dataFolder);
    // One that was asked for since belongs to the next handover.
    if (((await drafts.find(from.session))?.askedAt ?? Infinity) <= from.at)
      await drafts.remove(from.session);
    await notes.change(sessionId, { handedFrom: { ...from, isQueued: true, hasArrived: true } });
  }
}

/** `failed` is the brief that never arrived. */
export async function queueBrief(
  sessionId: string,
  from: HandedFrom,
  { workspace, terminal }: Located,
  { dataFolder, messageQueue }: SettlingParts,
  failed?: Message,
): Promise<void> {
  const text = (await new Drafts(dataFolder).find(from.session))?.approved;
  if (text === undefined) throw new Error(l10n.t('The brief is gone. Hand the conversation over again.'));
  const id = briefIdOf(sessionId, failed);
  await messageQueue.post(workspace.id, {
    id,
    kind: 'note',
    from: BRIEF_SENDER,
    to: terminal,
    text,
    opens: sessionId,
  });
}

async function redirectMessages(
  sessionId: string,
  from: HandedFrom,
  holder: Located,
  { store, messageFiles, messageQueue }: SettlingParts,
): Promise<void> {
  const reason = l10n.t('The conversation was handed over to {0}.', labelOfAgent(from.to).label);
  // A message to another terminal that has the source saved would wake it there.
  for (const { workspace, terminal } of [holder, ...holdersOf(from.session, store.workspaces)]) {
    const isSlot = terminal.id === holder.terminal.id;
    const isOurs = (each: Message): boolean =>
      each.to === terminal.id && isUnderway(each) && each.answers !== sessionId;
    await messageFiles.update(workspace.id, (file) => ({
      ...file,
      messages: file.messages.map((each) =>
        isSlot && isOurs(each) && !isForSourceOnly(each)
          ? { ...each, answers: each.answers && sessionId, reason: undefined, untakenAt: undefined }
          : each,
      ),
    }));
    for (const message of messageFiles.get(workspace.id).messages.filter(isOurs))
      if (isForSourceOnly(message) || (!isSlot && message.kind === 'reply'))
        await messageQueue.cancel(workspace.id, message.id, reason);
  }
}
