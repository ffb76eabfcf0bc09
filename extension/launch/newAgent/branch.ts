import * as l10n from '@vscode/l10n';
import { findRepository, takenWorktreeNames } from '../../worktrees/create';
import { worktreeNameFrom } from '../../worktrees/names';

const WORDS_IN_BRANCH = 5;

/** A name for a new worktree, after its task. */
export async function branchFor(task: string, folder: string): Promise<string> {
  const repository = await findRepository(folder);
  if (repository === undefined) throw new Error(l10n.t('{0} is not in a Git repository.', folder));
  const words = task.match(/[\p{L}\p{M}\p{N}]+/gu)?.slice(0, WORDS_IN_BRANCH) ?? ['task'];
  return worktreeNameFrom(words.join(' '), await takenWorktreeNames(folder, repository));
}
