import * as l10n from '@vscode/l10n';
import type { Marks } from '../../shared/attention';
import { isContinue } from '../messages/cutOff';
import { isUnderway, type Message } from '../messages/messageFile';
import { NEARLY_FULL_PERCENT, type Subject } from './subjects';

/** `messages` are those of its workspace. */
export function marksOf(
  subject: Subject,
  isUnread: boolean,
  messages: readonly Message[],
): Marks | undefined {
  const { row, finished, contextUsed = 0, terminal, since } = subject;
  const isInterrupted = row.status === 'interrupted';
  const reply = messages.findLast(
    (each) => each.kind === 'reply' && each.to === terminal?.id && (isInterrupted || !isContinue(each)),
  );
  const isContinuing = reply !== undefined && isContinue(reply) && isUnderway(reply);
  const marks = {
    unread: isUnread ? finished?.text : undefined,
    contextFull: contextUsed >= NEARLY_FULL_PERCENT ? contextUsed : undefined,
    canContinue: (isInterrupted && terminal !== undefined && row.reachable && !isContinuing) || undefined,
    reply: reply && fateOf(reply, since),
  };
  return Object.values(marks).some((mark) => mark !== undefined) ? marks : undefined;
}

/** A failure is shown until the agent does something else. */
function fateOf(reply: Message, activeAt: number): Marks['reply'] {
  const { state, reason, createdAt, endedAt = createdAt } = reply;
  if (isUnderway(reply) && reason === undefined)
    return {
      stuck: false,
      text: isContinue(reply) ? l10n.t('Continuing…') : l10n.t('Your reply is on its way.'),
    };
  const hasFailed = state === 'undelivered' && endedAt >= activeAt;
  if (!isUnderway(reply) && !hasFailed) return undefined;
  const text = isContinue(reply)
    ? l10n.t('It has not continued. {0}', reason ?? '')
    : l10n.t('Your reply has not arrived. {0}', reason ?? '');
  return { stuck: true, text };
}
