import * as l10n from '@vscode/l10n';
import type { Status } from '../../shared/status';

export interface SleepFacts {
  readonly status: Status | undefined;
  /** A command, a subagent or a schedule of the agent's own. */
  readonly hasBackgroundJob: boolean;
  readonly hasOpenMessage: boolean;
}

/** Sleep closes a terminal, so nothing may be going on in it. */
export function whyNoSleep({ status, hasBackgroundJob, hasOpenMessage }: SleepFacts): string | undefined {
  if (status === 'waiting') return l10n.t('It is waiting for you.');
  // At a usage limit, an agent may go on by itself when the limit resets.
  if (status !== 'idle' && status !== 'interrupted' && status !== 'error') return l10n.t('It is not idle.');
  if (hasBackgroundJob) return l10n.t('It has a job in the background.');
  return hasOpenMessage ? l10n.t('It has an open task or message.') : undefined;
}
