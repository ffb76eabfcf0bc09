import * as l10n from '@vscode/l10n';
import type { Check, Message } from '../../messages/messageFile';
import { messageOf } from '../../system/errors';
import { findProject } from '../../system/projects';
import { shortened, shortList } from '../../system/text';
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
 * Reads a worker's checkout at the moment of its report. `lastCommit` is the one that its task before this ended on.
 * Git's failure is no reason to lose the report, so it becomes the reason why no check ran.
 */
export async function readReported(
  folder: string,
  { baseBranch, lastCommit }: { readonly baseBranch?: string; readonly lastCommit?: string },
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
    const leftOut = uncommitted && l10n.t('Not committed, and so left out: {0}.', uncommitted);
    const base = await baseBranchOf(folder, baseBranch).catch(() => undefined);
    // One that works on the base itself has no commits to tell apart.
    const isEmpty =
      base !== undefined && branch !== base && (await isMerged(folder, commit, `refs/heads/${base}`));
    const whyNot = isEmpty ? l10n.t('Nothing was committed that {0} lacks.', base) : obstacle;
    if (whyNot !== undefined) return { work, check: notRun(sentences(whyNot, leftOut)) };
    const isOld = commit === lastCommit && l10n.t('Nothing was committed for this task.');
    return { work, check: { state: 'running', recipe, commit, detail: sentences(isOld, leftOut) } };
  } catch (error) {
    return { check: notRun(messageOf(error)) };
  }
}

export function sentences(...all: readonly (string | false | undefined)[]): string | undefined {
  return all.filter(Boolean).join(' ') || undefined;
}

async function readCheckout(inside: string): Promise<NonNullable<Message['work']>> {
  const folder = await gitLine(inside, 'rev-parse', '--show-toplevel');
  const loose = await readLooseWork(folder);
  const files = [...committableIn(loose), ...loose.uncommittable];
  return {
    folder,
    branch: (await gitLine(folder, 'branch', '--show-current')) || undefined,
    commit: loose.head,
    uncommitted: files.length > 0 ? shortened(shortList(files, 10), LONGEST_LIST) : undefined,
  };
}
