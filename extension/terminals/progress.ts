import * as l10n from '@vscode/l10n';
import type { SavedTerminal } from '../../shared/model';
import { labelOfAgent } from '../agents';
import { DECLINED } from '../system/shells';
import { type OpenTerminal, SUSPENDED_CODES } from '../windows/openTerminal';
import { isAtStartDialog, type TerminalState, unstartedOf } from '../windows/terminalState';
import type { Outcome } from './outcomes';

export const START_TIMEOUT_MS = 90_000;
const COMMAND_NOT_FOUND = 127;
/** Shells report Ctrl+C and Ctrl+Z this way; the user meant both. */
const STOPPED_BY_USER = [130, ...SUSPENDED_CODES];

/** Why the agent in a terminal is not running although it should be. */
export function runFailure(terminal: SavedTerminal, state: TerminalState, now: number): string | undefined {
  const { run } = state;
  if (terminal.kind === 'plain' || isAtStartDialog(state)) return undefined;
  const agent = labelOfAgent(terminal.agent);
  if (run.phase === 'starting' && now - run.since >= START_TIMEOUT_MS) {
    return l10n.t('{0} has not started a session. Check the terminal.', agent.label);
  }
  if (run.phase !== 'exited') return undefined;
  if (run.inTheWay)
    return l10n.t('{0} was not started, since another command ran in its terminal.', agent.label);
  if (run.code === DECLINED && !run.wasLive)
    return l10n.t('{0} was not started. The terminal says why.', agent.label);
  // It was located just before the launch, so it is installed.
  if (run.code === COMMAND_NOT_FOUND && !run.wasLive) {
    return l10n.t(
      '{0} is installed, but the shell did not find a command. The terminal says which. Setting {1} may help.',
      agent.label,
      `aiWorkspace.${agent.id}.path`,
    );
  }
  if (run.code && !STOPPED_BY_USER.includes(run.code)) {
    return l10n.t('{0} exited with code {1}. The terminal says why.', agent.label, run.code);
  }
  return run.wasLive ? undefined : l10n.t('{0} exited before it started a session.', agent.label);
}

export function busyMessage({ name }: OpenTerminal): string {
  return l10n.t('Something is running in "{0}". End it, or close that terminal, first.', name);
}

export type RestoreProgress =
  | { readonly state: 'pending' | 'back' | 'elsewhere' | 'declined' | 'closed' }
  | { readonly state: 'failed'; readonly reason: string };

/** A terminal is back once its session shows up, not once its command is typed. */
export function progressOf(
  terminal: SavedTerminal,
  outcome: Outcome,
  open: OpenTerminal | undefined,
  now: number,
): RestoreProgress {
  if (!open) {
    if (outcome.kind === 'failed') return { state: 'failed', reason: outcome.reason };
    const { kind } = outcome;
    return { state: kind === 'pending' || kind === 'elsewhere' || kind === 'declined' ? kind : 'closed' };
  }
  // A restore replaces an abandoned shell, unless that is busy.
  const reason =
    unstartedOf(open) === 'abandoned' && outcome.kind !== 'pending'
      ? busyMessage(open)
      : runFailure(terminal, open, now);
  if (reason !== undefined) return { state: 'failed', reason };
  return { state: unstartedOf(open) || open.run.phase === 'starting' ? 'pending' : 'back' };
}
