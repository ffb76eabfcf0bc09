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
  return check.state === 'running' ? { ...check, state: 'not_run', detail: 'It was stopped.' } : check;
}
