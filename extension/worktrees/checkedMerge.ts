import { join } from 'node:path';
import * as l10n from '@vscode/l10n';
import type { Checker, Recipe, Verdict } from './checker';
import { git, gitLine, hookCall, revisionExists, runGit } from './git';
import { isMerged, type Merge, mergeArguments, refuseUnsafe } from './merge';

/** Each time that the base moves during a check, the merge is made and checked again. */
const MOST_ATTEMPTS = 3;
/**
 * A `post-merge` or `post-commit` hook could publish a merge that is not checked yet. Git's upkeep would go on in the
 * background while its folder is deleted.
 */
const NOTHING_AFTER = ['-c', 'core.hooksPath=/dev/null', '-c', 'maintenance.auto=false'];

/**
 * Makes the merge in a scratch checkout and checks it there. If that passes, the base is fast-forwarded to the very
 * commit that was checked. The caller holds the repository's turn.
 */
export async function mergeChecked(
  planned: Merge,
  recipe: Recipe,
  checker: Checker,
  signal: AbortSignal,
): Promise<Verdict> {
  const { into, base } = planned;
  const tipOfBase = (): Promise<string> => gitLine(into, 'rev-parse', `refs/heads/${base}`);
  for (let attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
    const from = await tipOfBase();
    await refuseUnsafe(planned);
    let checked = from;
    const verdict = await checker.scratches.use(recipe.repository, from, async (scratch) => {
      await beginMerge(scratch.folder, planned);
      return checker.check(recipe, scratch, signal, async () => {
        checked = await concludeMerge(scratch.folder, planned);
      });
    });
    signal.throwIfAborted();
    if ((await tipOfBase()) !== from) continue;
    if (!verdict.passed) return verdict;
    await refuseUnsafe({ ...planned, commit: checked });
    await git(into, 'merge', '--quiet', '--ff-only', checked);
    return verdict;
  }
  throw new Error(l10n.t('{0} kept moving during the check. Nothing was merged.', base));
}

async function beginMerge(folder: string, planned: Merge): Promise<void> {
  const key = `branch.${planned.base}.mergeOptions`;
  const { output: options } = await runGit(folder, ['config', '--get', key], { maySayNo: true });
  // Git takes a detached HEAD for a branch of that name.
  const asOnBase = ['-c', `branch.HEAD.mergeOptions=${options.trim()}`];
  await git(folder, ...asOnBase, ...NOTHING_AFTER, 'merge', '--no-commit', ...mergeArguments(planned));
}

/** Runs the hooks that `git merge` would. They come after the set-up, which may install what they need. */
async function concludeMerge(folder: string, { base, commit }: Merge): Promise<string> {
  if (await revisionExists(folder, 'MERGE_HEAD')) {
    const message = join(await gitLine(folder, 'rev-parse', '--absolute-git-dir'), 'MERGE_MSG');
    const hook = (name: string, ...args: string[]): Promise<string> =>
      git(folder, ...hookCall(name, ...args));
    await hook('pre-merge-commit');
    await hook('prepare-commit-msg', message, 'merge');
    await hook('commit-msg', message);
    await git(folder, ...NOTHING_AFTER, 'commit', '--quiet', '--no-edit');
  }
  const merged = await gitLine(folder, 'rev-parse', 'HEAD');
  // As under `--squash`.
  if (!(await isMerged(folder, commit, merged)))
    throw new Error(l10n.t('With the merge options of {0}, Git made no commit. Nothing was merged.', base));
  return merged;
}
