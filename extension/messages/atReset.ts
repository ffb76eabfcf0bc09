import * as l10n from '@vscode/l10n';
import type { Limit } from '../agents';
import { type AgentState, limitOf } from '../sessions/state/agentState';
import { isInReach } from '../sessions/state/places';
import { digestOf } from '../system/digest';
import { CONTINUE_PREFIX, planAroundCutOff } from './cutOff';
import { hasFailed, isUnderway, type Message } from './messageFile';
import { type Delivery, planDelivery, type Recipient } from './planDelivery';
import type { NewMessage } from './queue';

const MINUTE = 60_000;
/** The provider's clock is not ours, and a machine that has just woken has no network yet. */
const MARGIN_MS = 5000;
/** An agent that goes on by itself does so up to two minutes late, even if it has had our message meanwhile. */
const OWN_TURN_MS = 3 * MINUTE;
/** A limit this soon after a Continue has refused it. A later one has ended new work. */
const REFUSAL_MS = 20_000;
/** Without a reset time, these span more than a window of five hours. */
const MOST_TRIES = 8;

/** The Continue that waits for a terminal's limit to end, or is on its way. */
export function continueAtResetIn(messages: readonly Message[], terminalId?: string): Message | undefined {
  return messages.find((each) => each.limit && each.to === terminalId && isUnderway(each));
}

/** The user has chosen to have it go on from the limit that it is at. */
export function willContinue(state: AgentState, messages: readonly Message[]): boolean {
  const chosen = continueAtResetIn(messages, state.saved?.terminal.id);
  return chosen !== undefined && isStillAt(limitOf(state), chosen, messages);
}

function hasRefused({ triedAt }: Limit, { sent, deliveredAt = Infinity }: Message): boolean {
  return sent !== undefined && triedAt >= sent.at && triedAt <= deliveredAt + REFUSAL_MS;
}

/** Whether it has done no work since `chosen`. A reply that is refused meanwhile can look like a new limit. */
function isStillAt(limit: Limit | undefined, chosen: Message, messages: readonly Message[]): boolean {
  if (!limit) return false;
  const since = messages.slice(messages.indexOf(chosen) + 1);
  return (
    limit.hitAt === chosen.limit?.hitAt ||
    since.some((each) => each.to === chosen.to && hasRefused(limit, each))
  );
}

export function canContinueAtReset(state: AgentState): boolean {
  return limitOf(state) !== undefined && state.isOpen && isInReach(state.place) && state.takesMessages;
}

/** Its id names the limit, so every click in every window makes the same message, until that one is spent. */
export function continueAtResetMessage(
  to: NewMessage['to'],
  { sessionId, hitAt, triedAt }: Pick<Limit, 'hitAt' | 'triedAt'> & { readonly sessionId: string },
  messages: readonly Message[],
  tries = 0,
): NewMessage {
  const stem = `${CONTINUE_PREFIX}${digestOf(`limit ${to.id} ${sessionId} ${hitAt}`, 12)}-`;
  const last = messages.findLast(({ id }) => id.startsWith(stem));
  const wasRefused = last?.state === 'delivered' && triedAt >= (last.sent?.at ?? 0);
  const isSpent = last !== undefined && (hasFailed(last) || wasRefused);
  const attempt = Number(last?.id.slice(stem.length) ?? 1) + Number(isSpent);
  const text =
    'A usage limit stopped your last turn. Check what was already done, then continue where you left off.';
  return { id: `${stem}${attempt}`, kind: 'reply', from: 'the user', to, text, limit: { hitAt, tries } };
}

/** The user's choice holds until the agent has got past the limit, so a Continue that it refused is made anew. */
export function continueAgain(state: AgentState, messages: readonly Message[]): NewMessage | undefined {
  const [limit, terminal] = [limitOf(state), state.saved?.terminal];
  const timeOf = ({ sent, createdAt }: Message): number => sent?.at ?? createdAt;
  const last = messages
    .filter((each) => each.to === terminal?.id && (each.limit ?? each.sent))
    .sort((a, b) => timeOf(a) - timeOf(b))
    .at(-1);
  if (!limit || !terminal || !last?.limit || !last.sent || last.deliveredAt === undefined) return undefined;
  const { tries, inOtherAccount } = last.limit;
  if (
    !hasRefused(limit, last) ||
    inOtherAccount ||
    last.sent.sessionId !== state.id ||
    tries + 1 >= MOST_TRIES
  )
    return undefined;
  return continueAtResetMessage(terminal, { ...limit, sessionId: state.id }, messages, tries + 1);
}

