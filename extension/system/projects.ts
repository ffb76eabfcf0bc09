import { basename, dirname, relative } from 'node:path';
import { type Checkout, findCheckout, sharedGitFolderOf } from './git';
import { paced } from './pace';
import { realFolder } from './paths';
import { shortNames } from './shortNames';

export const WORKTREES_SUFFIX = '-worktrees';

/** Where a folder belongs. A worktree is part of its repository. */
export interface Project {
  /** The repository's main checkout, or the folder itself outside a repository. */
  readonly root: string;
  readonly isRepository: boolean;
  /** The folder's own name, if it lies below the top of its checkout. */
  readonly part?: string;
}

/** By folder. */
export type Projects = ReadonlyMap<string, Project>;

/** Takes no process, and never rejects: a folder that cannot be read stands for itself. */
export async function findProject(folder: string): Promise<Project> {
  return findCheckout(folder)
    .then((checkout) => projectOf(folder, checkout))
    .catch(() => plainProject(folder));
}

export function plainProject(folder: string): Project {
  return { root: folder, isRepository: false };
}

/** Every listing asks of the same folders, and a folder seldom becomes a repository or leaves one. */
const TRUST_MS = 60_000;
const AT_ONCE = 16;
let recent = { since: 0, projects: new Map<string, Promise<Project>>() };

/** For the folders of many conversations. An answer can be up to a minute old. */
export async function findProjects(folders: Iterable<string | undefined>): Promise<Projects> {
  if (Math.abs(Date.now() - recent.since) > TRUST_MS) recent = { since: Date.now(), projects: new Map() };
  const known = recent.projects;
  const entryOf = async (folder: string): Promise<[string, Project]> => {
    const finding = known.get(folder) ?? findProject(folder);
    known.set(folder, finding);
    return [folder, await finding];
  };
  const waiting = [...new Set(folders)].filter((folder) => folder !== undefined);
  const [entries, pace] = [[] as [string, Project][], paced()];
  while (waiting.length > 0) {
    entries.push(...(await Promise.all(waiting.splice(0, AT_ONCE).map(entryOf))));
    await pace();
  }
  return new Map(entries);
}

export async function projectOf(folder: string, checkout: Checkout | undefined): Promise<Project> {
  const part = checkout && basename(relative(checkout.root, await realFolder(folder)));
  if (checkout && !part) return { root: await repositoryOf(checkout), isRepository: true };
  // A worktree that has been removed is known by where it was.
  const beside = dirname(folder);
  if (beside.endsWith(WORKTREES_SUFFIX)) return findProject(beside.slice(0, -WORKTREES_SUFFIX.length));
  if (!checkout) return plainProject(folder);
  const wasWorktree = ['worktrees', '.worktrees'].includes(basename(beside));
  return { root: await repositoryOf(checkout), isRepository: true, part: wasWorktree ? undefined : part };
}

async function repositoryOf(checkout: Checkout): Promise<string> {
  const gitFolder = await sharedGitFolderOf(checkout);
  if (gitFolder === undefined) return checkout.root;
  // `.git` and `.bare` lie in their project, and a bare `shop.git` is one.
  return basename(gitFolder).startsWith('.') ? dirname(gitFolder) : gitFolder;
}

/** Makes names such as `shop` and `shop/api`, with as much of a path as tells these projects apart. */
export function projectNamer(projects: Iterable<Project>): (project: Project) => string {
  const names = shortNames([...projects].map(({ root }) => root));
  return ({ root, part }) => [names.get(root) ?? basename(root), part].filter(Boolean).join('/');
}
