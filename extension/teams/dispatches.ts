import { isDeepStrictEqual } from 'node:util';
import * as l10n from '@vscode/l10n';
import type { DispatchRow, DispatchState } from '../../shared/teams';
import type { ToolInput } from '../../shared/teamTools';
import { areAllOlder } from '../messages/clock';
import {
  dispatchesIn,
  isOpen,
  type MessageFileEdit,
  markArrived,
  type Message,
} from '../messages/messageFile';
import { SETTLE_MS, type Standing } from '../messages/standing';
import { claimResults, withoutQueuedNote } from './results';

export interface Progress {
  readonly state: DispatchState;
  readonly detail?: string;
}

/** Joins what is on record about a dispatch with what its worker is doing. */
export function progressOf(message: Message, standing: Standing, now: number): Progress {
  const { state, reason, deliveredAt = 0 } = message;
  if (state === 'superseded')
    return { state, detail: l10n.t('The worker got a later task without reporting on this one.') };
  if (state !== 'queued' && state !== 'sent' && state !== 'delivered') return { state, detail: reason };
  const detail = standing.interrupted ? l10n.t('Its turn was cut off.') : standing.detail;
  if (standing.state === 'gone') return { state: 'exited', detail };
  if (standing.state === 'waiting') return { state: 'waiting_for_user', detail };
  if (state === 'queued' && reason !== undefined) return { state: 'held', detail: reason };
  if (state !== 'delivered') return { state, detail: standing.state === 'starting' ? detail : undefined };
  const hasRested =
    standing.state === 'resting' && areAllOlder([standing.since, deliveredAt], SETTLE_MS, now);
  return hasRested ? { state: 'idle_without_report', detail } : { state: 'working' };
}

/** Records a worker's result, or throws why it may not. The very same result again changes nothing. */
export const recordResult =
  (workerId: string, { dispatch_id: id, ...result }: ToolInput<'report_done'>): MessageFileEdit =>
  (file) => {
    const own = dispatchesIn(file).filter(({ to }) => to === workerId);
    const message = own.find((each) => each.id === id);
    if (!message?.sent) throw new Error(`You were given no task with the id "${id}".`);
    if (isDeepStrictEqual(message.result, result)) return file;
    const latest = own.findLast(({ deliveredAt, result: reported }) => deliveredAt ?? reported);
    if (latest && own.indexOf(latest) > own.indexOf(message)) {
      throw new Error(`The id "${id}" is stale. Your latest task is "${latest.id}".`);
    }
    if (message.state === 'cancelled') throw new Error(`The task "${id}" was cancelled.`);
    // A worker that was blocked may be helped on by the user, and one that seemed undelivered has arrived after all.
    if (!isOpen(message) && message.result && message.result.outcome !== 'blocked') {
      throw new Error(`The task "${id}" has its result already.`);
    }
    const done = { state: 'done', result, unheard: true, noteId: undefined, heardBy: undefined } as const;
    return markArrived(message, done)(withoutQueuedNote(message, file));
  };

/** Notes what a wait returns, so that neither the next wait nor a message brings it as news. */
export const recordWait =
  (callId: string, rows: readonly DispatchRow[], told: ReadonlyMap<string, string>): MessageFileEdit =>
  (file) => {
    // A result may have come, or replaced a blocked one, since the wait last looked.
    const isReturned = ({ id, result }: Message): boolean =>
      rows.some((row) => row.id === id && result && isDeepStrictEqual(row.result, result));
    const returned = file.messages.filter(isReturned).map(({ id }) => id);
    const messages = file.messages.map((each) =>
      rows.some(({ id }) => id === each.id) ? { ...each, told: told.get(each.id) } : each,
    );
    return claimResults(returned, callId)({ ...file, messages });
  };
