import * as l10n from '@vscode/l10n';
import type { AgentState } from '../sessions/state/agentState';
import { describeLack } from '../sessions/state/lack';
import { isBrief } from './briefMessage';
import { areAllOlder, cameBefore, SETTLE_MS } from './clock';
import { isUnderway, type Message } from './messageFile';

export interface Recipient extends Pick<AgentState, 'phase' | 'status' | 'since' | 'lack' | 'reserve'> {
  readonly sessionId: string;
  /** Its inbox needs this, and it is missing. */
  readonly lacks?: 'extras' | 'transcript';
  /** It was launched with the tools of the role that it has now. */
  readonly hasItsTools: boolean;
}

export type Delivery =
  | { readonly action: 'wait' | 'send' | 'remind' | 'recall'; readonly message: Message }
  | { readonly action: 'hold' | 'drop'; readonly message: Message; readonly reason: string };

/** An agent may look at its inbox only every ten seconds. */
export const PATIENCE_MS = 25_000;

/** The reserve is kept for the user, so what they send themselves goes. */
export function isReserved({ id, state, kind }: Message, { reserve }: Pick<AgentState, 'reserve'>): boolean {
  if (isBrief({ id })) return false;
  return reserve !== undefined && state === 'queued' && (kind === 'dispatch' || kind === 'note');
}

/** The next step for one agent, given all the messages to it, oldest first. They go one at a time. */
export function planDelivery(
  messages: readonly Message[],
  recipient: Recipient,
  now: number,
): Delivery | undefined {
  const { phase, since, sessionId } = recipient;
  const underway = messages.filter(isUnderway);
  const message =
    underway.find(({ state }) => state === 'sent') ??
    underway.find((each) => !isReserved(each, recipient)) ??
    underway[0];
  if (!message) return undefined;
  const changes = [since, ...messages.map(({ deliveredAt = 0 }) => deliveredAt)];
  const hasRested = (times: readonly number[], ms: number): boolean =>
    phase === 'resting' && areAllOlder(times, ms, now);

  if (message.state === 'sent' && message.sent) {
    const isOverdue = hasRested([...changes, message.sent.at], PATIENCE_MS);
    if (isOverdue || message.sent.sessionId !== sessionId || !message.sent.inInbox)
      return { action: 'recall', message };
    return { action: phase === 'resting' ? 'remind' : 'wait', message };
  }
  if (message.answers !== undefined && message.answers !== sessionId)
    return { action: 'drop', message, reason: l10n.t('The terminal has another conversation by now.') };
  const reason =
    obstacleTo(message, recipient, now) ?? (isReserved(message, recipient) ? recipient.reserve : undefined);
  if (reason !== undefined) return { action: 'hold', message, reason };
  return { action: hasRested(changes, SETTLE_MS) ? 'send' : 'wait', message };
}

function obstacleTo(
  message: Message,
  { phase, status, since, lack, lacks, hasItsTools }: Recipient,
  now: number,
): string | undefined {
  const { kind, untakenAt, reason } = message;
  const needsRole = kind === 'dispatch' || kind === 'note';
  if (lack && (lacks === 'extras' || (needsRole && !hasItsTools))) return describeLack(lack);
  if (lacks === 'extras' && kind === 'reply')
    return l10n.t('The agent was started without our hooks. Restart it.');
  if (lacks === 'extras' || (needsRole && !hasItsTools)) {
    return l10n.t('The agent was started without this role. Restart it.');
  }
  if (lacks) return l10n.t('Its conversation is still empty. Send it a first prompt.');
  // Without this hold, one usage limit would fail every task in the queue in turn.
  const hasFailed = phase === 'resting' && (status === 'error' || status === 'limited');
  if (hasFailed && cameBefore(message.createdAt, since, now))
    return l10n.t('Its last turn failed. Send it a prompt to go on.');
  return untakenAt !== undefined && !cameBefore(untakenAt, since, now) ? reason : undefined;
}
