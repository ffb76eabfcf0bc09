import { CONVERSATION_LINE } from '../threads/sessionLog';

/** In a thread's session log, a conversation's id opens its transcript. */
export const LINKED_FILES = '**/threads/*/sessions/*.md';

export function conversationIdsIn(text: string): { readonly start: number; readonly session: string }[] {
  return [...text.matchAll(new RegExp(CONVERSATION_LINE, 'gm'))].map(
    ({ 0: line, 1: session = '', index }) => ({
      start: index + line.lastIndexOf(session),
      session,
    }),
  );
}
