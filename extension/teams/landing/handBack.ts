import * as l10n from '@vscode/l10n';
import { hasFailed, isUnderway, type Message, type MessageFiles } from '../../messages/messageFile';
import type { MessageQueue } from '../../messages/queue';
import { plainText } from '../../messages/wording';
import type { AgentStates } from '../../sessions/state/agentStates';
import { messageOf } from '../../system/errors';
import { shortList } from '../../system/text';
import type { Button, Ui } from '../../system/ui';
import type { Verdict } from '../../worktrees/checker';
import type { MergeConflict } from '../../worktrees/merge';
import { printedBy } from '../checks/verdicts';
import type { Author } from './authors';

export interface HandBackParts {
  readonly agentStates: AgentStates;
  readonly messageFiles: MessageFiles;
  readonly messageQueue: MessageQueue;
  readonly ui: Ui;
}

const CLOSING = 'Leave the merge into it to the user, and say when you are ready.';

export function conflictText({ base, files }: MergeConflict): string {
  return (
    `The user tried to merge your branch into ${base}, and it conflicts in: ${shortList(files, 50)}.\n\n` +
    `In your own folder, merge the branch ${base} into yours, resolve the conflicts and commit. ${CLOSING}`
  );
}

export function failedCheckText(base: string, command: string, { detail, output }: Verdict): string {
  return [
    `The user tried to merge your branch into ${base}, and the project's check failed on the merged result. ${detail}`,
    printedBy(command, output),
    `In your own folder, merge the branch ${base} into yours, fix the failure and commit. ${CLOSING}`,
  ].join('\n\n');
}

/** Queues a message for the author. Returns what the user is to know of that, which never says that it has arrived. */
export async function handBack(
  { title, saved }: Author,
  text: string,
  parts: HandBackParts,
): Promise<{ readonly words: string; readonly buttons: readonly Button[] }> {
  const { agentStates, messageFiles, messageQueue, ui } = parts;
  const copy = { title: l10n.t('Copy Message'), run: () => ui.copy(text) };
  const notTold = (why = ''): string => l10n.t('"{0}" was not told. {1}', title, why).trim();
  if (!saved) return { words: notTold(l10n.t('It is in no workspace.')), buttons: [copy] };
  const { workspace, terminal } = saved;
  const { takesMessages, obstacle } = agentStates.ofTerminal(terminal.id) ?? {};
  if (!takesMessages) return { words: notTold(obstacle), buttons: [copy] };
  try {
    const isSame = (each: Message): boolean =>
      isUnderway(each) && each.to === terminal.id && each.text === plainText(text);
    if (!(await messageFiles.read(workspace.id)).messages.some(isSame)) {
      const { id } = await messageQueue.post(workspace.id, { kind: 'note', to: terminal, text });
      warnOfTrouble(workspace.id, id, messageFiles, (why) => ui.notify('warning', notTold(why), copy));
    }
  } catch (error) {
    return { words: notTold(messageOf(error)), buttons: [copy] };
  }
  return { words: l10n.t('A message about it is queued for "{0}".', title), buttons: [copy] };
}

/** Once, if the message is held back or fails. An agent outside a team has no row that would show it. */
function warnOfTrouble(
  workspaceId: string,
  id: string,
  messageFiles: MessageFiles,
  warn: (why: string | undefined) => void,
): void {
  const watching = messageFiles.onDidChange(() => {
    const message = messageFiles.get(workspaceId).messages.find((each) => each.id === id);
    const isHeld = message?.state === 'queued' && message.reason !== undefined;
    if (message && isUnderway(message) && !isHeld) return;
    watching.dispose();
    if (message && (isHeld || hasFailed(message))) warn(message.reason);
  });
}
