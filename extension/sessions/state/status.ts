import * as l10n from '@vscode/l10n';
import type { AgentId, SavedTerminal } from '../../../shared/model';
import { type Activity, findTerminalAgent, labelOfAgent, unknownAgentMessage } from '../../agents';
import { shortened } from '../../system/text';
import type { Outcome } from '../../terminals/outcomes';
import { runFailure } from '../../terminals/progress';
import { isAtStartDialog, type TerminalState, unstartedOf } from '../../windows/terminalState';
import type { Session } from '../session';
import type { PhasedStatus } from './agentState';

/** By now an agent has usually registered. */
const SLOW_START_MS = 6000;
/** By now one that has not is probably at a dialog, even on a busy machine. */
const STUCK_START_MS = 30_000;
/** An agent may say `idle` once more as a prompt is sent, which can arrive after its turn is on record. */
const LATE_IDLE_MS = 2000;
const LONGEST_DETAIL = 300;

/** `state` is that of the terminal that shows it, if a window has one. */
export function statusOfSession(
  session: Session,
  state: TerminalState | undefined,
  outcome?: Outcome,
): PhasedStatus {
  const activity = state ? currentActivity(state, session) : session.activity;
  if (!activity) return { phase: 'starting', status: 'open' };
  const status = { ...statusOf(activity), ...(state?.unkept && { hint: l10n.t('not kept alive') }) };
  if (status.status === 'idle') return { hint: howItCameBack(outcome), ...status };
  // The screen shows a retry before any file does. Once the reply has begun, the retry is over.
  const retryAt = state?.screen?.retry ?? -1;
  const isRetrying = status.unanswered === true && retryAt >= session.activeAt;
  return isRetrying ? { ...status, retrying: true } : status;
}

/** For an open terminal in which no session is found. */
export function statusWithoutSession(
  terminal: SavedTerminal,
  state: TerminalState,
  now: number,
): PhasedStatus {
  const { run, signals, screen } = state;
  // The clock may have been set back.
  const waited = Math.abs(now - run.since);
  if (run.phase === 'live' || (waited >= SLOW_START_MS && willNotReport(terminal, state))) {
    const hint = l10n.t('conversation not identified');
    return signals?.activity ? statusOf(signals.activity) : { phase: 'gone', status: 'open', hint };
  }
  if (isAtStartDialog(state)) {
    const detail = l10n.t('Asks something before it starts, such as whether to trust the folder');
    return { phase: 'waiting', status: 'waiting', detail };
  }

  const phase = waited >= STUCK_START_MS ? 'waiting' : 'starting';
  const unstarted = unstartedOf(state);
  if (unstarted === 'abandoned') {
    const detail = l10n.t('Not started: the window restarted first.');
    return { phase: 'gone', status: 'open', detail, remedy: 'start' };
  }
  if (unstarted === 'overdue') {
    const detail = l10n.t('Not started yet: the terminal may be asking something. Answer that first.');
    return { phase, status: 'loading', detail, remedy: 'start' };
  }

  const checkIt = l10n.t('Check the terminal: it may be asking something.');
  // Without shell integration, or after a reload, its screen cannot be read.
  if (run.phase === 'starting' && phase === 'waiting' && !screen)
    return { phase, status: 'waiting', uncertain: true, detail: checkIt };
  const detail = runFailure(terminal, state, now);
  if (detail !== undefined)
    return run.phase === 'exited'
      ? { phase: 'gone', status: 'error', detail, remedy: 'retry' }
      : { phase, status: 'error', detail };
  if (run.phase === 'opening' || run.phase === 'starting') {
    const isSlow = run.phase === 'starting' && waited >= SLOW_START_MS;
    return { phase, status: 'loading', detail: isSlow ? checkIt : undefined };
  }
  if (terminal.kind === 'plain') {
    const hasStopped = terminal.startCommand !== undefined && state.atPrompt === true && !unstarted;
    return { phase: 'gone', status: 'open', ...(hasStopped && { remedy: 'run' }) };
  }
  return {
    phase: 'gone',
    status: 'open',
    hint: l10n.t('{0} exited', labelOfAgent(terminal.agent).label),
    remedy: 'resume',
  };
}

