import { isDeepStrictEqual } from 'node:util';
import * as l10n from '@vscode/l10n';
import type { DispatchRow } from '../../shared/teams';
import type { ToolInput } from '../../shared/teamTools';
import { areAllOlder, SETTLE_MS } from '../messages/clock';
import {
  dispatchesIn,
  isOpen,
  markArrived,
  type Message,
  type MessageFileEdit,
} from '../messages/messageFile';
import type { AgentState } from '../sessions/state/agentState';
import { shortened } from '../system/text';
import { claimResults, withoutQueuedNote } from './results';

const TASK_SHOWN = 600;

/** `worker` is undefined once its terminal has been removed. */
export function describeDispatch(message: Message, worker: AgentState | undefined, now: number): DispatchRow {
  const { id, toName, text, createdAt, deliveredAt, result } = message;
  return {
    ...dispatchStateOf(message, worker, now),
    id,
    agent: worker?.saved?.terminal.name ?? toName,
    task: shortened(text, TASK_SHOWN),
    delivered: deliveredAt !== undefined || result !== undefined,
    result,
    createdAt,
    open: isOpen(message),
  };
}

/** Joins what is on record about a dispatch with what its worker is doing. */
function dispatchStateOf(
  message: Message,
  worker: AgentState | undefined,
  now: number,
): Pick<DispatchRow, 'state' | 'detail'> {
  const { state, deliveredAt = 0 } = message;
  if (state === 'superseded')
    return { state, detail: l10n.t('The worker got a later task without reporting on this one.') };
  if (state !== 'queued' && state !== 'sent' && state !== 'delivered')
    return { state, detail: message.reason };

  const detail = worker?.status === 'interrupted' ? l10n.t('Its turn was cut off.') : worker?.detail;
  if (!worker || worker.phase === 'gone') return { state: 'exited', detail };
  const { phase, since, obstacle } = worker;
  if (phase === 'waiting') return { state: 'waiting_for_user', detail };
  const reason = obstacle ?? (state === 'queued' ? message.reason : undefined);
  if (state !== 'delivered' && reason !== undefined) return { state: 'held', detail: reason };
  if (state !== 'delivered') return { state, detail: phase === 'starting' ? detail : undefined };
  if (phase === 'asleep') return { state: 'exited' };
  const hasRested = phase === 'resting' && areAllOlder([since, deliveredAt], SETTLE_MS, now);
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
