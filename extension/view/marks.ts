import * as l10n from '@vscode/l10n';
import type { Marks } from '../../shared/attention';
import { NEARLY_FULL_PERCENT } from '../attention/planAlerts';
import type { Collision } from '../changes/live/findCollisions';
import { crowdsOf, markInWords } from '../changes/live/words';
import { canContinue, isContinue } from '../messages/cutOff';
import { isUnderway, type Message } from '../messages/messageFile';
import { isReserved } from '../messages/planDelivery';
import type { AgentState, AllStates } from '../sessions/state/agentState';
import { atResetMarkOf } from './limits';

interface MarkFacts {
  readonly unread?: boolean;
  readonly contextUsed?: number;
  readonly collisions?: Marks['collisions'];
  /** Those of its workspace. */
  readonly messages: readonly Message[];
}

export function marksOf(
  state: AgentState,
  { unread, contextUsed = 0, collisions, messages }: MarkFacts,
): Marks | undefined {
  const isInterrupted = state.status === 'interrupted';
  const reply = messages.findLast(
    (each) =>
      each.kind === 'reply' &&
      each.to === state.saved?.terminal.id &&
      !each.limit &&
      (isInterrupted || !isContinue(each)),
  );
  const isContinuing = reply !== undefined && isContinue(reply) && isUnderway(reply);
  const marks = {
    unread: unread === true || undefined,
    contextFull: contextUsed >= NEARLY_FULL_PERCENT ? contextUsed : undefined,
    canContinue: (canContinue(state) && !isContinuing) || undefined,
    atReset: atResetMarkOf(state, messages, Date.now()),
    reply: reply && fateOf(reply, state),
    held: messages.some((each) => each.to === state.saved?.terminal.id && isReserved(each, state))
      ? state.reserve
      : undefined,
    collisions,
  };
  return Object.values(marks).some((mark) => mark !== undefined) ? marks : undefined;
}

/** By session id. Both rows of a collision tell of it. */
export function collisionMarks(
  collisions: readonly Collision[],
  { bySession }: AllStates,
): Map<string, Marks['collisions']> {
  const marks = new Map<string, Marks['collisions']>();
  for (const own of new Set(collisions.flatMap(({ between }) => between))) {
    const lines = crowdsOf(collisions.filter(({ between }) => between.includes(own))).flatMap(
      ({ ids, files }) => {
        const titles = ids.flatMap((id) => (id === own ? [] : (bySession.get(id)?.title ?? [])));
        return titles.length > 0 ? markInWords(titles, files) : [];
      },
    );
    if (lines.length > 0 && bySession.has(own)) marks.set(own, lines);
  }
  return marks;
}

/** A failure is shown until the agent does something else. */
export function fateOf(reply: Message, { session, obstacle, phase }: AgentState): Marks['reply'] {
  const { state, createdAt, endedAt = createdAt } = reply;
  const reason = (isUnderway(reply) ? obstacle : undefined) ?? reply.reason;
  if (isUnderway(reply) && reason === undefined) {
    if (phase === 'asleep') return { stuck: false, text: l10n.t('Your reply waits for it to wake.') };
    if (state === 'queued' && (phase === 'working' || phase === 'waiting'))
      return { stuck: false, text: l10n.t('Your reply waits for this turn to end.') };
    return {
      stuck: false,
      text: isContinue(reply) ? l10n.t('Continuing…') : l10n.t('Your reply is on its way.'),
    };
  }
  const hasFailed = state === 'undelivered' && session !== undefined && endedAt >= session.activeAt;
  if (!isUnderway(reply) && !hasFailed) return undefined;
  const text = isContinue(reply)
    ? l10n.t('It has not continued. {0}', reason ?? '')
    : l10n.t('Your reply has not arrived. {0}', reason ?? '');
  return { stuck: true, text };
}
