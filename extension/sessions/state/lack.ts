import * as l10n from '@vscode/l10n';
import type { AgentStatus } from '../../../shared/status';
import type { Extra } from '../../agents';
import type { Lack } from '../../windows/terminalState';

/**
 * A status that also says what its agent runs without. Under an organization's settings every row lacks
 * the same, so that takes a line of its own only where a role is lost.
 */
export function withLack<Status extends AgentStatus>(status: Status, lack: Lack | undefined): Status {
  if (!lack) return status;
  const isNews = lack.cause === 'exit' || lack.extras.includes('role');
  return isNews
    ? { ...status, detail: status.detail ?? describeLack(lack) }
    : { ...status, hint: l10n.t('without {0}', namesOf(lack)) };
}

export function describeLack(lack: Lack): string {
  return `${l10n.t('Runs without {0}.', namesOf(lack))} ${causeOf(lack)}`;
}

function causeOf({ cause, said }: Lack): string {
  if (cause === 'policy') return l10n.t("Your organization's settings forbid that.");
  if (cause === 'version') return l10n.t('Update the agent, then restart it.');
  if (cause === 'flags') return l10n.t('One of its flags turns plugins off.');
  return said === undefined
    ? l10n.t('Its first start failed. Restart it to try again.')
    : l10n.t('Its first start failed with "{0}". Restart it to try again.', said);
}

function namesOf({ extras }: Lack): string {
  const names: Record<Extra, string> = {
    role: l10n.t('its role'),
    hooks: l10n.t('hooks'),
    threads: l10n.t('thread tools'),
    history: l10n.t('history tools'),
  };
  return extras.map((extra) => names[extra]).join(', ');
}
