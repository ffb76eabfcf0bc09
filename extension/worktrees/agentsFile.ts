import { lstat, readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import * as l10n from '@vscode/l10n';
import { unlessMissing } from '../system/errors';
import { replaceFile } from '../system/files';
import { findCheckout } from '../system/git';
import { git, gitLine } from './git';
import { type BlockState, stateOfBlock, withBlock } from './roleBlock';
import {
  AGENTS_FILE,
  installRoleFilter,
  removeRoleFilter,
  roleFilterOf,
  stampOfRoleFilter,
} from './roleFilter';

const MAX_BYTES = 1024 * 1024;

export interface AgentsFile {
  readonly path: string;
  /** The content, read as Latin-1 to keep every byte. Undefined if there is no file. */
  readonly text: string | undefined;
  readonly block: BlockState;
  readonly onlyBlock: boolean;
}

/** Returns undefined if the file cannot take a block: a link (often to another agent's file), UTF-16, or too large. */
export async function readAgentsFile(root: string): Promise<AgentsFile | undefined> {
  const path = join(root, AGENTS_FILE);
  const stats = await unlessMissing(lstat(path));
  if (!stats) return { path, text: undefined, block: 'absent', onlyBlock: false };
  if (!stats.isFile() || stats.size > MAX_BYTES) return undefined;
  const text = await readFile(path, 'latin1');
  if (text.includes('\0')) return undefined;
  const block = stateOfBlock(text);
  return { path, text, block, onlyBlock: block !== 'absent' && withBlock(text, undefined) === '' };
}

/**
 * Writes the role block into the folder's AGENTS.md, or removes it if `role` is undefined.
 * Returns false and changes nothing if the block was edited by hand, unless `overwrite` is set.
 */
export async function writeRoleBlock(
  root: string,
  role: string | undefined,
  overwrite = false,
): Promise<boolean> {
  const before = await readAgentsFile(root);
  const isCheckout = (await findCheckout(root))?.root === root;
  if (!before || (role === undefined && before.block === 'absent')) {
    // The user has replaced the file. Remove our Git settings, so that Git sees the new one.
    if (isCheckout && (await stampOfRoleFilter(root)) !== undefined)
      await removeRoleFilter(root, await roleFilterOf(root));
    return true;
  }
  // If our filter is not installed, a block in a tracked file came from a commit, so leave it.
  if (
    role === undefined &&
    isCheckout &&
    (await stampOfRoleFilter(root)) === undefined &&
    (await isTracked(root))
  )
    return true;
  if (before.block === 'edited' && !overwrite) return false;
  const text = withBlock(before.text ?? '', role);
  if (stateOfBlock(text) === 'edited') {
    throw new Error(
      l10n.t('The role block in {0} has lost its end marker. Delete what is left of it.', before.path),
    );
  }
  if (isCheckout) await writeUnseenByGit(root, before, text);
  else await save(before, text === '' ? undefined : text);
  return true;
}

/** Whether Git tracks the folder's AGENTS.md. */
export async function isTracked(root: string): Promise<boolean> {
  return (await findCheckout(root))?.root === root && (await stagedHash(root)) !== undefined;
}

/**
 * Whether AGENTS.md is untracked and holds nothing of the user's, so that Git can ignore the whole file.
 * Otherwise we rely on a filter, and a Git client that runs no filters would commit the block.
 */
export async function isOnlyOurs(root: string): Promise<boolean> {
  const file = await readAgentsFile(root);
  return file !== undefined && (file.text === undefined || file.onlyBlock) && !(await isTracked(root));
}

async function writeUnseenByGit(root: string, before: AgentsFile, text: string): Promise<void> {
  const isOurs = (await stagedHash(root)) === undefined && withBlock(text, undefined) === '';
  const removeFilter = async (): Promise<void> => removeRoleFilter(root, await roleFilterOf(root));

  const expected = isOurs || before.text === undefined ? undefined : await hashForCommit(root);
  if (stateOfBlock(text) === 'absent') {
    await save(before, isOurs ? undefined : text);
    await removeFilter();
  } else {
    await installRoleFilter(root, isOurs);
    await save(before, text);
    // Check that our filter works: another may override it, or this system's `sed` may alter the file.
    if (expected !== undefined && expected !== (await hashForCommit(root))) {
      await save({ ...before, text }, before.text);
      if (before.block === 'absent') await removeFilter();
      throw new Error(l10n.t('The role was not written into {0}, since Git would commit it.', before.path));
    }
  }
  // This fails if the agent has locked the index. `readUncommitted` refreshes the entry again.
  await refreshIndexEntry(root).catch(() => undefined);
}

/** Refreshes the index, so that Git does not report the role block as an uncommitted change. */
export async function refreshRoleBlock(root: string): Promise<void> {
  const agentsFile = await readAgentsFile(root);
  if (agentsFile && agentsFile.block !== 'absent') await refreshIndexEntry(root);
}

/** Git calls a file modified if its size differs, without running the filter. This stages no change. */
async function refreshIndexEntry(root: string): Promise<void> {
  const staged = await stagedHash(root);
  if (staged !== undefined && staged === (await hashForCommit(root)))
    await git(root, 'update-index', '--', AGENTS_FILE);
}

async function stagedHash(root: string): Promise<string | undefined> {
  return (await gitLine(root, 'ls-files', '--stage', '--', AGENTS_FILE)).split(' ')[1];
}

function hashForCommit(root: string): Promise<string> {
  return gitLine(root, 'hash-object', '--', AGENTS_FILE);
}

async function save(before: AgentsFile, text: string | undefined): Promise<void> {
  if (text === before.text) return;
  if (text === undefined) await rm(before.path);
  else await replaceFile(before.path, Buffer.from(text, 'latin1'));
}
