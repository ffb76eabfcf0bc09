import { join, resolve } from 'node:path';
import { isFile, isFolder, listFolder, readText } from '../system/files';
import { gitLine, listWorktrees, runGit } from './git';

// Finds the commits that would be lost with a worktree: those of its submodules and nested repositories.

async function gitFoldersOf(repository: string): Promise<string[]> {
  const common = resolve(repository, await gitLine(repository, 'rev-parse', '--git-common-dir'));
  const linked = join(common, 'worktrees');
  return [common, ...(await listFolder(linked)).map((name) => join(linked, name))];
}

/** Returns the folder with the repositories of a worktree's submodules, even if the worktree was deleted. */
export async function modulesFolderOf(repository: string, worktree: string): Promise<string | undefined> {
  for (const folder of await gitFoldersOf(repository)) {
    const pointer = (await readText(join(folder, 'gitdir')))?.trim();
    if (pointer && resolve(folder, pointer) === join(worktree, '.git')) return join(folder, 'modules');
  }
  return undefined;
}

interface OwnCommits {
  /** The submodules in which a ref reaches a commit that exists nowhere else. */
  readonly unpushed: string[];
  /** The commits that no ref reaches, each as submodule, hash and subject. */
  readonly reflogOnly: string[];
}

/** Finds the submodule commits that are on no remote and in no other checkout. */
export async function ownSubmoduleCommits(repository: string, worktree: string): Promise<OwnCommits> {
  const found: OwnCommits = { unpushed: [], reflogOnly: [] };
  const modules = await modulesFolderOf(repository, worktree);
  if (modules === undefined) return found;
  const others = (await gitFoldersOf(repository))
    .map((folder) => join(folder, 'modules'))
    .filter((folder) => folder !== modules);
  const checkouts = (await listWorktrees(repository)).filter(({ path }) => path !== worktree);
  for (const name of await repositoriesIn(modules)) {
    const [folder, shown] = [join(modules, name), name.replaceAll('/modules/', '/')];
    const left = new Set(await listCommits(folder, '--reflog', '--not', '--all'));
    let commits = [...(await listCommits(folder, '--all', '--not', '--remotes')), ...left];
    const copies = [
      ...others.map((other) => join(other, name)),
      // A submodule that was cloned first and added later keeps its own `.git` folder.
      ...checkouts.map(({ path }) => join(path, name, '.git')),
    ];
    for (const copy of copies)
      if (commits.length > 0 && (await isGitFolder(copy))) commits = await unreachableIn(copy, commits);
    if (commits.some((commit) => !left.has(commit))) found.unpushed.push(shown);
    const lost = commits.filter((commit) => left.has(commit));
    for (const line of await describeCommits(folder, lost)) found.reflogOnly.push(`${shown} ${line}`);
  }
  return found;
}

/**
 * Whether the checkout has unpushed commits. A tag counts as pushed, since a package manager's
 * shallow clone has no other ref.
 */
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
  // Without `--work-tree`, Git fails if the submodule's working folder has been deleted.
  const { output } = await runGit(gitFolder, ['--git-dir=.', '--work-tree=.', ...args], { input });
  return output.split('\n').filter(Boolean);
}

function listCommits(gitFolder: string, ...selection: string[]): Promise<string[]> {
  return linesFrom(gitFolder, ['rev-list', ...selection, '--']);
}

/** Having the object is not enough: a local clone copies every object, and Git prunes those that no ref reaches. */
async function unreachableIn(gitFolder: string, commits: readonly string[]): Promise<string[]> {
  const answers = await linesFrom(gitFolder, ['cat-file', '--batch-check'], `${commits.join('\n')}\n`);
  const present = new Set(answers.flatMap((answer) => /^(\w+) commit /.exec(answer)?.[1] ?? []));
  const input = `${[...present].join('\n')}\n`;
  const loose = new Set(await linesFrom(gitFolder, ['rev-list', '--stdin', '--not', '--all', '--'], input));
  return commits.filter((commit) => !present.has(commit) || loose.has(commit));
}

async function describeCommits(gitFolder: string, commits: readonly string[]): Promise<string[]> {
  if (commits.length === 0) return [];
  const args = ['rev-list', '--stdin', '--no-walk', '--oneline', '--'];
  return linesFrom(gitFolder, args, `${commits.join('\n')}\n`);
}
