import { isDeepStrictEqual } from 'node:util';
import type { ToolInput } from '../../shared/teamTools';
import { dispatchesIn, isChecking, isOpen, markArrived, type MessageFileEdit } from '../messages/messageFile';
import type { Reported } from './checks/reported';
import { stopped, withReturnSettled } from './checks/row';
import { withoutQueuedNote } from './results';

interface Call extends Reported {
  readonly workerId: string;
  readonly callId: string;
  readonly now: number;
}

/**
 * Records a worker's report, or throws why it may not. With a check to run, it is no result yet. The very same
 * report again changes nothing.
 */
export const recordResult =
  ({ dispatch_id: id, ...report }: ToolInput<'report_done'>, call: Call): MessageFileEdit =>
  (file) => {
    const { workerId, callId, work, now } = call;
    const own = dispatchesIn(file).filter(({ to }) => to === workerId);
    const message = own.find((each) => each.id === id);
    if (!message?.sent) throw new Error(`You were given no task with the id "${id}".`);
    const before = message.check && withReturnSettled(message.check, file.messages);
    const isBeingChecked =
      isChecking(message) && isDeepStrictEqual(before?.report, report) && before?.commit === work?.commit;
    if (isDeepStrictEqual(message.result, report) || before?.callId === callId || isBeingChecked) return file;
    const latest = own.findLast(({ deliveredAt, result }) => deliveredAt ?? result);
    if (latest && own.indexOf(latest) > own.indexOf(message)) {
      throw new Error(`The id "${id}" is stale. Your latest task is "${latest.id}".`);
    }
    if (message.state === 'cancelled') throw new Error(`The task "${id}" was cancelled.`);
    // A worker that was blocked may be helped on by the user, and one that seemed undelivered has arrived after all.
    if (!isOpen(message) && message.result && message.result.outcome !== 'blocked') {
      throw new Error(`The task "${id}" has its result already.`);
    }
    const check =
      report.outcome === 'succeeded'
        ? call.check && { ...call.check, callId, report, returns: before?.returns ?? 0 }
        : before && stopped(before);
    const progress =
      check?.state === 'running'
        ? ({ state: 'delivered', deliveredAt: message.deliveredAt ?? now, result: undefined } as const)
        : ({ state: 'done', result: report } as const);
    const unheard = progress.state === 'done' || undefined;
    const change = { ...progress, work, check, unheard, noteId: undefined, heardBy: undefined };
    return markArrived(message, change)(withoutQueuedNote(message, file));
  };
