import { isUnderway, type Message } from '../messages/messageFile';
import type { AgentState } from '../sessions/state/agentState';

/** A message is in the transcript a moment before its agent says that it works. */
const TURN_BEGINS_MS = 5000;

/** Whether there is nothing more to wait for: it has done all that it was sent, needs the user, or is gone. */
export function isTurnOver(
  { phase, status, session, subagents }: Pick<AgentState, 'phase' | 'status' | 'session' | 'subagents'>,
  messages: readonly Message[],
  now: number,
): boolean {
  if (phase === 'waiting' || phase === 'gone') return true;
  if (phase === 'working' || phase === 'starting') return false;
  // One with a reason is held back until the user acts.
  if (messages.some((each) => isUnderway(each) && (each.state === 'sent' || each.reason === undefined)))
    return false;
  if (status !== 'idle') return true;
  if (subagents.some((each) => each.phase === 'working')) return false;
  const repliedAt = session?.lastReply?.at ?? 0;
  return !messages.some(
    ({ sent, deliveredAt = 0 }) =>
      sent && sent.at > repliedAt && Math.abs(now - deliveredAt) < TURN_BEGINS_MS,
  );
}

/** Why a wait that is over has been in vain, so that no earlier reply is taken for the one that it was for. */
export function failureOfWait(
  { phase, title }: Pick<AgentState, 'phase' | 'title'>,
  messages: readonly Message[],
): string | undefined {
  if (phase === 'gone') return `"${title}" is not running.`;
  const held = phase === 'waiting' ? undefined : messages.find(isUnderway);
  return held && `A message has not reached "${title}". ${held.reason ?? ''}`.trim();
}
