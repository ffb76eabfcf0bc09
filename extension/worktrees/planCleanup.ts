import * as l10n from '@vscode/l10n';
import { shortList } from '../system/text';
import type { Contents } from './contents';

/** What was found out about one worktree just now. */
export interface WorktreeFacts extends Contents {
  readonly path: string;
  readonly branch: string | undefined;
  readonly base: string;
  readonly locked: boolean;
  readonly folderExists: boolean;
  /** Names of the sessions and terminals that have their folder in it. */
  readonly users: readonly string[];
  /** Other worktrees inside it. */
  readonly nested: readonly string[];
  /** Submodules and nested repositories with commits that would go with it. */
  readonly unpushed: readonly string[];
  /** Commits that only a submodule's reflog has. An amend leaves one too, so they are named and hold nothing up. */
  readonly reflogOnly: readonly string[];
  /** The branch's upstream, or else the branch checked out, if it lacks commits of it. Git then keeps the branch. */
  readonly aheadOf: string | undefined;
  readonly unmergedCommits: number;
  /** Its commits are not in the base, but all that they change is. */
  readonly squashed: boolean;
}

export type Cleanup =
  | { readonly action: 'refuse'; readonly state: string }
  | { readonly action: 'remove'; readonly state: string; readonly deletesBranch: boolean };

/** A worktree goes only if no work goes with it, and its branch only if Git itself calls it merged. */
export function planCleanup(facts: WorktreeFacts): Cleanup {
  const refusal = refusalOf(facts);
  if (refusal !== undefined) return { action: 'refuse', state: refusal };
  const { branch, base, unmergedCommits, squashed, folderExists, aheadOf } = facts;
  const deletesBranch =
    branch !== undefined && branch !== base && unmergedCommits === 0 && aheadOf === undefined;
  let state =
    facts.ignored.length > 0
      ? l10n.t('Its commits are in {0}, and its ignored files are not.', base)
      : l10n.t('All of it is in {0}.', base);
  if (squashed) state = l10n.t('Squash-merged. The branch stays, since Git does not count that as merged.');
  else if (unmergedCommits > 0)
    state = l10n.t('The branch stays. Commits not in {0}: {1}.', base, unmergedCommits);
  else if (aheadOf !== undefined && branch !== base)
    state = l10n.t('Its commits are in {0}. The branch stays, since they are not all in {1}.', base, aheadOf);
  return {
    action: 'remove',
    deletesBranch,
    state: folderExists ? state : `${l10n.t('Its folder is gone.')} ${state}`,
  };
}

function refusalOf(facts: WorktreeFacts): string | undefined {
  const { users, locked, unpushed, nested, uncommitted, branch, unmergedCommits } = facts;
  if (users.length > 0) return l10n.t('In use by {0}.', shortList(users));
  if (locked) return l10n.t('Locked with "git worktree lock".');
  if (nested.length > 0) return l10n.t('Holds another worktree: {0}.', shortList(nested));
  if (uncommitted.length > 0) return l10n.t('Not committed: {0}.', shortList(uncommitted));
  if (unpushed.length > 0)
    return l10n.t('Commits that exist nowhere else are in {0}. Push them first.', shortList(unpushed));
  return branch === undefined && unmergedCommits > 0 ? l10n.t('Its commits are on no branch.') : undefined;
}
