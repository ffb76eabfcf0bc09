import { lstat } from 'node:fs/promises';
import { join } from 'node:path';
import * as l10n from '@vscode/l10n';
import { unlessMissing } from '../system/errors';
import { shortList } from '../system/text';
import { baseBranchOf, readUncommitted } from './changes';
import { fieldsOf, git, gitLine, gitList, GitRefusal, listWorktrees, revisionExists, runGit } from './git';

export interface Merge {
  /** The checkout that the work is in. */
  readonly root: string;
  /** The checkout that has the base branch. */
  readonly into: string;
  readonly base: string;
  readonly branch: string;
  readonly commit: string;
  readonly commits: number;
}

export class MergeConflict extends Error {
  constructor(
    readonly base: string,
    readonly files: readonly string[],
  ) {
    super(l10n.t('It would conflict with {0} in {1}. Nothing was merged.', base, shortList(files)));
  }
}

/** Computes the tree that a merge would produce, without touching any checkout. */
export async function tryMerge(
  folder: string,
  ours: string,
  theirs: string,
): Promise<{ readonly tree: string; readonly conflicts: readonly string[] | undefined }> {
  const args = ['merge-tree', '--write-tree', '-z', '--name-only', '--no-messages', ours, theirs];
  const { yes, output } = await runGit(folder, args, { maySayNo: true }).catch((error: unknown) => {
    const tooOld = error instanceof GitRefusal && error.message.startsWith('usage:');
    throw tooOld ? new GitRefusal(l10n.t('Checking a merge needs Git 2.38 or later.')) : error;
  });
  const [tree = '', ...files] = fieldsOf(output);
  return { tree, conflicts: yes ? undefined : files };
}

/** What would be merged, and where. `refuseUnsafe` says whether it can be. */
export async function planMerge(folder: string, wantedBase: string | undefined): Promise<Merge> {
  const root = await gitLine(folder, 'rev-parse', '--show-toplevel');
  const base = await baseBranchOf(root, wantedBase);
  const branch = await gitLine(root, 'branch', '--show-current');
  if (branch === base) throw new Error(l10n.t('There is nothing to merge into {0}.', base));
  const into = (await listWorktrees(root)).find((worktree) => worktree.branch === base)?.path;
  if (into === undefined) throw new Error(l10n.t('Check out {0} first: the merge goes into it.', base));
  const commit = await gitLine(root, 'rev-parse', 'HEAD');
  const commits = Number(await gitLine(root, 'rev-list', '--count', `refs/heads/${base}..${commit}`));
  return { root, into, base, branch: branch || commit, commit, commits };
}

export async function isMerged(folder: string, commit: string, target: string): Promise<boolean> {
  return (await runGit(folder, ['merge-base', '--is-ancestor', commit, target], { maySayNo: true })).yes;
}

export function mergeArguments({ branch, commit }: Merge): string[] {
  return ['--quiet', '--no-edit', '--message', `Merge branch '${branch}'`, commit];
}

/** Merges the planned commit, even if the branch has newer ones by now. */
export async function merge(planned: Merge): Promise<void> {
  const { into } = planned;
  await refuseUnsafe(planned);
  try {
    await git(into, 'merge', ...mergeArguments(planned));
  } catch (error) {
    // A hook or a missing Git identity can still stop the merge halfway.
    if (await revisionExists(into, 'MERGE_HEAD')) await git(into, 'merge', '--abort');
    throw error;
  }
}

/** Throws if the base's checkout can take no merge at all. */
export async function refuseUnready({ into, base }: Merge): Promise<void> {
  if ((await gitLine(into, 'branch', '--show-current')) !== base)
    throw new Error(l10n.t('{0} is no longer on {1}. Nothing was changed.', into, base));
  if ((await readUncommitted(into)).tracked.length > 0 || (await revisionExists(into, 'MERGE_HEAD'))) {
    throw new Error(l10n.t('{0} has changes that are not committed. Commit or stash them first.', into));
  }
}

/** Throws, with the reason, unless the merge would go through cleanly. It changes nothing. */
export async function refuseUnsafe(planned: Merge): Promise<void> {
  const { into, base, commit } = planned;
  await refuseUnready(planned);
  const { tree, conflicts } = await tryMerge(into, 'HEAD', commit);
  if (conflicts) throw new MergeConflict(base, conflicts);
  // Git would overwrite an ignored file, such as `.env`, without warning.
  const changed = (filter: string): Promise<string[]> =>
    gitList(into, 'diff', '-z', '--name-only', '--no-renames', `--diff-filter=${filter}`, 'HEAD', tree);
  const [added, deleted] = [await changed('A'), new Set(await changed('D'))];
  const inTheWay: string[] = [];
  for (const file of added) if (await unlessMissing(lstat(join(into, file)))) inTheWay.push(file);
  for (const folder of new Set(added.flatMap(foldersAbove))) {
    const found = await unlessMissing(lstat(join(into, folder)));
    if (found && !found.isDirectory() && !deleted.has(folder)) inTheWay.push(folder);
  }
  if (inTheWay.length > 0) {
    throw new Error(l10n.t('It would overwrite {0} in {1}. Nothing was merged.', shortList(inTheWay), into));
  }
}

function foldersAbove(file: string): string[] {
  return [...file.matchAll(/\//g)].map(({ index }) => file.slice(0, index));
}
