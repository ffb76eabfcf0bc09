import type { Message } from './messageFile';

/** Without its envelope. An agent may cut the middle out of 100,000 characters, and still show the marker. */
export const MAX_MESSAGE_LENGTH = 95_000;

/** Escape sequences would drive the agent's terminal, and half a character is not valid JSON to every agent. */
export function plainText(text: string): string {
  return text.replace(/\r\n?/g, '\n').replace(/[^\P{Cc}\n\t]|\p{Cs}/gu, '\ufffd');
}

/** Finding this in the transcript is the proof of delivery. */
export function markerOf({ kind, id }: Pick<Message, 'kind' | 'id'>): string {
  return `${kind === 'dispatch' ? 'dispatch_id' : 'message_id'}: ${id}`;
}

/** What the agent reads. It never starts with the sender's text, which could be taken for a command. */
export function envelopeOf(message: Message): string {
  const { kind, from, text, given } = message;
  if (kind === 'reply')
    return `The user typed this reply in the AI Workspace dashboard.\n\n${text}\n\n${markerOf(message)}`;
  if (kind !== 'dispatch') return `From ${from}.\n\n${text}\n\n${markerOf(message)}`;
  const closing = 'When you have finished, or cannot go on, call report_done with the id above.';
  const task = given ? `${text}\n\n${given}` : text;
  return `A task from your orchestrator, ${from}.\n${markerOf(message)}\n\n${task}\n\n${closing}`;
}
