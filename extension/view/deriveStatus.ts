import * as l10n from '@vscode/l10n';
import type { SavedTerminal } from '../../shared/model';
import type { RowStatus } from '../../shared/view';
import { type Activity, agents, type LiveSession } from '../agents';
import type { Outcome } from '../terminals/outcomes';
import { runFailure, unstartedStatus } from '../terminals/progress';
import type { OpenTerminal } from '../windows/thisWindow';

export interface StatusFacts {
  readonly terminal: SavedTerminal;
  readonly open?: OpenTerminal;
  /** The session in its tab or, if it has no tab here, its saved session wherever that runs. */
  readonly session?: LiveSession;
  readonly inOtherWindow: boolean;
  readonly outcome?: Outcome;
  readonly now: number;
}

/** By now an agent has usually registered. If not, a trust or login dialog is probably up. */
const SLOW_START_MS = 6000;
/** Codex says `idle` once more as a prompt is sent, which can arrive after its turn is on record. */
const LATE_IDLE_MS = 2000;
const LONGEST_DETAIL = 300;

export function deriveStatus(facts: StatusFacts): RowStatus {
  return facts.open ? statusHere(facts, facts.open) : statusAway(facts);
}

function statusHere({ terminal, session, outcome, now }: StatusFacts, open: OpenTerminal): RowStatus {
  const { run } = open;
  const activity = run.phase === 'live' ? currentActivity(open, session) : undefined;
  if (activity) {
    const status = statusOf(activity);
    return status.status === 'idle' ? { ...status, hint: howItCameBack(outcome) } : status;
  }
  if (run.phase === 'live' && !session)
    return { status: 'open', hint: l10n.t('conversation not identified') };
  const unstarted = unstartedStatus(open);
  if (unstarted) return unstarted;
  const failure = runFailure(terminal, run, now);
  if (failure !== undefined) {
    return { status: 'error', detail: failure, remedy: run.phase === 'exited' ? 'retry' : undefined };
  }
  if (run.phase === 'shell' || run.phase === 'exited') {
    if (terminal.kind === 'plain') return { status: 'open' };
    return { status: 'open', hint: l10n.t('{0} exited', agents[terminal.agent].label), remedy: 'resume' };
  }
  const slow = run.phase === 'starting' && now - run.since >= SLOW_START_MS;
  return slow
    ? { status: 'loading', detail: l10n.t('Check the terminal: it may be asking something.') }
    : { status: 'loading' };
}

function statusAway({ session, inOtherWindow, outcome }: StatusFacts): RowStatus {
  if (outcome?.kind === 'pending') return { status: 'loading' };
  const inDaemon = session?.owner.kind === 'daemon';
  if (inOtherWindow || (session && !(inDaemon && session.activity?.state === 'idle'))) {
    const status: RowStatus = session?.activity ? statusOf(session.activity) : { status: 'open' };
    if (inOtherWindow) return { ...status, hint: l10n.t('in another window') };
    return { ...status, hint: inDaemon ? l10n.t('in the background') : l10n.t('running elsewhere') };
  }
  if (outcome?.kind === 'failed') return { status: 'error', detail: outcome.reason, remedy: 'retry' };
  return outcome?.kind === 'declined' ? { status: 'closed', hint: l10n.t('skipped') } : { status: 'closed' };
}

/** The terminal's own signal is exact, unless it is out of date. The files add detail where they agree with it. */
function currentActivity(open: OpenTerminal, session: LiveSession | undefined): Activity | undefined {
  const [signalled, recorded] = [open.signals?.activity, session?.activity];
  // The terminal calls a usage limit an error.
  if (!signalled || (recorded?.state === 'limited' && signalled.state !== 'working')) return recorded;
  if (session && isOvertaken(open, session))
    return recorded?.state === 'working' ? recorded : { state: 'working' };
  return signalled.state === recorded?.state && signalled.state !== 'waiting' ? recorded : signalled;
}

/**
 * VS Code passes a terminal's output on only once it pauses for 50 ms, and a working agent's animation may
 * never pause. So the signal that work began can be long in coming, though not the one that it stopped.
 */
function isOvertaken(
  { signals, signalledAt = Infinity }: OpenTerminal,
  { activity, lastUnblockedAt = 0 }: LiveSession,
): boolean {
  if (activity?.state !== 'working' && activity?.state !== 'waiting') return false;
  const slack = signals?.activity?.state === 'idle' ? LATE_IDLE_MS : 0;
  return lastUnblockedAt > signalledAt - slack;
}

export function statusOf(activity: Activity): RowStatus {
  switch (activity.state) {
    case 'idle':
      return { status: activity.cutOffAt === undefined ? 'idle' : 'interrupted' };
    case 'working':
      return { status: 'working', unanswered: activity.unanswered };
    case 'waiting':
      return { status: 'waiting', uncertain: activity.uncertain, detail: whatItWaitsFor(activity) };
    case 'limited':
      return {
        status: 'limited',
        resetsAt: activity.resetsAt,
        detail: activity.reason?.slice(0, LONGEST_DETAIL),
      };
    case 'error':
      return {
        status: 'error',
        detail: activity.reason?.slice(0, LONGEST_DETAIL) ?? l10n.t('The last turn failed.'),
      };
  }
}

function whatItWaitsFor({ on, uncertain }: Extract<Activity, { state: 'waiting' }>): string {
  if (uncertain) return l10n.t('Asked for permission; the command may be running by now');
  if (on === 'permission') return l10n.t('Asks for permission');
  return on === 'question' ? l10n.t('Has a question') : l10n.t('Has a dialog open');
}

function howItCameBack(outcome: Outcome | undefined): string | undefined {
  if (outcome?.kind === 'resumed') return l10n.t('resumed');
  return outcome?.kind === 'fresh' ? l10n.t('new') : undefined;
}
