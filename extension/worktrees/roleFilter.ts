import { readFile, rm, stat } from 'node:fs/promises';
import { homedir } from 'node:os';
import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import { unlessMissing } from '../system/errors';
import { readText, writePrivate } from '../system/files';
import { findHeadFile } from '../system/git';
import { fieldsOf, git, gitLine, runGit } from './git';
import { BEGIN, END } from './roleBlock';

// Git settings, for one checkout alone, that keep the role block out of its commits.
// A filter strips the block, so real edits to the file are still committed, which `skip-worktree` would prevent.

export const AGENTS_FILE = 'AGENTS.md';

const FOLDER = 'ai-workspace';
const FILTER = 'ai-workspace-role';
/** Buffers lines until the end marker before deleting them, so a block with no end marker deletes nothing. */
const STRIP_BLOCK = `LC_ALL=C sed -e '/${BEGIN}/{' -e ':more' -e '/${END}/d' -e '$b' -e 'N' -e 'bmore' -e '}'`;

/** The folder with one checkout's settings, and the repository's `includeIf` entry that loads them. */
export interface RoleFilter {
  readonly folder: string;
  readonly key: string;
  readonly value: string;
}

export async function roleFilterOf(root: string): Promise<RoleFilter> {
  const own = resolve(await gitLine(root, 'rev-parse', '--absolute-git-dir'));
  const isLinked = basename(dirname(own)) === 'worktrees';
  const common = isLinked ? dirname(dirname(own)) : own;
  const folder = join(own, FOLDER);
  return {
    folder,
    // Git matches a relative pattern against the end of the path, so the repository may move.
    key: `includeIf.gitdir:${isLinked ? 'worktrees/' : ''}${basename(own)}.path`,
    value: relative(common, join(folder, 'config')).replaceAll(sep, '/'),
  };
}

/** Installs the settings. Set `ignoreFile` if AGENTS.md holds nothing but the block. */
export async function installRoleFilter(root: string, ignoreFile: boolean): Promise<void> {
  const { folder, key, value } = await roleFilterOf(root);
  const settings = [
    `[filter "${FILTER}"]\nclean = ${JSON.stringify(STRIP_BLOCK)}`,
    await extend(root, folder, ['attributesFile', 'attributes'], `/${AGENTS_FILE} filter=${FILTER}`),
    ...(ignoreFile ? [await extend(root, folder, ['excludesFile', 'ignore'], `/${AGENTS_FILE}`)] : []),
  ];
  await writePrivate(join(folder, 'config'), `${settings.join('\n')}\n`);
  await git(root, 'config', '--local', key, value);
}

/**
 * Returns a stamp that changes when the user's attributes or ignore file does, since the settings
 * hold copies of those. Undefined if the settings are not installed.
 */
export async function stampOfRoleFilter(root: string): Promise<string | undefined> {
  const headFile = await findHeadFile(root);
  const sourceOf = (name: string): Promise<string | undefined> =>
    readText(join(dirname(headFile ?? ''), FOLDER, `${name}.source`));
  const sources = headFile === undefined ? [] : await Promise.all(['attributes', 'ignore'].map(sourceOf));
  if (sources[0] === undefined) return undefined;
  return (
    await Promise.all(sources.map(async (file = '') => (await unlessMissing(stat(file)))?.mtimeMs))
  ).join();
}

/** Removes the settings. `repository` is any checkout that still exists. */
export async function removeRoleFilter(repository: string, { folder, key }: RoleFilter): Promise<void> {
  const { yes: isSet } = await runGit(repository, ['config', '--local', '--get', key], { maySayNo: true });
  if (isSet) await git(repository, 'config', '--local', '--unset', key);
  await rm(folder, { recursive: true, force: true });
}

/** Git reads only one personal attributes or ignore file, so ours is a copy of the user's plus `line`. */
async function extend(
  root: string,
  folder: string,
  [setting, name]: [string, string],
  line: string,
): Promise<string> {
  const ours = join(folder, name);
  const { output } = await runGit(root, ['config', '-z', '--path', '--get-all', `core.${setting}`], {
    maySayNo: true,
  });
  const configured = fieldsOf(output).findLast((file) => resolve(root, file) !== ours);
  const { XDG_CONFIG_HOME: configHome = '' } = process.env;
  const users = configured ?? join(configHome || join(homedir(), '.config'), 'git', name);
  await writePrivate(
    ours,
    `${(await unlessMissing(readFile(resolve(root, users), 'utf8'))) ?? ''}\n${line}\n`,
  );
  await writePrivate(`${ours}.source`, resolve(root, users));
  return `[core]\n${setting} = ${JSON.stringify(ours)}`;
}
