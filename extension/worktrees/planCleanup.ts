import * as l10n from '@vscode/l10n';
import { shortList } from '../system/text';
import type { Contents } from './contents';

/** The current state of one worktree. */
export interface WorktreeFacts extends Contents {
  readonly path: string;
  readonly branch: string | undefined;
  readonly base: string;
  readonly locked: boolean;
  readonly folderExists: boolean;
  /** Names of the sessions and terminals that run in the worktree. */
  readonly users: readonly string[];
  /** Other worktrees inside this one. */
  readonly nested: readonly string[];
  /** Submodules and nested repositories whose commits would be lost with the worktree. */
  readonly unpushed: readonly string[];
  /** Commits that only a submodule's reflog has. Any amend leaves one, so they only cause a warning. */
  readonly reflogOnly: readonly string[];
  /** The ref (upstream, else HEAD) that lacks some of the branch's commits. If set, Git keeps the branch. */
  readonly aheadOf: string | undefined;
  readonly unmergedCommits: number;
  /** The branch was squash-merged: the base has all its changes, but not its commits. */
  readonly squashed: boolean;
}

export type Cleanup =
  | { readonly action: 'refuse'; readonly state: string }
  | { readonly action: 'remove'; readonly state: string; readonly deletesBranch: boolean };

/** Removes a worktree only if no work would be lost, and its branch only if Git considers it merged. */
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
