import * as l10n from '@vscode/l10n';
import { hasSucceeded } from '../../shared/teams';
import { awaitsOthers, isOpen, type Message, type MessageFileEdit } from '../messages/messageFile';
import { plainText } from '../messages/wording';
import { checkRowOf } from './checks/row';
import { resultForModel } from './forModel';

// A dispatch with `after` stays queued until those that it follows have succeeded.

const FILES_GIVEN = 50;

/** Why a task that follows `id` can never be sent. */
export function whyNeverAfter(id: string, messages: readonly Message[]): string | undefined {
  const task = messages.find((each) => each.id === id && each.kind === 'dispatch');
  if (!task) return l10n.t('This workspace has no dispatch {0}.', id);
  if (isOpen(task) || hasSucceeded(task)) return undefined;
  const { state, result, to, toName } = task;
  if (result?.outcome === 'blocked') {
    // Until its worker has a later task, the user can help it on, and it reports again.
    const later = messages.slice(messages.indexOf(task) + 1);
    return later.some(
      (each) => each.kind === 'dispatch' && each.to === to && (each.deliveredAt ?? each.result),
    )
      ? l10n.t('The task {0} of "{1}" was left blocked.', id, toName)
      : undefined;
  }
  if (result?.outcome === 'succeeded') return l10n.t('The task {0} of "{1}" failed its check.', id, toName);
  if (result) return l10n.t('The task {0} of "{1}" failed.', id, toName);
  if (state === 'cancelled') return l10n.t('The task {0} of "{1}" was cancelled.', id, toName);
  return state === 'superseded'
    ? l10n.t('The task {0} of "{1}" was superseded, and has no result.', id, toName)
    : l10n.t('The task {0} of "{1}" was not delivered.', id, toName);
}

/** Lets go of each waiting task that has its results, and cancels each that can never have them. */
export const settleFollowers =
  (now: number): MessageFileEdit =>
  (file) => {
    let { messages } = file;
    // A task comes after those that it follows, so one pass takes a failure down a whole chain.
    for (const task of file.messages.filter(awaitsOthers)) {
      const { after = [] } = task;
      const causes = after.flatMap((id) => whyNeverAfter(id, messages) ?? []);
      const earlier = messages.filter(({ id }) => after.includes(id));
      if (causes.length > 0) {
        const reason = l10n.t('It was never sent. {0}', causes.join(' '));
        const ended = { ...task, state: 'cancelled', reason, endedAt: now, unheard: true } as const;
        messages = messages.map((each) => (each === task ? ended : each));
      } else if (earlier.every(hasSucceeded)) {
        const ready = { ...task, given: givenBy(earlier) };
        messages = messages.map((each) => (each === task ? ready : each));
      }
    }
    return messages === file.messages ? file : { ...file, messages };
  };

function givenBy(earlier: readonly Message[]): string {
  const lines = earlier.map((task) => {
    const { id, toName, result, work } = task;
    const leftOut = (result?.files.length ?? 0) - FILES_GIVEN;
    return JSON.stringify({
      dispatch_id: id,
      agent: toName,
      ...resultForModel({ result, check: checkRowOf(task) }),
      ...(leftOut > 0 && { files: result?.files.slice(0, FILES_GIVEN), more_files: leftOut }),
      ...work,
    });
  });
  const reaching = earlier.some(({ work }) => work)
    ? [
        'Their work may not be in your folder yet. In a worktree of the same repository, `git merge <commit>` brings ' +
          'it in. What is listed as uncommitted is only in their folder.',
      ]
    : [];
  return plainText(['This task follows others. These are their results:', ...lines, ...reaching].join('\n'));
}
