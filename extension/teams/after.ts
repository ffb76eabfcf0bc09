import { hasSucceeded } from '../../shared/teams';
import { awaitsOthers, isOpen, type Message, type MessageFileEdit } from '../messages/messageFile';
import { MAX_MESSAGE_LENGTH, plainText } from '../messages/wording';
import { resultLine } from './forModel';

// A dispatch with `after` stays queued until those that it follows have succeeded.

const FILES_GIVEN = 50;

/** Why a task that follows `id` can never be sent, for the orchestrator. */
export function whyNeverAfter(id: string, messages: readonly Message[]): string | undefined {
  const task = messages.find((each) => each.id === id && each.kind === 'dispatch');
  if (!task) return `This workspace has no dispatch ${id}.`;
  if (isOpen(task) || hasSucceeded(task)) return undefined;
  const { state, result, to, toName } = task;
  const which = `The task ${id} of "${toName}"`;
  if (result?.outcome === 'blocked') {
    // Until its worker has a later task, the user can help it on, and it reports again.
    const later = messages.slice(messages.indexOf(task) + 1);
    return later.some(
      (each) => each.kind === 'dispatch' && each.to === to && (each.deliveredAt ?? each.result),
    )
      ? `${which} was left blocked.`
      : undefined;
  }
  if (result?.outcome === 'succeeded') return `${which} failed its check.`;
  if (result) return `${which} failed.`;
  if (state === 'cancelled') return `${which} was cancelled.`;
  return state === 'superseded'
    ? `${which} was superseded, and has no result.`
    : `${which} was not delivered.`;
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
        const reason = `It was never sent. ${causes.join(' ')}`;
        const ended = { ...task, state: 'cancelled', reason, endedAt: now, unheard: true } as const;
        messages = messages.map((each) => (each === task ? ended : each));
      } else if (earlier.every(hasSucceeded)) {
        const ready = { ...task, given: givenBy(earlier, MAX_MESSAGE_LENGTH - task.text.length) };
        messages = messages.map((each) => (each === task ? ready : each));
      }
    }
    return messages === file.messages ? file : { ...file, messages };
  };

function givenBy(earlier: readonly Message[], room: number): string {
  const lines = earlier.map((task) => resultLine(task, room / earlier.length, FILES_GIVEN));
  const reaching = earlier.some(({ work }) => work)
    ? [
        'Their work may not be in your folder yet. In a worktree of the same repository, `git merge <commit>` brings ' +
          'it in. What is listed as uncommitted is only in their folder.',
      ]
    : [];
  return plainText(['This task follows others. These are their results:', ...lines, ...reaching].join('\n'));
}