/** Its session cannot be seen from here. */
export function statusOnAnotherMachine(name: string): PhasedStatus {
  return { phase: 'gone', status: 'open', hint: l10n.t('on {0}', name) };
}

/** It was started without the plugin that alone could tell its session. */
function willNotReport(terminal: SavedTerminal, { run, lack }: TerminalState): boolean {
  const agent = terminal.kind === 'agent' ? findTerminalAgent(terminal.agent) : undefined;
  return (
    run.phase === 'starting' && agent?.isInteractive !== undefined && lack?.extras.includes('hooks') === true
  );
}

/** For a terminal that no window has open. Undefined unless this window has tried to open it. */
export function statusOfAttempt(outcome: Outcome | undefined): PhasedStatus | undefined {
  if (outcome?.kind === 'pending') return { phase: 'starting', status: 'loading' };
  if (outcome?.kind === 'failed')
    return { phase: 'gone', status: 'error', detail: outcome.reason, remedy: 'retry' };
  return outcome?.kind === 'declined'
    ? { phase: 'gone', status: 'closed', hint: l10n.t('skipped') }
    : undefined;
}

export function statusOfUnknownAgent(id: AgentId): PhasedStatus {
  return { phase: 'gone', status: 'closed', hint: l10n.t('unknown agent'), detail: unknownAgentMessage(id) };
}

/** The terminal's own signal is exact, unless it is out of date. The files add detail where they agree with it. */
function currentActivity(state: TerminalState, session: Session): Activity | undefined {
  const [signalled, recorded] = [state.signals?.activity, session.activity];
  // The terminal calls a usage limit an error.
  if (!signalled || (recorded?.state === 'limited' && signalled.state !== 'working')) return recorded;
  if (isOvertaken(state, session)) return recorded?.state === 'working' ? recorded : { state: 'working' };
  return signalled.state === recorded?.state && signalled.state !== 'waiting' ? recorded : signalled;
}

/**
 * VS Code passes a terminal's output on only once it pauses for 50 ms, and a working agent's animation may
 * never pause. So the signal that work began can be long in coming, though not the one that it stopped.
 */
function isOvertaken(
  { signals, signalledAt = Infinity }: TerminalState,
  { activity, lastUnblockedAt = 0 }: Session,
): boolean {
  if (activity?.state !== 'working' && activity?.state !== 'waiting') return false;
  const slack = signals?.activity?.state === 'idle' ? LATE_IDLE_MS : 0;
  return lastUnblockedAt > signalledAt - slack;
}

function statusOf(activity: Activity): PhasedStatus {
  switch (activity.state) {
    case 'idle':
      return { phase: 'resting', status: activity.cutOffAt === undefined ? 'idle' : 'interrupted' };
    case 'working':
      return {
        phase: 'working',
        status: 'working',
        unanswered: activity.unanswered,
        retrying: activity.retrying,
      };
    case 'waiting':
      return {
        phase: 'waiting',
        status: 'waiting',
        uncertain: activity.uncertain,
        detail: whatItWaitsFor(activity),
      };
    case 'limited':
      return {
        phase: 'resting',
        status: 'limited',
        resetsAt: activity.resetsAt,
        detail: activity.reason && shortened(activity.reason, LONGEST_DETAIL),
      };
    case 'error':
      return {
        phase: 'resting',
        status: 'error',
        detail: shortened(activity.reason ?? l10n.t('The last turn failed.'), LONGEST_DETAIL),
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
  return outcome?.kind === 'fresh' && !outcome.isNew ? l10n.t('new') : undefined;
}
