import type { Check, Message } from '../../messages/messageFile';
import { englishList } from '../../system/englishList';
import { messageOf } from '../../system/errors';
import { findProject } from '../../system/projects';
import { shortened } from '../../system/text';
import type { Editor } from '../../windows/editor';
import { baseBranchOf } from '../../worktrees/changes';
import type { Checker } from '../../worktrees/checker';
import { committableIn, readLooseWork } from '../../worktrees/commitAll';
import { findRepository } from '../../worktrees/create';
import { gitLine } from '../../worktrees/git';
import { isMerged } from '../../worktrees/merge';

const LONGEST_LIST = 1000;

/** What stands behind a report of success. */
export interface Reported {
  readonly work?: Message['work'];
  /** Absent without a check command. */
  readonly check?: Pick<Check, 'state' | 'recipe' | 'commit' | 'detail'>;
}

interface Parts {
  readonly checker: Pick<Checker, 'recipeFor' | 'obstacleTo'>;
  readonly editor: Pick<Editor, 'isTrusted'>;
}

/**
 * Reads a worker's checkout at the moment of its report. `sentAt` is when it was given the task.
 * Git's failure is no reason to lose the report, so it becomes the reason why no check ran.
 */
export async function readReported(
  folder: string,
  { baseBranch, sentAt = 0 }: { readonly baseBranch?: string; readonly sentAt?: number },
  { checker, editor }: Parts,
): Promise<Reported> {
  const project = await findProject(folder);
  if (!project.isRepository) return {};
  const found = editor.isTrusted() ? await findRepository(folder).catch(() => undefined) : undefined;
  const recipe = checker.recipeFor(found ?? project.root);
  const obstacle = recipe && (await checker.obstacleTo(recipe));
  const notRun = (detail: string | undefined): Reported['check'] =>
    recipe && { state: 'not_run', recipe, detail };
  if (!editor.isTrusted()) return { check: notRun(obstacle) };
  try {
    const work = await readCheckout(folder);
    if (!recipe) return { work };
    const { commit, branch, uncommitted } = work;
    const leftOut = uncommitted && `Not committed, and so left out: ${uncommitted}.`;
    const base = await baseBranchOf(folder, baseBranch).catch(() => undefined);
    // One that works on the base itself has no commits to tell apart.
    const isEmpty =
      base !== undefined && branch !== base && (await isMerged(folder, commit, `refs/heads/${base}`));
    const whyNot = isEmpty ? `Nothing was committed that ${base} lacks.` : obstacle;
    if (whyNot !== undefined) return { work, check: notRun(sentences(whyNot, leftOut)) };
    const isOld = (await secondsOf(folder, commit)) < Math.floor(sentAt / 1000);
    const detail = sentences(isOld && 'Nothing was committed for this task.', leftOut);
    // A pass would be taken for the task's, though the check saw none of its work.
    if (isOld && uncommitted) return { work, check: notRun(detail) };
    return { work, check: { state: 'running', recipe, commit, detail } };
  } catch (error) {
    return { check: notRun(messageOf(error)) };
  }
}

export function sentences(...all: readonly (string | false | undefined)[]): string | undefined {
  return all.filter(Boolean).join(' ') || undefined;
}

async function secondsOf(folder: string, commit: string): Promise<number> {
  return Number(await gitLine(folder, 'log', '-1', '--no-show-signature', '--format=%ct', commit, '--'));
}

async function readCheckout(inside: string): Promise<NonNullable<Message['work']>> {
  const folder = await gitLine(inside, 'rev-parse', '--show-toplevel');
  const loose = await readLooseWork(folder);
  const files = [...committableIn(loose), ...loose.uncommittable];
  return {
    folder,
    branch: (await gitLine(folder, 'branch', '--show-current')) || undefined,
    commit: loose.head,
    uncommitted: files.length > 0 ? shortened(englishList(files, 10), LONGEST_LIST) : undefined,
  };
}
