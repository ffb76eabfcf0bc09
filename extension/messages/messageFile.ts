import { join } from 'node:path';
import * as z from 'zod';
import { AgentId, Id } from '../../shared/model';
import { TaskOutcome } from '../../shared/teamTools';
import { Documents } from '../system/documents';
import type { ReportError } from '../system/errors';
import { shortened } from '../system/text';

const Message = z.looseObject({
  id: Id,
  /** A dispatch expects a result. A role is replaced by a later one while it is still queued. */
  kind: z.enum(['dispatch', 'note', 'role', 'reply']),
  from: z.string(),
  /** A terminal's id, and its name at the time. */
  to: Id,
  toName: z.string(),
  text: z.string(),
  /** The conversation that a reply is meant for. No other gets it. */
  answers: Id.optional(),
  createdAt: z.number(),
  state: z.enum(['queued', 'sent', 'delivered', 'done', 'undelivered', 'cancelled', 'superseded']),
  /** Why it is held back, or has ended without a result. */
  reason: z.string().optional(),
  /** The agent left it in its inbox. It is tried again once the agent has been active after this. */
  untakenAt: z.number().optional(),
  /** Saved before the inbox gets it. `inInbox` follows, so that a crash in between can be told. */
  sent: z
    .looseObject({
      at: z.number(),
      agent: AgentId,
      homeFolder: z.string(),
      sessionId: Id,
      inInbox: z.boolean(),
    })
    .optional(),
  deliveredAt: z.number().optional(),
  /** When it was cancelled or given up. */
  endedAt: z.number().optional(),
  /** The trouble that the last wait has told the orchestrator of. */
  told: z.string().optional(),
  /** No wait has returned the result yet, and no message has been queued with it. */
  unheard: z.boolean().optional(),
  /** The message that carries the result to the orchestrator. */
  noteId: Id.optional(),
  /** The call to `wait` that first returned the result. A reload may repeat that call. */
  heardBy: z.string().optional(),
  /** It is sent once more if it leaves the inbox and never shows up in the transcript. */
  mayResend: z.boolean().optional(),
  result: z.looseObject({ outcome: TaskOutcome, summary: z.string(), files: z.array(z.string()) }).optional(),
});
export type Message = z.infer<typeof Message>;
export type Sent = NonNullable<Message['sent']>;

const MessageFile = z.looseObject({ version: z.int().positive(), messages: z.array(Message) });
export type MessageFile = z.infer<typeof MessageFile>;
export type MessageFiles = Documents<MessageFile>;
export type MessageFileEdit = (file: MessageFile) => MessageFile;

/** The audit log has the others, and every text in full. */
const SETTLED_KEPT = 40;
const SETTLED_TEXT_LENGTH = 2000;
const SETTLED_CHARACTERS = 500_000;

/** Each workspace's messages, oldest first. */
export function openMessageFiles(dataFolder: string, reportError: ReportError): MessageFiles {
  const kind = {
    schema: MessageFile,
    empty: { version: 1, messages: [] },
    fileOf: (id: string) => join(dataFolder, 'orch', id, 'messages.json'),
    lockOf: (id: string) => join(dataFolder, 'locks', `${id}.messages`),
  };
  return new Documents(kind, reportError);
}

export function isUnderway({ state }: Message): boolean {
  return state === 'queued' || state === 'sent';
}

export function hasFailed({ state }: Message): boolean {
  return state === 'undelivered' || state === 'cancelled';
}

export function isOpen(message: Message): boolean {
  return isUnderway(message) || (message.kind === 'dispatch' && message.state === 'delivered');
}

export function dispatchesIn({ messages }: MessageFile): Message[] {
  return messages.filter(({ kind }) => kind === 'dispatch');
}

/** The open dispatches, and each worker's latest. A new dispatch so clears the result before it. */
export function currentDispatches(file: MessageFile): Message[] {
  const all = dispatchesIn(file);
  return all.filter((each) => isOpen(each) || each === all.findLast(({ to }) => to === each.to));
}

/** Adding the same one again changes nothing. */
export const addMessage =
  (message: Message): MessageFileEdit =>
  (file) => {
    if (file.messages.some(({ id }) => id === message.id)) return file;
    const current = currentDispatches(file);
    const carried = new Set<string | undefined>(
      [message, ...file.messages].filter((each) => isUnderway(each) || hasFailed(each)).map(({ id }) => id),
    );
    // A result whose message has not arrived stays for a wait, and so does that message, which tells so.
    const owed = new Set(
      file.messages.flatMap(({ id, noteId }) => (carried.has(noteId) ? [id, noteId] : [])),
    );
    let [count, characters] = [0, 0];
    const kept = file.messages.toReversed().flatMap((each) => {
      if (isOpen(each)) return each;
      const settled = { ...each, text: shortened(each.text, SETTLED_TEXT_LENGTH) };
      characters += JSON.stringify(settled).length;
      const fits = ++count <= SETTLED_KEPT && characters <= SETTLED_CHARACTERS;
      return fits || current.includes(each) || each.unheard || owed.has(each.id) ? settled : [];
    });
    return { ...file, messages: [...kept.reverse(), message] };
  };

/** It takes effect only from the state `from`, since another window may have been quicker. */
export const changeMessage =
  (id: string, from: Message['state'], change: Partial<Message>): MessageFileEdit =>
  (file) => ({
    ...file,
    messages: file.messages.map((each) =>
      each.id === id && each.state === from ? { ...each, ...change } : each,
    ),
  });

/** Once a worker has a new task, the one that it never reported on is stale. */
export const markArrived =
  (message: Message, change: Partial<Message>): MessageFileEdit =>
  (file) => {
    const isStale = (each: Message): boolean =>
      message.kind === 'dispatch' &&
      each.id !== message.id &&
      each.to === message.to &&
      each.state === 'delivered' &&
      isOpen(each);
    const { messages } = changeMessage(message.id, message.state, { ...change, reason: undefined })(file);
    return {
      ...file,
      messages: messages.map((each) => (isStale(each) ? { ...each, state: 'superseded' } : each)),
    };
  };
