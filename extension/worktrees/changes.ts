import * as l10n from '@vscode/l10n';
import { refreshRoleBlock } from './agentsFile';
import { git, gitLine, gitList, listWorktrees, mainBranchOf, revisionExists } from './git';

export interface ChangedFile {
  /** Relative to the checkout's root, with forward slashes. */
  readonly path: string;
  readonly change: 'added' | 'modified' | 'deleted';
  /** The commit with the change, if the working tree has since reverted it. A merge would still apply it. */
  readonly onlyIn?: string;
}

/** What a checkout holds that its base branch does not, committed or not. */
export interface Changes {
  readonly root: string;
  readonly base: string;
  /** The merge base of the checkout and `base`. */
  readonly fork: string;
  readonly ahead: number;
  readonly behind: number;
  readonly files: readonly ChangedFile[];
}

/** Returns `wanted` if that branch exists, else the main checkout's branch. */
export async function baseBranchOf(folder: string, wanted: string | undefined): Promise<string> {
  if (wanted !== undefined && (await revisionExists(folder, `refs/heads/${wanted}`))) return wanted;
  const main = await mainBranchOf(await listWorktrees(folder));
  if (main === undefined) throw new Error(l10n.t('The main checkout is on no branch to compare with.'));
  return main;
}

export async function readChanges(folder: string, wantedBase: string | undefined): Promise<Changes> {
  const root = await gitLine(folder, 'rev-parse', '--show-toplevel');
  const base = await baseBranchOf(root, wantedBase);
  const fork = await gitLine(root, 'merge-base', `refs/heads/${base}`, 'HEAD');
  const head = await gitLine(root, 'rev-parse', 'HEAD');
  const flags = ['-z', '--name-status', '--no-renames', '--no-ext-diff', '--ignore-submodules=none'];
  const [counts, listing, committed, untracked] = await Promise.all([
    gitLine(root, 'rev-list', '--left-right', '--count', `refs/heads/${base}...HEAD`),
    git(root, 'diff', ...flags, fork, '--'),
    git(root, 'diff', ...flags, fork, head, '--'),
    gitList(root, 'ls-files', '-z', '--others', '--exclude-standard'),
  ]);
  const [behind = 0, ahead = 0] = counts.split('\t').map(Number);
  const added = untracked.map((path): ChangedFile => ({ path, change: 'added' }));
  const present = [...parseNameStatus(listing), ...added];
  const paths = new Set(present.map(({ path }) => path));
  const putBack = parseNameStatus(committed).flatMap((file) =>
    paths.has(file.path) ? [] : { ...file, onlyIn: head },
  );
  return { root, base, fork, ahead, behind, files: [...present, ...putBack] };
}

export function parseNameStatus(listing: string): ChangedFile[] {
  return [...listing.matchAll(/(\w)\0([^\0]+)\0/g)].map(([, letter, path = '']) => ({
    path,
    change: letter === 'A' ? 'added' : letter === 'D' ? 'deleted' : 'modified',
  }));
}

export interface Uncommitted {
  readonly tracked: readonly string[];
  /** Here and in `ignored`, a folder is listed in place of its files. */
  readonly untracked: readonly string[];
  readonly ignored: readonly string[];
}

/** The flags override any Git setting that would hide a change. */
export async function readUncommitted(root: string): Promise<Uncommitted> {
  await refreshRoleBlock(root);
  const flags = ['--untracked-files=normal', '--ignored', '--ignore-submodules=none', '--no-renames'];
  const entries = await gitList(root, 'status', '-z', '--porcelain', ...flags);
  const having = (code: RegExp): string[] =>
    entries.filter((each) => code.test(each)).map((each) => each.slice(3));
  return { tracked: having(/^[^?!]/), untracked: having(/^\?/), ignored: having(/^!/) };
}
