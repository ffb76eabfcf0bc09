import * as l10n from '@vscode/l10n';
import { type AuditLog, NO_WORKSPACE } from '../../messages/auditLog';
import { action, type Actions } from '../../system/action';
import { messageOf } from '../../system/errors';
import { printable } from '../../system/printable';
import { endOf, shortList } from '../../system/text';
import { type Button, FailureWithButtons } from '../../system/ui';
import { LongText, onAgents } from '../../workspaces/arguments';
import { mergeChecked } from '../../worktrees/checkedMerge';
import type { Verdict } from '../../worktrees/checker';
import { commitAll, committableIn } from '../../worktrees/commitAll';
import { isMerged, merge, MergeConflict } from '../../worktrees/merge';
import { type Author, type AuthorParts, chosenAuthors } from './authors';
import { conflictText, failedCheckText, handBack, type HandBackParts } from './handBack';
import { agreeOn, type Landing, planLanding, type QuestionParts } from './plan';

interface Parts extends AuthorParts, QuestionParts, HandBackParts {
  readonly audit: AuditLog;
}

interface Refusal {
  readonly text: string;
  readonly buttons: readonly Button[];
}

class CheckFailed extends Error {
  constructor(
    readonly base: string,
    readonly command: string,
    readonly verdict: Verdict,
  ) {
    super(l10n.t('Merged with {0}, it fails the check. {1} Nothing was merged.', base, verdict.detail));
  }
}

const LAST_WORDS = 120;

export function landingActions(parts: Parts): Actions {
  const { audit, checker, worktrees, ui } = parts;

  const record = ({ saved, title }: Author, event: string, text: string): Promise<void> =>
    audit.record(saved?.workspace.id ?? NO_WORKSPACE, { event, from: saved?.terminal.name ?? title, text });

  /** Logs a refusal, and hands the author what is the author's to mend. */
  async function refuse(author: Author, error: unknown): Promise<Refusal> {
    const failure = error instanceof CheckFailed ? error : undefined;
    const output = failure?.verdict.output ?? '';
    await record(author, 'refusal', `mergeChanges: ${messageOf(error)}\n${output}`.trim());
    const message =
      error instanceof MergeConflict
        ? conflictText(error)
        : failure && failedCheckText(failure.base, failure.command, failure.verdict);
    const { words = '', buttons = [] } = message === undefined ? {} : await handBack(author, message, parts);
    if (output === '') return { text: `${messageOf(error)} ${words}`.trim(), buttons };
    const lastWords = l10n.t('It printed: {0}', printable(endOf(output, LAST_WORDS)));
    const show = { title: l10n.t('Show Output'), run: () => ui.open({ text: output }) };
    return { text: `${messageOf(error)} ${words} ${lastWords}`, buttons: [show, ...buttons] };
  }

  /** Returns the commit that is to land, and adds what it has done to `done`. */
  async function commitFirst(landing: Landing, done: string[], say: (step: string) => void): Promise<string> {
    const { author, loose, message } = landing;
    const { root, branch, commit } = landing.merge;
    if (message === undefined) return commit;
    say(l10n.t('Committing in {0}', branch));
    const made = await commitAll(root, loose, message);
    const text = l10n.t('Committed {0} on {1}.', made.slice(0, 7), branch);
    await record(author, 'commit', `${text} ${message} (${shortList(committableIn(loose))})`);
    done.push(text);
    return made;
  }

  /** Returns what it has done, in words. */
  function land(
    landing: Landing,
    commit: string,
    cancelled: AbortSignal,
    say: (step: string) => void,
  ): Promise<string> {
    const { author, repository, recipe } = landing;
    const { root, branch, base } = landing.merge;
    say(l10n.t('{0} waits for its turn to be merged', branch));
    return checker.inTurn(repository, cancelled, async (signal) => {
      // An earlier branch, or another window, may have brought it along.
      if (await isMerged(root, commit, `refs/heads/${base}`))
        return l10n.t('{0} has {1} already.', base, branch);
      const planned = { ...landing.merge, commit };
      let text = l10n.t('Merged {0} into {1}.', branch, base);
      if (recipe) {
        say(l10n.t('Checking {0} merged with {1}', branch, base));
        const verdict = await mergeChecked(planned, recipe, checker, signal);
        if (!verdict.passed) throw new CheckFailed(base, recipe.command, verdict);
        text = `${text} ${l10n.t('The check passed.')} ${verdict.detail}`.trim();
      } else await merge(planned);
      await record(author, 'merge', text);
      return text;
    });
  }

  return {
    mergeChanges: action({
      title: 'Commit and Merge…',
      inPalette: 'hasWorktree',
      menus: [{ on: 'agent', when: 'inWorktree', group: '3_work@2' }],
      argument: onAgents.extend({ message: LongText.trim().min(1).optional() }),
      async run({ message, ...argument }) {
        worktrees.refuseRestricted();
        const authors = await chosenAuthors(argument, parts);
        const refusals: Refusal[] = [];
        // One refusal stops no other branch.
        const refuseOne = async (author: Author, error: unknown): Promise<void> => {
          const { text, buttons } = await refuse(author, error);
          const named = authors.length > 1 ? `"${author.title}": ${text}` : text;
          refusals.push({ text: named, buttons });
        };

        const planned: Landing[] = [];
        for (const author of authors) {
          await planLanding(author, authors.length === 1).then(
            (landing) =>
              planned.some((each) => each.merge.root === landing.merge.root) || planned.push(landing),
            (error: unknown) => refuseOne(author, error),
          );
        }
        const agreed = planned.length > 0 ? await agreeOn(planned, message, parts) : [];
        const done: string[] = [];
        const landAll = async (signal: AbortSignal, say: (step: string) => void): Promise<void> => {
          const isCancelled = (): boolean => signal.aborted;
          for (const landing of agreed) {
            try {
              signal.throwIfAborted();
              const commit = await commitFirst(landing, done, say);
              done.push(await land(landing, commit, signal, say));
            } catch (error) {
              if (!isCancelled()) await refuseOne(landing.author, error);
              else {
                const text = l10n.t('{0} was not merged, since you cancelled.', landing.merge.branch);
                await record(landing.author, 'cancelled', text);
                done.push(text);
              }
            }
          }
        };
        if (agreed.length > 0) await ui.stoppable(landAll);
        if (done.length > 0) ui.notify('info', done.join(' '));

        // Each has a toast of its own, for its buttons. The last is thrown, so that a program sees a failure.
        const last = refusals.pop();
        for (const { text, buttons } of refusals) ui.notify('error', text, ...buttons);
        if (last) throw new FailureWithButtons(last.text, last.buttons);
      },
    }),
  };
}
