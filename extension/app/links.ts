/** In a thread's session log, a conversation's id opens its transcript. */
export const LINKED_FILES = '**/threads/*/sessions/*.md';

export async function conversationIdsIn(
  text: string,
): Promise<{ readonly start: number; readonly session: string }[]> {
  const { CONVERSATION_LINE } = await import('../threads/sessionLog');
  return [...text.matchAll(new RegExp(CONVERSATION_LINE, 'gm'))].map(
    ({ 0: line, 1: session = '', index }) => ({
      start: index + line.lastIndexOf(session),
      session,
    }),
  );
}
