import { execFile } from 'node:child_process';
import { resolve } from 'node:path';
import { promisify } from 'node:util';
import * as l10n from '@vscode/l10n';
import which from 'which';

export interface Worktree {
  readonly path: string;
  /** Undefined for a detached HEAD and a bare repository. */
  readonly branch?: string;
}

/** Left by a hook or an alias that started the editor, these would point git at another repository. */
const OVERRIDES = ['GIT_DIR', 'GIT_WORK_TREE', 'GIT_COMMON_DIR', 'GIT_INDEX_FILE'];

export class GitMissing extends Error {}

/** Git ran and said no. The message is its own, in English. */
export class GitRefusal extends Error {}

export async function git(folder: string, ...args: string[]): Promise<string> {
  const executable = await which('git', { nothrow: true });
  if (!executable) throw new GitMissing(l10n.t('Git was not found. Install it to use worktrees.'));
  const inherited = Object.entries(process.env).filter(([name]) => !OVERRIDES.includes(name));
  const env = { ...Object.fromEntries(inherited), LANGUAGE: 'en' };
  try {
    return (await promisify(execFile)(executable, ['-C', folder, ...args], { env, windowsHide: true }))
      .stdout;
  } catch (error) {
    const { code, stderr = '' } = error as { code?: unknown; stderr?: string };
    if (typeof code !== 'number') throw error;
    throw new GitRefusal(stderr.trim() || l10n.t('Git exited with code {0}.', code), { cause: error });
  }
}

export async function revisionExists(folder: string, revision: string): Promise<boolean> {
  try {
    await git(folder, 'rev-parse', '--verify', '--quiet', revision);
    return true;
  } catch (error) {
    if (error instanceof GitRefusal) return false;
    throw error;
  }
}

/** The main checkout comes first. `-z` is left out because it needs git 2.36. */
export async function listWorktrees(folder: string): Promise<Worktree[]> {
  const listing = await git(folder, 'worktree', 'list', '--porcelain');
  return listing.split('\n\n').flatMap((record) => {
    const path = /^worktree (.+)/.exec(record)?.[1];
    return path ? { path: resolve(path), branch: /^branch refs\/heads\/(.+)/m.exec(record)?.[1] } : [];
  });
}

/** A submodule and a checkout with a separate git folder are listed by that folder, not by their files. */
export async function mainCheckout(folder: string, [main]: readonly Worktree[]): Promise<string> {
  const listed = main?.path ?? folder;
  const ask = async (where: string, what: string): Promise<string> =>
    resolve(where, (await git(where, 'rev-parse', what)).replace(/\n$/, ''));
  const isGitFolderOfThis = (await ask(folder, '--absolute-git-dir')) === listed;
  return ask(isGitFolderOfThis ? folder : listed, '--show-toplevel').catch((error: unknown) => {
    // A bare repository has no files of its own.
    if (error instanceof GitRefusal) return listed;
    throw error;
  });
}
