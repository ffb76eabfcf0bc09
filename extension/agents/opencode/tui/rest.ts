// How a session stands while no turn runs.
import type { Facts, ReportedActivity } from '../../reporting/reporter';
import type { Api, Message } from './api';

/** Without those that `/undo` has taken back. */
export function messagesOf({ state }: Api, sessionId: string): readonly Message[] {
  const all = state.session.messages(sessionId);
  const end = all.findIndex(({ id }) => id === state.session.get(sessionId)?.revert?.messageID);
  return end < 0 ? all : all.slice(0, end);
}

/** `hasRun` is whether this process has run a turn of it. */
export function restAfter(api: Api, last: Message | undefined, hasRun: boolean): ReportedActivity {
  if (!last) return { state: 'idle' };
  const { role, time, finish, error } = last;
  const isOpen = role === 'user' || !time.completed || (finish === 'tool-calls' && !error);
  // Esc between two retries leaves a reply with nothing in it.
  const isEmpty = !finish && api.state.part(last.id).length === 0;
  if (hasRun) return { state: 'idle', stoppedAt: isOpen || isEmpty || error ? time.created : undefined };
  // A refusal ends a turn after its call too.
  const wasRefused = time.completed && api.state.part(last.id).some(({ state }) => state?.status === 'error');
  return { state: 'idle', cutOffAt: isOpen && !wasRefused ? time.created : undefined };
}

export function replyIn(api: Api, last: Message | undefined): Facts['lastReply'] {
  const at = last?.time.completed;
  if (!last || !at || last.finish === 'tool-calls' || last.summary === true) return undefined;
  const texts = api.state.part(last.id).flatMap(({ type, text }) => (type === 'text' && text) || []);
  return texts.length > 0 ? { at, text: texts.join('\n') } : undefined;
}
