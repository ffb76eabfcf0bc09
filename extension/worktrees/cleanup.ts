import { mkdir, rm, unlink } from 'node:fs/promises';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import * as l10n from '@vscode/l10n';
import { messageOf } from '../system/errors';
import { isFolder } from '../system/files';
import { isWithin, realFolder } from '../system/paths';
import { baseBranchOf } from './changes';
import { nestedRepositories, NO_CONTENTS, readContents } from './contents';
import { homesOf } from './create';
import { git, gitLine, GitRefusal, listWorktrees, revisionExists, type Worktree } from './git';
import { hasOwnCommits, modulesFolderOf, ownSubmoduleCommits } from './innerCommits';
import { tryMerge } from './merge';
import { planCleanup, type WorktreeFacts } from './planCleanup';
import { removeRoleFilter, roleFilterOf } from './roleFilter';

export interface Occupancy {
  /** The running sessions and terminals, each with its working folder. */
  readonly users: readonly { readonly name: string; readonly folder: string }[];
  readonly baseBranch?: string;
}

/** Returns the worktrees in `<repo>-worktrees`. */
export async function ourWorktrees(repository: string): Promise<Worktree[]> {
  const all = await listWorktrees(repository);
  const homes = await Promise.all(homesOf(repository, all).map(realFolder));
  return all.slice(1).filter(({ path }) => homes.some((home) => isWithin(home, path)));
}

export async function inspectWorktree(
  repository: string,
  path: string,
  occupancy: Occupancy,
): Promise<WorktreeFacts> {
  const all = await listWorktrees(repository);
  const worktree = all.find((each) => each.path === path);
  if (worktree?.head === undefined) throw new Error(l10n.t('{0} is no longer a worktree.', path));
  const { branch, head, lock } = worktree;
  const base = await baseBranchOf(repository, occupancy.baseBranch);
  const baseRef = `refs/heads/${base}`;
  const unmergedCommits = Number(await gitLine(repository, 'rev-list', '--count', `${baseRef}..${head}`));
  const users: string[] = [];
  for (const { name, folder } of occupancy.users)
    if (isWithin(path, await realFolder(folder))) users.push(name);
  const folderExists = await isFolder(path);
  const contents = folderExists ? await readContents(path) : NO_CONTENTS;
  const repositories = folderExists ? await nestedRepositories(path) : [];
  const { unpushed, reflogOnly } = await ownSubmoduleCommits(repository, path);
  for (const folder of repositories) if (await hasOwnCommits(join(path, folder))) unpushed.push(folder);
  return {
    ...contents,
    ignored: [...contents.ignored, ...repositories.map((folder) => `${folder}/.git`)],
    unpushed,
    reflogOnly,
    aheadOf: branch === undefined ? undefined : await aheadOf(await judgeOf(repository, base), branch),
    path,
    branch,
    base,
    locked: lock !== undefined,
    folderExists,
    unmergedCommits,
    users: [...new Set(users)],
    nested: all.filter((each) => each !== worktree && isWithin(path, each.path)).map((each) => each.path),
    squashed: unmergedCommits > 0 && (await addsNothing(repository, baseRef, head)),
  };
}

/** Removes a worktree if it is unchanged since the user saw it. Returns why, if Git kept the branch. */
export async function removeWorktree(
  repository: string,
  seen: WorktreeFacts,
  occupancy: Occupancy,
): Promise<string | undefined> {
  const { path, branch, base, links, folderExists } = seen;
  const facts = await inspectWorktree(repository, path, occupancy);
  const cleanup = planCleanup(facts);
  if (cleanup.action === 'refuse') throw new Error(cleanup.state);
  if (!isDeepStrictEqual(facts, seen)) throw new Error(l10n.t('It has changed since it was listed.'));

  const filter = folderExists ? await roleFilterOf(path) : undefined;
  // Git refuses to remove a worktree with an untracked link, and on Windows it may follow a junction.
  for (const link of links) await unlink(join(path, link));
  await emptySubmodules(repository, seen);
  await git(repository, 'worktree', 'remove', path);
  if (filter) await removeRoleFilter(repository, filter);
  if (!cleanup.deletesBranch || branch === undefined) return undefined;
  const judge = await judgeOf(repository, base);
  return git(judge, 'branch', '-d', '--', branch).then(
    () => undefined,
    (error: unknown) => messageOf(error).split('\n')[0],
  );
}

/** Returns the checkout to run `git branch -d` in. With no upstream, Git compares with the HEAD there. */
async function judgeOf(repository: string, base: string): Promise<string> {
  const checkout = (await listWorktrees(repository)).find((each) => each.branch === base)?.path;
  return checkout !== undefined && (await isFolder(checkout)) ? checkout : repository;
}

/** Returns the ref that `git branch -d` compares the branch with, if that ref lacks some of its commits. */
async function aheadOf(judge: string, branch: string): Promise<string | undefined> {
  const ref = `refs/heads/${branch}`;
  const upstream = await gitLine(judge, 'for-each-ref', '--format=%(upstream)', ref);
  const other = upstream !== '' && (await revisionExists(judge, upstream)) ? upstream : 'HEAD';
  if (!(await revisionExists(judge, other))) return other;
  if ((await gitLine(judge, 'rev-list', '--count', `${other}..${ref}`)) === '0') return undefined;
  return gitLine(judge, 'rev-parse', '--abbrev-ref', other);
}

/** Git cannot remove a worktree with a checked-out submodule. `submodule deinit` edits the shared config. */
async function emptySubmodules(repository: string, { path, submodules }: WorktreeFacts): Promise<void> {
  // Nested submodules are listed first, so `mkdir` never runs inside a parent that was already emptied.
  for (const folder of submodules.map((submodule) => join(path, submodule))) {
    await rm(folder, { recursive: true });
    await mkdir(folder);
  }
  const modules = await modulesFolderOf(repository, path);
  if (modules !== undefined) await rm(modules, { recursive: true, force: true });
}

async function addsNothing(repository: string, baseRef: string, head: string): Promise<boolean> {
  try {
    const { tree, conflicts } = await tryMerge(repository, baseRef, head);
    return !conflicts && tree === (await gitLine(repository, 'rev-parse', `${baseRef}^{tree}`));
  } catch (error) {
    if (error instanceof GitRefusal) return false;
    throw error;
  }
}
