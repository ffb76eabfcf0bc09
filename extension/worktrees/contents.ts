import { lstat, readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { isFile, listFolder } from '../system/files';
import { readAgentsFile } from './agentsFile';
import { readUncommitted } from './changes';
import { gitList } from './git';
import { AGENTS_FILE } from './roleFilter';
import { listSubmodules } from './submodules';

/** The files of a checkout and its submodules that are in no commit. Paths are relative to its root. */
export interface Contents {
  readonly uncommitted: readonly string[];
  /** Files that `git worktree remove` deletes without warning. */
  readonly ignored: readonly string[];
  /** Symbolic links, such as one to the main checkout's `node_modules`. Their targets are not deleted. */
  readonly links: readonly string[];
  /** The submodules that are checked out. */
  readonly submodules: readonly string[];
}

export const NO_CONTENTS: Contents = { uncommitted: [], ignored: [], links: [], submodules: [] };

export async function readContents(root: string): Promise<Contents> {
  let contents = await readOwnContents(root);
  for (const { path, filled } of await listSubmodules(root)) {
    const folder = join(root, path);
    // Git does not report files in the folder of a submodule that is not checked out.
    const inner = filled
      ? await readContents(folder)
      : { ...NO_CONTENTS, uncommitted: await listFolder(folder) };
    const joined = (key: keyof Contents): string[] => [
      ...contents[key],
      ...inner[key].map((entry) => `${path}/${entry}`),
    ];
    contents = {
      uncommitted: joined('uncommitted'),
      ignored: joined('ignored'),
      links: joined('links'),
      submodules: [...joined('submodules'), ...(filled ? [path] : [])],
    };
  }
  return contents;
}

async function readOwnContents(root: string): Promise<Contents> {
  const agentsFile = await readAgentsFile(root);
  const { tracked, untracked, ignored } = await readUncommitted(root);
  const links: string[] = [];
  for (const entry of [...untracked, ...ignored].map((each) => each.replace(/\/$/, ''))) {
    if ((await lstat(join(root, entry))).isSymbolicLink()) links.push(entry);
  }
  const isNoLink = (entry: string): boolean => !links.includes(entry.replace(/\/$/, ''));
  const isOnlyOurs = agentsFile?.onlyBlock && agentsFile.block === 'intact';
  const unseen = [...ignored.filter(isNoLink), ...(await unwatchedFiles(root))];
  if (agentsFile?.block === 'edited') unseen.push(AGENTS_FILE);
  return {
    links,
    uncommitted: [...tracked, ...untracked.filter(isNoLink)],
    ignored: [...new Set(unseen)].filter((entry) => !(isOnlyOurs && entry === AGENTS_FILE)),
    submodules: [],
  };
}

/** Returns the files marked `assume-unchanged` or `skip-worktree`, whose changes Git does not report. */
async function unwatchedFiles(root: string): Promise<string[]> {
  const marked = (await gitList(root, 'ls-files', '-z', '-v')).filter((entry) => /^[a-zS] /.test(entry));
  const present: string[] = [];
  for (const file of marked.map((entry) => entry.slice(2)))
    if (await isFile(join(root, file))) present.push(file);
  return present;
}

/** Returns the folders below `root` that have a `.git` folder, which Git never lists. Follows no links. */
export async function nestedRepositories(root: string, below = ''): Promise<string[]> {
  const found: string[] = [];
  for (const entry of await readdir(join(root, below), { withFileTypes: true })) {
    if (!entry.isDirectory()) continue;
    if (entry.name === '.git') found.push(below.slice(0, -1));
    else found.push(...(await nestedRepositories(root, `${below}${entry.name}/`)));
  }
  return found;
}
