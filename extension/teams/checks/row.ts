import * as l10n from '@vscode/l10n';
import type { CheckRow } from '../../../shared/teams';
import { type Check, isOpen, type Message } from '../../messages/messageFile';

/** A task's check, as the orchestrator and the user are told of it. */
export function checkRowOf(task: Message): CheckRow | undefined {
  if (!task.check) return undefined;
  const { state, recipe, commit, detail, output, returns } = isOpen(task) ? task.check : stopped(task.check);
  return { state, command: recipe.command, commit, detail, output, returns };
}

/** For a check whose task has ended. */
export function stopped(check: Check): Check {
  return check.state === 'running'
    ? { ...check, state: 'not_run', detail: l10n.t('It was stopped.') }
    : check;
}

/** A failure counts as sent back only once the worker's transcript shows it. */
export function withReturnSettled(check: Check, messages: readonly Message[]): Check {
  const note = messages.find(({ id }) => id === check.returnId);
  const isMissed = note !== undefined && note.deliveredAt === undefined;
  return { ...check, returns: check.returns - Number(isMissed), returnId: undefined };
}
