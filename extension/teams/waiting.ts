import { setTimeout as delay } from 'node:timers/promises';
import { type DispatchRow, type DispatchState, hasSucceeded } from '../../shared/teams';
import { SETTLE_MS } from '../messages/clock';

const LOOK_EVERY_MS = 200;

/** Each can pass in a moment, as when a hook approves a command or an agent is restarted. */
const STALLS: readonly DispatchState[] = ['held', 'waiting_for_user', 'idle_without_report', 'exited'];

function needsAttention(row: DispatchRow): boolean {
  return row.open ? STALLS.includes(row.state) : !hasSucceeded(row);
}

/** It is open, and waiting alone will not bring its result. */
export function isStalled({ open, state }: DispatchRow): boolean {
  return open && state !== 'waiting_for_user' && STALLS.includes(state);
}

/**
 * A wait ends on news of trouble, or when nothing is left to wait for. A worker that is known to
 * wait for the user is worth waiting for, or the orchestrator would ask again and again.
 */
export function isWaitOver(rows: readonly DispatchRow[], told: ReadonlyMap<string, string>): boolean {
  const isNews = (row: DispatchRow): boolean => needsAttention(row) && told.get(row.id) !== row.state;
  const canGoOn = (row: DispatchRow): boolean => row.open && !isStalled(row);
  return rows.some(isNews) || !rows.some(canGoOn);
}

interface Wait {
  readonly look: () => DispatchRow[];
  /** The turn that made the call is over, as after an interrupt, so nobody would read the answer. */
  readonly hasCallerLeft: () => boolean;
  /** The trouble that earlier waits have ended on. It comes back brought up to date. */
  readonly told: ReadonlyMap<string, string>;
  readonly timeoutMs: number;
  readonly signal: AbortSignal;
}

export async function waitFor({
  look,
  hasCallerLeft,
  told,
  timeoutMs,
  signal,
}: Wait): Promise<{ rows: DispatchRow[]; timedOut: boolean; told: ReadonlyMap<string, string> }> {
  const known = new Map(told);
  const deadline = performance.now() + timeoutMs;
  let overSince: number | undefined;
  let leftSince: number | undefined;
  for (;;) {
    const [rows, now] = [look(), performance.now()];
    leftSince = hasCallerLeft() ? (leftSince ?? now) : undefined;
    if (leftSince !== undefined && now - leftSince >= SETTLE_MS)
      throw new Error('The turn that called wait has ended. Results will come as messages.');
    // Once a worker is under way again, the same trouble is news again.
    for (const { id, state } of rows) if (state === 'working' || state === 'checking') known.delete(id);
    overSince = isWaitOver(rows, known) ? (overSince ?? now) : undefined;
    const isFirm =
      overSince !== undefined && (now - overSince >= SETTLE_MS || !rows.some(({ open }) => open));
    if (leftSince === undefined && (isFirm || now >= deadline)) {
      return {
        rows,
        timedOut: overSince === undefined,
        told: new Map(rows.filter(needsAttention).map(({ id, state }) => [id, state])),
      };
    }
    await delay(LOOK_EVERY_MS, undefined, { signal });
  }
}
