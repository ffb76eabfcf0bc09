import { lstat } from 'node:fs/promises';
import { join } from 'node:path';
import { unlessMissing } from '../system/errors';
import { listFolder } from '../system/files';
import { fieldsOf, git, gitLine, gitList, GitRefusal, revisionExists, runGit } from './git';

export interface Submodule {
  /** Relative to the checkout's root, with forward slashes. */
  readonly path: string;
  readonly commit: string;
  readonly filled: boolean;
}

/** Lists the checkout's direct submodules, not nested ones. */
export async function listSubmodules(root: string): Promise<Submodule[]> {
  const submodules: Submodule[] = [];
  for (const entry of await gitList(root, 'ls-files', '-z', '--stage')) {
    const [, commit, path] = /^160000 (\w+) \d\t(.+)/s.exec(entry) ?? [];
    if (commit && path) submodules.push({ path, commit, filled: await hasRepository(join(root, path)) });
  }
  return submodules;
}

/**
 * Clones each empty submodule, at any depth, from its copy in one of `checkouts`, so it needs no network.
 * Returns the submodules that stay empty, because no copy has their commit or the clone failed.
 */
export async function fillSubmodules(root: string, checkouts: readonly string[]): Promise<string[]> {
  const empty: string[] = [];
  for (const { path, commit, filled } of await listSubmodules(root)) {
    const copies = checkouts.map((checkout) => join(checkout, path));
    if (!filled) {
      const name = await nameOf(root, path);
      // Git does not clone a submodule that `.gitmodules` omits, or into a folder that has files.
      if (name === undefined || (await listFolder(join(root, path))).length > 0) continue;
      const source = await firstWithCommit(copies, commit);
      if (source === undefined || !(await cloneFrom(source, root, path, name))) {
        empty.push(path);
        continue;
      }
    }
    empty.push(...(await fillSubmodules(join(root, path), copies)).map((inner) => `${path}/${inner}`));
  }
  return empty;
}

/** A symbolic link does not count, since its target belongs to another checkout. */
async function hasRepository(folder: string): Promise<boolean> {
  const isRealFolder = (await unlessMissing(lstat(folder)))?.isDirectory() ?? false;
  return isRealFolder && (await unlessMissing(lstat(join(folder, '.git')))) !== undefined;
}

async function nameOf(root: string, path: string): Promise<string | undefined> {
  const args = ['config', '-z', '--file=.gitmodules', '--get-regexp', String.raw`^submodule\..*\.path$`];
  const { output } = await runGit(root, args, { maySayNo: true });
  const ending = `.path\n${path}`;
  return fieldsOf(output)
    .findLast((entry) => entry.endsWith(ending))
    ?.slice('submodule.'.length, -ending.length);
}

async function firstWithCommit(copies: readonly string[], commit: string): Promise<string | undefined> {
  for (const copy of copies)
    if ((await hasRepository(copy)) && (await revisionExists(copy, `${commit}^{commit}`))) return copy;
  return undefined;
}

/** Returns false if Git refuses and the submodule stays empty. */
async function cloneFrom(source: string, root: string, path: string, name: string): Promise<boolean> {
  const [clone, pathspec] = [join(root, path), `:(literal)${path}`];
  // Pass the settings with `-c`, not in the config, which all worktrees share.
  const settings = [
    ...['protocol.allow=never', 'protocol.file.allow=always'],
    ...[`submodule.${name}.url=${source}`, `submodule.${name}.active=true`],
  ].flatMap((setting) => ['-c', setting]);
  try {
    await git(root, ...settings, 'submodule', '--quiet', 'update', '--checkout', '--', pathspec);
  } catch (error) {
    if (error instanceof GitRefusal && !(await hasRepository(clone))) return false;
    throw error;
  }
  await git(root, 'submodule', '--quiet', 'init', '--', pathspec);

  // Point the clone at the source's remote, so that it does not pull from or push to the local copy.
  const remote = await gitLine(clone, 'remote');
  const remotes = (await gitLine(source, 'remote')).split('\n');
  const upstream = remotes.includes(remote) ? remote : remotes[0];
  if (upstream) {
    const branches = `+refs/remotes/${upstream}/*:refs/remotes/${remote}/*`;
    await git(clone, ...settings, 'fetch', '--quiet', '--prune', '--no-recurse-submodules', source, branches);
    const url = await gitLine(source, 'config', `remote.${upstream}.url`);
    await git(clone, 'remote', 'set-url', '--', remote, url);
  }
  return true;
}
