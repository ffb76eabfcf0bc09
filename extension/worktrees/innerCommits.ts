import { join, resolve } from 'node:path';
import { isFile, isFolder, listFolder, readText } from '../system/files';
import { gitLine, listWorktrees, runGit } from './git';

// Finds the commits that would be lost with a worktree: those of its submodules and nested repositories.

async function gitFoldersOf(repository: string): Promise<string[]> {
  const common = resolve(repository, await gitLine(repository, 'rev-parse', '--git-common-dir'));
  const linked = join(common, 'worktrees');
  return [common, ...(await listFolder(linked)).map((name) => join(linked, name))];
}

/** Where Git keeps the repositories of a linked worktree's submodules, also once its folder is gone. */
export async function modulesFolderOf(repository: string, worktree: string): Promise<string | undefined> {
  for (const folder of await gitFoldersOf(repository)) {
    const pointer = (await readText(join(folder, 'gitdir')))?.trim();
    if (pointer && resolve(folder, pointer) === join(worktree, '.git')) return join(folder, 'modules');
  }
  return undefined;
}

/** The names of the submodules that have a commit which no remote and no other checkout's copy has. */
export async function submodulesWithOwnCommits(repository: string, worktree: string): Promise<string[]> {
  const modules = await modulesFolderOf(repository, worktree);
  if (modules === undefined) return [];
  const others = (await gitFoldersOf(repository))
    .map((folder) => join(folder, 'modules'))
    .filter((folder) => folder !== modules);
  const checkouts = (await listWorktrees(repository)).filter(({ path }) => path !== worktree);
  const names: string[] = [];
  for (const name of await repositoriesIn(modules)) {
    let commits = await listCommits(join(modules, name), '--all', '--not', '--remotes');
    const copies = [
      ...others.map((folder) => join(folder, name)),
      // One that was cloned first and added later keeps its own `.git` folder.
      ...checkouts.map(({ path }) => join(path, name, '.git')),
    ];
    for (const copy of copies)
      if (commits.length > 0 && (await isGitFolder(copy))) commits = await missingFrom(copy, commits);
    if (commits.length > 0) names.push(name.replaceAll('/modules/', '/'));
  }
  return names;
}

/** A tag counts as published: that is all that a package manager's shallow clone has. */
export async function hasOwnCommits(checkout: string): Promise<boolean> {
  const folder = join(checkout, '.git');
  if (!(await isGitFolder(folder))) return false;
  return (await listCommits(folder, '--max-count=1', '--all', '--not', '--remotes', '--tags')).length > 0;
}

async function isGitFolder(folder: string): Promise<boolean> {
  return (await isFile(join(folder, 'HEAD'))) && isFolder(join(folder, 'objects'));
}

/** A submodule's name may have slashes, and its own submodules are in its `modules` folder. */
async function repositoriesIn(modules: string, below = ''): Promise<string[]> {
  const found: string[] = [];
  if (!(await isFolder(join(modules, below)))) return found;
  for (const name of (await listFolder(join(modules, below))).map((entry) => below + entry)) {
    if (await isGitFolder(join(modules, name)))
      found.push(name, ...(await repositoriesIn(modules, `${name}/modules/`)));
    else found.push(...(await repositoriesIn(modules, `${name}/`)));
  }
  return found;
}

async function linesFrom(gitFolder: string, args: readonly string[], input?: string): Promise<string[]> {
  // Git would otherwise fail to enter the files of a submodule that has been removed.
  const { output } = await runGit(gitFolder, ['--git-dir=.', '--work-tree=.', ...args], { input });
  return output.split('\n').filter(Boolean);
}

function listCommits(gitFolder: string, ...selection: string[]): Promise<string[]> {
  return linesFrom(gitFolder, ['rev-list', ...selection, '--']);
}

async function missingFrom(gitFolder: string, commits: readonly string[]): Promise<string[]> {
  const answers = await linesFrom(gitFolder, ['cat-file', '--batch-check'], `${commits.join('\n')}\n`);
  return answers.flatMap((answer) => /^(\w+) missing$/.exec(answer)?.[1] ?? []);
}
