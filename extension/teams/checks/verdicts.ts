import * as l10n from '@vscode/l10n';
import {
  addMessage,
  changeMessage,
  type Check,
  hasFailed,
  isChecking,
  isUnderway,
  type Message,
  type MessageFile,
  type MessageFileEdit,
} from '../../messages/messageFile';
import { plainText } from '../../messages/wording';
import { sentences } from './reported';
import { withReturnSettled } from './row';

// A dispatch stays `delivered`, with no result, until its check has ended for good. So nothing can hand it over early.

const MOST_RETURNS = 2;

export type Outcome = Pick<Check, 'state' | 'detail' | 'output'>;

interface Ended {
  readonly id: string;
  readonly callId: string;
  readonly outcome: Outcome;
  readonly canReturn: boolean;
  readonly now: number;
}

/** Makes the report the result, or sends a failure back. A check of an earlier report changes nothing. */
export const recordOutcome =
  ({ id, callId, outcome, canReturn, now }: Ended): MessageFileEdit =>
  (file) => {
    const task = file.messages.find((each) => each.id === id && isChecking(each));
    if (task?.check?.callId !== callId) return file;
    const check = { ...task.check, ...outcome, detail: sentences(outcome.detail, task.check.detail) };
    if (check.state !== 'failed' || check.returns >= MOST_RETURNS) return conclude(id, check)(file);
    const hasMovedOn = file.messages
      .slice(file.messages.indexOf(task) + 1)
      .some(({ kind, to, sent }) => kind === 'dispatch' && to === task.to && sent);
    if (hasMovedOn || !canReturn) return conclude(id, notReturned(check))(file);
    const returns = check.returns + 1;
    const note: Message = {
      ...{
        id: `${callId}-check`,
        kind: 'note',
        from: 'AI Workspace',
        to: task.to,
        toName: task.toName,
      },
      about: id,
      text: plainText(returnText(id, check, returns)),
      createdAt: now,
      state: 'queued',
    };
    const returned = changeMessage(id, 'delivered', { check: { ...check, returns, returnId: note.id } });
    return addMessage(note)(returned(file));
  };

/** A failure that never reached its worker becomes the result. */
export const settleReturns: MessageFileEdit = (file) =>
  file.messages.reduce((edited, { id, state, check }) => {
    if (state !== 'delivered' || check?.returnId === undefined) return edited;
    const note = file.messages.find((each) => each.id === check.returnId);
    if (note && !hasFailed(note)) return edited;
    return conclude(id, notReturned(withReturnSettled(check, file.messages)))(edited);
  }, file);

/** Failures on their way back, whose task has ended or been reported again meanwhile. */
export function needlessReturns({ messages }: MessageFile): Message[] {
  const isAwaited = (note: Message): boolean =>
    messages.some(({ state, check }) => state === 'delivered' && check?.returnId === note.id);
  return messages.filter((each) => each.about !== undefined && isUnderway(each) && !isAwaited(each));
}

function conclude(id: string, check: Check): MessageFileEdit {
  return changeMessage(id, 'delivered', { state: 'done', result: check.report, unheard: true, check });
}

function notReturned(check: Check): Check {
  return { ...check, detail: sentences(check.detail, l10n.t('It could not go back to the worker.')) };
}

function returnText(
  id: string,
  { recipe, commit = '', detail = '', output }: Check,
  returns: number,
): string {
  const last =
    returns === MOST_RETURNS ? ' If it fails again, the orchestrator is told that the task failed.' : '';
  return [
    `You reported success, but the project's check failed on a clean checkout of your commit ${commit}. ${detail}`,
    printedBy(recipe.command, output),
    `Fix it and commit. Then call report_done again, with dispatch_id: ${id}`,
    `If you cannot fix it, report failed.${last}`,
  ].join('\n\n');
}

/** For an agent. The output is marked line by line, so that none of it reads as an instruction of ours. */
export function printedBy(command: string, output = ''): string {
  const ending =
    output === '' ? 'Nothing was printed.' : `The end of the output:\n${output.replace(/^/gm, '> ')}`;
  return `The check command is: ${command}\n${ending}`;
}
