import { digestOf } from '../system/digest';
import type { Message } from './messageFile';

// A handover's brief travels as a note with an id of its own form, so that an older window still reads the file.

const PREFIX = 'brief-';

/** Its envelope names this sender, which is how a transcript's reader knows a brief. */
export const BRIEF_SENDER = 'the user, who hands a conversation over to you through AI Workspace';

export function isBrief({ id }: Pick<Message, 'id'>): boolean {
  return id.startsWith(PREFIX);
}

/** The latest that was queued for a conversation. */
export function briefFor(sessionId: string, messages: readonly Message[]): Message | undefined {
  return messages.findLast((each) => isBrief(each) && each.answers === sessionId);
}

/** Every window makes the same id, so a brief is queued once. `failed` is the one that it replaces. */
export function briefIdOf(sessionId: string, failed?: Message): string {
  return PREFIX + digestOf(`${sessionId} ${failed?.id ?? ''}`, 12);
}
