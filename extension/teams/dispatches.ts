import { isDeepStrictEqual } from 'node:util';
import * as l10n from '@vscode/l10n';
import { type DispatchRow, hasSucceeded } from '../../shared/teams';
import { isBrief } from '../messages/briefMessage';
import { areAllOlder, SETTLE_MS } from '../messages/clock';
import {
  awaitedBy,
  isChecking,
  isOpen,
  isUnderway,
  type Message,
  type MessageFileEdit,
  withReturnSettled,
} from '../messages/messageFile';
import { isReserved } from '../messages/planDelivery';
import type { AgentState } from '../sessions/state/agentState';
import { quotedList, shortened } from '../system/text';
import { checkRowOf } from './checks/row';
import { claimResults } from './results';
import { isStalled } from './waiting';

const TASK_SHOWN = 600;

type Standing = Pick<DispatchRow, 'state' | 'detail'>;

/** Describes the messages of one file. A task's row also depends on those that it follows, and on its check. */
export function dispatchDescriber(
  messages: readonly Message[],
  stateOf: (terminalId: string) => AgentState | undefined,
  now: number,
): (message: Message) => DispatchRow {
  const rows = new Map<Message, DispatchRow>();
  const describe = (message: Message): DispatchRow => {
    const known = rows.get(message);
    if (known) return known;
    const worker = stateOf(message.to);
    const check = message.check && withReturnSettled(message.check, messages);
    const alone = describeDispatch({ ...message, check }, worker, now);
    // Set first, so that even a cycle in an edited file ends.
    rows.set(message, alone);
    const note = messages.find(({ id }) => id === message.check?.returnId);
    const brief = messages.findLast((each) => isBrief(each) && each.to === message.to);
    const row = {
      ...alone,
      ...(brief && alone.state === 'idle_without_report' && handoverStateOf(brief, worker, now)),
      ...(note && message.state === 'delivered' && returnStateOf(note, worker, now)),
      ...(alone.state !== 'exited' && followerStateOf(awaitedBy(message, messages).map(describe))),
    };
    rows.set(message, row);
    return row;
  };
  return describe;
}

/** One message by itself. `worker` is undefined once its terminal has been removed. */
export function describeDispatch(message: Message, worker: AgentState | undefined, now: number): DispatchRow {
  const { id, toName, text, createdAt, deliveredAt, result, check } = message;
  return {
    ...(isChecking(message) ? { state: 'checking' } : dispatchStateOf(message, worker, now)),
    id,
    agent: worker?.saved?.terminal.name ?? toName,
    task: shortened(text, TASK_SHOWN),
    delivered: deliveredAt !== undefined || result !== undefined,
    result,
    report: result ? undefined : check?.report,
    check: checkRowOf(message),
    createdAt,
    open: isOpen(message),
  };
}

/** After a failed check, a task stands as the message that takes the failure back does. */
function returnStateOf(note: Message, worker: AgentState | undefined, now: number): Standing {
  const { state, detail } = dispatchStateOf(note, worker, now);
  const isOnItsWay = isUnderway(note) ? state === 'queued' || state === 'sent' : note.state !== 'delivered';
  return { state: isOnItsWay ? 'returning' : state, detail };
}

/** An agent that has taken over rests until it has its brief, and has not given the task up. */
function handoverStateOf(brief: Message, worker: AgentState | undefined, now: number): Standing | undefined {
  const { state, detail } = dispatchStateOf(brief, worker, now);
  if (state === 'queued' || state === 'sent')
    return { state: 'working', detail: l10n.t('It is being handed over to another agent.') };
  return state === 'held' || state === 'working' ? { state, detail } : undefined;
}

/** Held while one that it follows needs attention, or a wait for it would only run out. */
function followerStateOf(earlier: readonly DispatchRow[]): Standing | undefined {
  const awaited = earlier.filter((row) => !hasSucceeded(row));
  const stuck = awaited.find((row) => !row.open || isStalled(row));
  if (stuck) {
    const detail = l10n.t('It follows the task {0} of "{1}", which needs attention.', stuck.id, stuck.agent);
    return { state: 'held', detail };
  }
  if (awaited.length === 0) return undefined;
  const names = quotedList([...new Set(awaited.map(({ agent }) => agent))]);
  return { state: 'queued', detail: l10n.t('It waits for the result of {0}.', names) };
}

/** Joins what is on record about a dispatch with what its worker is doing. */
function dispatchStateOf(message: Message, worker: AgentState | undefined, now: number): Standing {
  const { state, deliveredAt = 0 } = message;
  if (state === 'superseded')
    return { state, detail: l10n.t('The worker got a later task without reporting on this one.') };
  if (state !== 'queued' && state !== 'sent' && state !== 'delivered')
    return { state, detail: message.reason };

  const detail = worker?.status === 'interrupted' ? l10n.t('Its turn was cut off.') : worker?.detail;
  if (!worker || worker.phase === 'gone') return { state: 'exited', detail };
  const { phase, since, obstacle } = worker;
  if (phase === 'waiting') return { state: 'waiting_for_user', detail };
  const reserve = isReserved(message, worker) ? worker.reserve : undefined;
  const reason = obstacle ?? reserve ?? (state === 'queued' ? message.reason : undefined);
  if (state !== 'delivered' && reason !== undefined) return { state: 'held', detail: reason };
  if (state !== 'delivered') return { state, detail: phase === 'starting' ? detail : undefined };
  if (phase === 'asleep') return { state: 'exited' };
  const hasRested = phase === 'resting' && areAllOlder([since, deliveredAt], SETTLE_MS, now);
  return hasRested ? { state: 'idle_without_report', detail } : { state: 'working' };
}

/** Notes what a wait returns, so that neither the next wait nor a message brings it as news. */
export const recordWait =
  (callId: string, rows: readonly DispatchRow[], told: ReadonlyMap<string, string>): MessageFileEdit =>
  (file) => {
    // A result may have come, or replaced a blocked one, since the wait last looked.
    const isReturned = ({ id, result }: Message): boolean =>
      rows.some((row) => row.id === id && !row.open && isDeepStrictEqual(row.result, result));
    const returned = file.messages.filter(isReturned).map(({ id }) => id);
    const messages = file.messages.map((each) =>
      rows.some(({ id }) => id === each.id) ? { ...each, told: told.get(each.id) } : each,
    );
    return claimResults(returned, callId)({ ...file, messages });
  };
