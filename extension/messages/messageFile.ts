import { join } from 'node:path';
import * as z from 'zod';
import { AgentId, Id } from '../../shared/model';
import { TaskOutcome } from '../../shared/teamTools';
import { Documents } from '../system/documents';
import type { ReportError } from '../system/errors';
import { shortened } from '../system/text';

const Result = z.looseObject({ outcome: TaskOutcome, summary: z.string(), files: z.array(z.string()) });

const Check = z.looseObject({
  state: z.enum(['running', 'passed', 'failed', 'not_run']),
  /** The call to `report_done` that it is for. A reload may repeat that call. */
  callId: z.string(),
  /** It becomes the result when the check has ended, unless that sends it back. */
  report: Result,
  /** As the worker's window had it, since another may have to finish the check. */
  recipe: z.object({
    repository: z.string(),
    command: z.string(),
    setUp: z.string(),
    seconds: z.number().positive(),
  }),
  commit: z.hex().optional(),
  detail: z.string().optional(),
  output: z.string().optional(),
  returns: z.int().nonnegative(),
  /** The message that takes its failure back to the worker. */
  returnId: Id.optional(),
});
export type Check = z.infer<typeof Check>;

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
  /** It continues the turn that a usage limit stopped at `hitAt`, after `tries` like it that were refused. */
  limit: z
    .looseObject({ hitAt: z.number(), tries: z.int().nonnegative(), inOtherAccount: z.boolean().optional() })
    .optional(),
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
  result: Result.optional(),
  /** Where the worker's checkout stood when it reported. */
  work: z
    .looseObject({
      folder: z.string(),
      branch: z.string().optional(),
      commit: z.hex(),
      uncommitted: z.string().optional(),
    })
    .optional(),
  check: Check.optional(),
  /** The dispatch whose failed check this message takes back. */
  about: Id.optional(),
  /** The dispatches that it follows. It waits until `given` has their results. */
  after: z.array(Id).optional(),
  given: z.string().optional(),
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

/** Its worker has reported, and the check has not ended. */
export function isChecking({ state, check }: Message): boolean {
  return state === 'delivered' && check?.state === 'running';
}

export function awaitsOthers({ state, after, given }: Message): boolean {
  return state === 'queued' && after !== undefined && given === undefined;
}

/** The tasks that a queued one waits for: those that it follows, and one of its worker's that it would supersede. */
export function awaitedBy(task: Message, messages: readonly Message[]): Message[] {
  if (task.kind !== 'dispatch' || task.state !== 'queued') return [];
  const isReturning = ({ id }: Message): boolean =>
    messages.some((each) => each.about === id && isUnderway(each));
  return messages.filter(
    (each) =>
      (awaitsOthers(task) && task.after?.includes(each.id)) ||
      (each.to === task.to && isOpen(each) && (isChecking(each) || isReturning(each))),
  );
}

export function withoutWaiting(messages: readonly Message[]): Message[] {
  return messages.filter((each) => !awaitsOthers(each) && awaitedBy(each, messages).length === 0);
}

/** A failure counts as sent back only once the worker's transcript shows it. */
export function withReturnSettled(check: Check, messages: readonly Message[]): Check {
  const note = messages.find(({ id }) => id === check.returnId);
  const isMissed = note !== undefined && note.deliveredAt === undefined;
  return { ...check, returns: check.returns - Number(isMissed), returnId: undefined };
}

/** A worker that has moved on or left mends no failed check, so that becomes the result. Undefined for any other task. */
export function asFailedForGood(task: Message, messages: readonly Message[]): Message | undefined {
  if (task.state !== 'delivered' || task.check?.state !== 'failed') return undefined;
  const check = withReturnSettled(task.check, messages);
  return { ...task, state: 'done', result: check.report, unheard: true, check };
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
    // An open task goes by the tasks that it follows, and by the message that took its check back.
    for (const { after = [], check } of [message, ...file.messages].filter(isOpen))
      for (const id of [...after, check?.returnId]) owed.add(id);
    let [count, characters] = [0, 0];
    const kept = file.messages.toReversed().flatMap((each) => {
      if (isOpen(each)) return each;
      const settled = { ...each, text: shortened(each.text, SETTLED_TEXT_LENGTH) };
      if (each.given) settled.given = '';
      characters += JSON.stringify(settled).length;
      const fits = ++count <= SETTLED_KEPT && characters <= SETTLED_CHARACTERS;
      return fits || current.includes(each) || each.unheard || owed.has(each.id) ? settled : [];
    });
    return { ...file, messages: [...kept.reverse(), message] };
  };

/** Moves a message before all that are under way to its terminal. */
export const putFirst =
  (message: Message): MessageFileEdit =>
  (file) => {
    const others = file.messages.filter(({ id }) => id !== message.id);
    const index = others.findIndex((each) => each.to === message.to && isUnderway(each));
    return index < 0 ? file : { ...file, messages: others.toSpliced(index, 0, message) };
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

/** A worker's tasks are listed in the order of delivery, so one that others have passed while it waited goes last. */
export const markSent =
  ({ id, to, after }: Message, change: Partial<Message>): MessageFileEdit =>
  (file) => {
    const index = file.messages.findIndex((each) => each.id === id && each.state === 'queued');
    const { messages } = changeMessage(id, 'queued', change)(file);
    const [sent, later] = [messages[index], messages.slice(index + 1)];
    const wasPassed = later.some((each) => each.kind === 'dispatch' && each.to === to && each.sent);
    return {
      ...file,
      messages: sent && after && wasPassed ? [...messages.toSpliced(index, 1), sent] : messages,
    };
  };

/** Once a worker has a new task, the one that it never reported on is stale. */
export const markArrived =
  (message: Message, change: Partial<Message>): MessageFileEdit =>
  (file) => {
    const isStale = (each: Message): boolean =>
      message.kind === 'dispatch' &&
      each.id !== message.id &&
      each.to === message.to &&
      each.state === 'delivered' &&
      isOpen(each) &&
      !isChecking(each);
    const { messages } = changeMessage(message.id, message.state, { ...change, reason: undefined })(file);
    return {
      ...file,
      messages: messages.map((each) =>
        isStale(each) ? (asFailedForGood(each, messages) ?? { ...each, state: 'superseded' }) : each,
      ),
    };
  };
