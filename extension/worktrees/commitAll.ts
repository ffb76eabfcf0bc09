import { lstat, readlink } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import * as l10n from '@vscode/l10n';
import { messageOf, unlessMissing } from '../system/errors';
import { exists } from '../system/files';
import { isWithin } from '../system/paths';
import { shortList } from '../system/text';
import { readAgentsFile, refreshRoleBlock } from './agentsFile';
import { git, gitLine, gitList, revisionExists, runGit } from './git';
import { BEGIN } from './roleBlock';
import { AGENTS_FILE } from './roleFilter';

/** A checkout's uncommitted work, file by file. */
export interface LooseWork {
  readonly head: string;
  readonly changed: readonly string[];
  readonly added: readonly string[];
  /** Nested repositories, work inside submodules, and new links that lead out of the checkout. */
  readonly uncommittable: readonly string[];
}

export function committableIn({ changed, added }: LooseWork): string[] {
  return [...new Set([...changed, ...added])];
}

export async function readLooseWork(root: string): Promise<LooseWork> {
  await refreshRoleBlock(root);
  const differing = (ignored: string): Promise<string[]> =>
    gitList(
      root,
      'diff',
      '-z',
      '--name-only',
      '--no-renames',
      `--ignore-submodules=${ignored}`,
      'HEAD',
      '--',
    );
  const [head, changed, all, untracked] = await Promise.all([
    gitLine(root, 'rev-parse', 'HEAD'),
    differing('dirty'),
    differing('none'),
    gitList(root, 'ls-files', '-z', '--others', '--exclude-standard'),
  ]);
  const committable = new Set(changed);
  const [added, uncommittable] = [[] as string[], all.filter((path) => !committable.has(path))];
  for (const path of untracked)
    (path.endsWith('/') || (await leadsOut(root, path)) ? uncommittable : added).push(path);
  return { head, changed, added, uncommittable };
}

/** Such as a link to the main checkout's `node_modules`, which the pattern `node_modules/` does not ignore. */
async function leadsOut(root: string, path: string): Promise<boolean> {
  const file = join(root, path);
  if (!(await unlessMissing(lstat(file)))?.isSymbolicLink()) return false;
  return !isWithin(root, resolve(dirname(file), await readlink(file)));
}

/** Throws while the checkout holds half of a rebase, or conflict markers that a commit would take in. */
export async function refuseUnfinished(root: string): Promise<void> {
  const unmerged = await gitList(root, 'diff', '-z', '--name-only', '--diff-filter=U');
  if (unmerged.length > 0)
    throw new Error(l10n.t('{0} has conflicts that are not resolved: {1}.', root, shortList(unmerged)));
  const gitFolder = await gitLine(root, 'rev-parse', '--absolute-git-dir');
  for (const name of ['rebase-merge', 'rebase-apply'])
    if (await exists(join(gitFolder, name))) throw new Error(l10n.t('A rebase is under way in {0}.', root));
}

/** Commits the files that the user has seen, with the repository's hooks. A refusal leaves the index as it was. */
export async function commitAll(root: string, seen: LooseWork, message: string): Promise<string> {
  await refuseUnfinished(root);
  if (!isDeepStrictEqual(await readLooseWork(root), seen))
    throw new Error(l10n.t('The work in {0} has changed since it was listed. Nothing was committed.', root));
  if (committableIn(seen).includes(AGENTS_FILE)) await refuseRoleBlock(root);
  const withAdded = async (...args: string[]): Promise<void> => {
    if (seen.added.length === 0) return;
    const fromInput = ['--pathspec-from-file=-', '--pathspec-file-nul'];
    await runGit(root, ['--literal-pathspecs', ...args, ...fromInput], { input: seen.added.join('\0') });
  };
  // `commit --all` stages in a copy of the index, which it drops if a hook refuses.
  await withAdded('add', '--intent-to-add');
  try {
    await runGit(root, ['commit', '--quiet', '--all', '--file=-'], { input: message });
  } catch (cause) {
    await withAdded('rm', '--cached', '--quiet', '--ignore-unmatch');
    throw new Error(l10n.t('Nothing was committed in {0}. {1}', root, messageOf(cause)), { cause });
  }
  return gitLine(root, 'rev-parse', 'HEAD');
}

/** Our filter strips the block, unless its end marker or the filter itself has gone. */
async function refuseRoleBlock(root: string): Promise<void> {
  const file = await readAgentsFile(root);
  if (!file || file.block === 'absent') return;
  const hasBlock = async (blob: string): Promise<boolean> =>
    (await revisionExists(root, blob)) && (await git(root, 'cat-file', 'blob', blob)).includes(BEGIN);
  const filtered = await gitLine(root, 'hash-object', '-w', '--', AGENTS_FILE);
  if ((await hasBlock(filtered)) && !(await hasBlock(`HEAD:${AGENTS_FILE}`)))
    throw new Error(l10n.t('The role block in {0} would be committed. Delete it first.', file.path));
}
