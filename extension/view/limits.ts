import * as l10n from '@vscode/l10n';
import type { Marks, Need } from '../../shared/attention';
import { keyOfHome } from '../agents';
import { continueAtResetIn, dialogInTheWay, minutesToNextTry, willContinue } from '../messages/atReset';
import type { Message } from '../messages/messageFile';
import { type AgentState, limitOf } from '../sessions/state/agentState';

/** `messages` are those of its workspace. `account` names its config folder, if its agent has several. */
export function limitNeedOf(
  state: AgentState,
  messages: readonly Message[],
  account?: string,
): Need['limit'] {
  const limit = limitOf(state);
  if (!limit || !state.session) return undefined;
  const { resetsAt, hitAt, atDialog, goesOnItself } = limit;
  const last = messages.findLast(
    (each) => each.to === state.saved?.terminal.id && each.limit?.hitAt === hitAt,
  );
  const failure =
    last?.state === 'undelivered' ? l10n.t('It has not continued. {0}', last.reason ?? '') : undefined;
  return {
    key: `${keyOfHome(state.session.home)} ${resetsAt ?? ''}`,
    resetsAt,
    account,
    goesOnItself,
    problem: atDialog ? dialogInTheWay() : failure,
  };
}

/** What a row says of its Continue at Reset. */
export function atResetMarkOf(
  state: AgentState,
  messages: readonly Message[],
  now: number,
): Marks['atReset'] {
  const message = continueAtResetIn(messages, state.saved?.terminal.id);
  if (!message?.limit) return undefined;
  const limit = limitOf(state);
  if (!state.session) return { stuck: !state.isOpen, text: l10n.t('It continues once it is open again.') };
  if (!limit || !willContinue(state, messages)) return undefined;
  const reason = state.obstacle ?? message.reason;
  if (reason !== undefined) return { stuck: true, text: l10n.t('It has not continued. {0}', reason) };

  const says = (text: string): Marks['atReset'] => ({ stuck: false, text });
  if (message.state === 'sent' || message.limit.inOtherAccount) return says(l10n.t('Continuing…'));
  const minutes = minutesToNextTry(limit, message.limit.tries);
  if (minutes !== undefined)
    return says(l10n.t('No reset time is known, so it tries again after {0} minutes.', minutes));
  if (now < (limit.resetsAt ?? 0)) return says(l10n.t('Continues at the reset.'));
  return says(limit.goesOnItself ? l10n.t('It is about to go on by itself.') : l10n.t('Continuing…'));
}
