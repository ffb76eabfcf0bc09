import { execFile } from 'node:child_process';
import { dirname, resolve } from 'node:path';
import { promisify } from 'node:util';
import * as l10n from '@vscode/l10n';
import which from 'which';
import { isFile } from '../system/files';

export interface Worktree {
  readonly path: string;
  /** Undefined for a detached HEAD and a bare repository. */
  readonly branch?: string;
  readonly head?: string;
  /** Set if the worktree is locked: the reason, which may be empty. */
  readonly lock?: string;
  readonly bare?: boolean;
}

/** Inherited from a hook or alias that started the editor, these would point Git at another repository. */
export const GIT_OVERRIDES = ['GIT_DIR', 'GIT_WORK_TREE', 'GIT_COMMON_DIR', 'GIT_INDEX_FILE'];

export class GitMissing extends Error {}

/** Git exited with an error. The message is Git's own, in English. */
export class GitRefusal extends Error {}

interface Options {
  readonly input?: string | Buffer;
  /** In place of the checkout's own. */
  readonly indexFile?: string;
  /** Treat exit code 1 as the answer "no", not as a failure. */
  readonly maySayNo?: boolean;
}

const MAX_OUTPUT_BYTES = 64 * 1024 * 1024;

export async function git(folder: string, ...args: string[]): Promise<string> {
  return (await runGit(folder, args)).output;
}

export async function runGit(
  folder: string,
  args: readonly string[],
  options: Options = {},
): Promise<{ readonly yes: boolean; readonly output: string }> {
  const { yes, output } = await runGitForBytes(folder, args, options);
  return { yes, output: output.toString() };
}

export async function runGitForBytes(
  folder: string,
  args: readonly string[],
  { input, indexFile, maySayNo }: Options = {},
): Promise<{ readonly yes: boolean; readonly output: Buffer }> {
  const executable = await which('git', { nothrow: true });
  if (!executable) throw new GitMissing(l10n.t('Git was not found. Install it to use worktrees.'));
  const inherited = Object.entries(process.env).filter(([name]) => !GIT_OVERRIDES.includes(name));
  // Optional locks are off, so that reading a worktree never blocks its agent's commit.
  const env = {
    ...Object.fromEntries(inherited),
    LANGUAGE: 'en',
    GIT_OPTIONAL_LOCKS: '0',
    GIT_INDEX_FILE: indexFile,
  };
  const options = { env, windowsHide: true, maxBuffer: MAX_OUTPUT_BYTES, encoding: 'buffer' } as const;
  try {
    const running = promisify(execFile)(
      executable,
      ['-C', folder, ...optionsFor(process.platform), ...args],
      options,
    );
    running.child.stdin?.on('error', () => undefined).end(input);
    return { yes: true, output: (await running).stdout };
  } catch (error) {
    const { code, stdout, stderr } = error as { code?: unknown; stdout: Buffer; stderr: Buffer };
    if (typeof code !== 'number') throw error;
    if (code === 1 && maySayNo) return { yes: false, output: stdout };
    throw new GitRefusal(stderr.toString().trim() || l10n.t('Git exited with code {0}.', code), {
      cause: error,
    });
  }
}

/** A worktree's path is longer than its repository's, and Git for Windows stops at 260 characters unless told. */
export function optionsFor(platform: NodeJS.Platform): string[] {
  return platform === 'win32' ? ['-c', 'core.longpaths=true'] : [];
}

/** Runs a command that prints one line, and returns that line. */
export async function gitLine(folder: string, ...args: string[]): Promise<string> {
  return (await git(folder, ...args)).replace(/\n$/, '');
}

/** Runs a command that has `-z`, and returns its NUL-separated fields. */
export async function gitList(folder: string, ...args: string[]): Promise<string[]> {
  return fieldsOf(await git(folder, ...args));
}

/** The arguments that run a hook, if the repository has it. They need Git 2.36. */
export function hookCall(name: string, ...args: string[]): string[] {
  return ['hook', 'run', '--ignore-missing', name, '--', ...args];
}

export function fieldsOf(output: string): string[] {
  return output.split('\0').filter(Boolean);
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
  return parseWorktrees(await git(folder, 'worktree', 'list', '--porcelain'));
}

export function parseWorktrees(listing: string): Worktree[] {
  return listing.split('\n\n').flatMap((record) => {
    const path = /^worktree (.+)/.exec(record)?.[1];
    if (!path) return [];
    return {
      path: resolve(path),
      branch: /^branch refs\/heads\/(.+)/m.exec(record)?.[1],
      head: /^HEAD (\w+)/m.exec(record)?.[1],
      lock: /^locked ?(.*)/m.exec(record)?.[1],
      bare: /^bare$/m.test(record) || undefined,
    };
  });
}

/** Returns the main checkout's branch, or a bare repository's default branch. */
export async function mainBranchOf([main]: readonly Worktree[]): Promise<string | undefined> {
  return main?.bare ? (await gitLine(main.path, 'branch', '--show-current')) || undefined : main?.branch;
}

/** Returns the checkout that holds `folder`. For a bare repository, returns that of its main branch. */
export async function checkoutFor(folder: string): Promise<string | undefined> {
  if ((await gitLine(folder, 'rev-parse', '--is-inside-work-tree')) === 'true')
    return gitLine(folder, 'rev-parse', '--show-toplevel');
  const worktrees = await listWorktrees(folder);
  const main = await mainBranchOf(worktrees);
  return worktrees.find(({ branch }) => branch !== undefined && branch === main)?.path;
}

/**
 * Returns the main checkout's root. For a submodule or a checkout with a separate Git folder,
 * `git worktree list` gives the Git folder instead.
 */
export async function mainCheckout(folder: string, [main]: readonly Worktree[]): Promise<string> {
  const listed = main?.path ?? folder;
  const ask = async (where: string, what: string): Promise<string> =>
    resolve(where, await gitLine(where, 'rev-parse', what));
  // In the `.bare` layout, a `.git` file beside the bare repository makes their folder the project.
  if (main?.bare && (await isFile(resolve(listed, '..', '.git')))) {
    if ((await ask(dirname(listed), '--absolute-git-dir')) === listed) return dirname(listed);
  }
  const isGitFolderOfThis = (await ask(folder, '--absolute-git-dir')) === listed;
  return ask(isGitFolderOfThis ? folder : listed, '--show-toplevel').catch((error: unknown) => {
    // A bare repository has no files of its own.
    if (error instanceof GitRefusal) return listed;
    throw error;
  });
}
