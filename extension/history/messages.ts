import type { SpokenMessage } from '../../shared/sessions';
import type { History, StoredSession } from './port';

/** Oldest first. The transcript is read from its end, so its size does not matter. */
export async function lastMessages(
  history: History,
  session: StoredSession,
  count: number,
  onLeftOut?: (notice: string) => void,
): Promise<SpokenMessage[]> {
  const messages: SpokenMessage[] = [];
  if (count === 0) return messages;
  for await (const entry of history.read(session, { backwards: true, messagesOnly: true })) {
    if (entry.kind === 'message') messages.push({ role: entry.role, text: entry.text });
    else if ('leftOut' in entry) onLeftOut?.(entry.text);
    if (messages.length === count) break;
  }
  return messages.reverse();
}
