import * as l10n from '@vscode/l10n';
import type { AgentState } from '../sessions/state/agentState';
import { isInReach } from '../sessions/state/places';
import { digestOf } from '../system/digest';
import { hasFailed, isUnderway, type Message } from './messageFile';
import { type Delivery, planDelivery, type Recipient } from './planDelivery';
import type { NewMessage } from './queue';

export const CONTINUE_PREFIX = 'continue-';

export function isContinue({ id }: Pick<Message, 'id'>): boolean {
  return id.startsWith(CONTINUE_PREFIX);
}

export function canContinue({ status, isOpen, place }: AgentState): boolean {
  return status === 'interrupted' && isOpen && isInReach(place);
}

/** Its id names the turn, so every click in every window makes the same message, unless that one has failed. */
export function continueMessage(
  to: NewMessage['to'],
  turn: { readonly sessionId: string; readonly cutOffAt: number },
  messages: readonly Message[],
): NewMessage {
  const stem = `${CONTINUE_PREFIX}${digestOf(`${to.id} ${turn.sessionId} ${turn.cutOffAt}`, 12)}-`;
  const last = messages.findLast(({ id }) => id.startsWith(stem));
  const attempt = Number(last?.id.slice(stem.length) ?? 1) + Number(last !== undefined && hasFailed(last));
  const text = 'Your last turn was cut off. Check what was already done, then continue where you left off.';
  return { id: `${stem}${attempt}`, kind: 'reply', from: 'the user', to, text };
}

/** `planDelivery`, but what was queued behind a cut-off turn waits until that turn has been taken up again. */
export function planAroundCutOff(
  messages: readonly Message[],
  recipient: Recipient,
  now: number,
): Delivery | undefined {
  const { phase, status, since } = recipient;
  if (status === 'interrupted') {
    const waits = (each: Message): boolean =>
      each.state === 'queued' && each.createdAt < since && !isContinue(each);
    const others = messages.filter((each) => !waits(each));
    const message = messages.find(waits);
    const reason = l10n.t('Its turn was cut off. Continue it first.');
    return planDelivery(others, recipient, now) ?? (message && { action: 'hold', message, reason });
  }
  // The user has meanwhile typed a prompt of their own.
  const message = messages.find((each) => isContinue(each) && isUnderway(each));
  if (message?.state === 'sent' && phase === 'working') return { action: 'recall', message };
  return message?.state === 'queued' && phase === 'resting'
    ? { action: 'drop', message, reason: l10n.t('It has gone on already.') }
    : planDelivery(messages, recipient, now);
}