/** How long after a refusal it is tried again, where that names no reset that is yet to come. */
export function minutesToNextTry({ resetsAt, triedAt }: Limit, tries: number): number | undefined {
  if (resetsAt !== undefined && (resetsAt > triedAt || tries === 0)) return undefined;
  return Math.min(15 * 2 ** tries, 60);
}

/** `awakeSince`: an agent's own timer stands still while the machine sleeps, and gets its time afterwards. */
function dueAt(
  limit: Limit,
  { tries, inOtherAccount }: NonNullable<Message['limit']>,
  awakeSince: number,
): number {
  if (inOtherAccount && limit.inherited) return 0;
  const minutes = minutesToNextTry(limit, tries);
  const endsAt = minutes === undefined ? (limit.resetsAt ?? 0) : limit.triedAt + minutes * MINUTE;
  return Math.max(endsAt, awakeSince) + (limit.goesOnItself ? OWN_TURN_MS : MARGIN_MS);
}

export interface RecipientAtLimit extends Recipient {
  readonly limit: Limit | undefined;
  readonly awakeSince: number;
}

/** `isLong`: nothing is about to happen. */
export type PacedDelivery = Delivery & { readonly isLong?: boolean };

/** `planAroundCutOff`, but a Continue waits for the reset, and what is queued behind the limited turn follows it. */
export function planAroundLimit(
  messages: readonly Message[],
  recipient: RecipientAtLimit,
  now: number,
): PacedDelivery | undefined {
  const { limit, phase, awakeSince } = recipient;
  const message = messages.find((each) => each.limit && isUnderway(each));
  const sent = messages.find(({ state }) => state === 'sent');
  if (message && sent && sent !== message) return planDelivery(messages, recipient, now);
  if (!message?.limit)
    return limit && !sent
      ? planAtLimit(messages, recipient, limit, now)
      : planAroundCutOff(messages, recipient, now);

  const hasGoneOn = phase !== 'starting' && !isStillAt(limit, message, messages);
  if (sent) return hasGoneOn ? { action: 'recall', message } : planDelivery(messages, recipient, now);
  // An agent also looks busy as it starts, or runs a command of its own.
  if (phase === 'starting' || phase === 'working') return { action: 'wait', message };
  if (hasGoneOn || !limit) return { action: 'drop', message, reason: l10n.t('It has gone on already.') };
  if (limit.atDialog) return { action: 'hold', message, reason: dialogInTheWay(), isLong: true };

  const left = dueAt(limit, message.limit, awakeSince) - now;
  if (left <= 0) return planDelivery([message], { ...recipient, status: 'idle' }, now);
  const others = messages.filter((each) => each !== message && isUnderway(each));
  // What the user says now is their own try, as it is with no Continue.
  const reply = others.find(
    (each) => each.kind === 'reply' && !each.limit && each.createdAt >= recipient.since,
  );
  if (reply) return planDelivery([reply], recipient, now);
  const [next] = others;
  const isLong = left > MINUTE;
  return next && message.reason === undefined
    ? { action: 'hold', message: next, reason: behindLimit(), isLong }
    : { action: 'wait', message, isLong };
}

/** With no Continue chosen. A new reply is the user's own try, but a task would only be refused, and count as given. */
function planAtLimit(
  messages: readonly Message[],
  recipient: Recipient,
  { resetsAt = 0, goesOnItself, atDialog }: Limit,
  now: number,
): PacedDelivery | undefined {
  const isInForce = now < resetsAt || (goesOnItself === true && now < resetsAt + OWN_TURN_MS);
  const waits = (each: Message): boolean =>
    isUnderway(each) &&
    (atDialog ?? (each.createdAt < recipient.since || (isInForce && each.kind !== 'reply')));
  const message = messages.find(waits);
  const others = messages.filter((each) => !waits(each));
  const reason = atDialog ? dialogInTheWay() : behindLimit();
  return (
    planAroundCutOff(others, recipient, now) ?? (message && { action: 'hold', message, reason, isLong: true })
  );
}

/** The agent would take a message, and keep it for whenever the menu is closed. */
export function dialogInTheWay(): string {
  return l10n.t('Its terminal has a menu open. Close that first.');
}

function behindLimit(): string {
  return l10n.t('It is at a usage limit. This follows once it has continued.');
}
