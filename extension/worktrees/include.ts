import { cp } from 'node:fs/promises';
import { join } from 'node:path';
import * as l10n from '@vscode/l10n';
import { isFile } from '../system/files';
import { checkoutFor, fieldsOf, gitList, runGit } from './git';

const LIST = '.worktreeinclude';
const MAX_FILES = 20_000;

/**
 * Copies the ignored files that `.worktreeinclude` names, in gitignore syntax. Overwrites nothing.
 * Returns the files that it skipped because the worktree does not ignore them and would commit them.
 */
export async function copyIncluded(folder: string, worktree: string): Promise<string[]> {
  const source = await checkoutFor(folder);
  if (source === undefined || !(await isFile(join(source, LIST)))) return [];
  const named = await gitList(source, 'ls-files', '-z', '--others', '--ignored', `--exclude-from=${LIST}`);
  if (named.length > MAX_FILES) {
    throw new Error(l10n.t('{0} names {1} files, and the limit is {2}.', LIST, named.length, MAX_FILES));
  }
  // A name that ends in a slash is a nested repository.
  const wanted = await ignoredIn(
    source,
    named.filter((file) => !file.endsWith('/')),
  );
  const safe = new Set(await ignoredIn(worktree, wanted));
  for (const file of safe) {
    await cp(join(source, file), join(worktree, file), { force: false, verbatimSymlinks: true });
  }
  return wanted.filter((file) => !safe.has(file));
}

async function ignoredIn(root: string, files: readonly string[]): Promise<string[]> {
  // The prefix keeps a name that starts with a colon from being read as a pattern.
  const input = files.map((file) => `./${file}\0`).join('');
  const { output } = await runGit(root, ['check-ignore', '-z', '--stdin'], { input, maySayNo: true });
  return fieldsOf(output).map((file) => file.slice('./'.length));
}
