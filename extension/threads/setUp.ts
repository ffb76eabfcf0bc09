import { lstat, mkdir } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import * as l10n from '@vscode/l10n';
import { projectFilesFor } from '../agents/projectFiles';
import { unlessMissing } from '../system/errors';
import { isFolder, replaceFile } from '../system/files';
import { expandHome, unquote } from '../system/paths';
import { THREADS } from './names';
import { hasThreads, refuseSourceFolder } from './locate';
import { WORKSPACE_GUIDE } from './templates';

export interface Initialised {
  readonly workspace: string;
  readonly created: readonly string[];
  readonly kept: readonly string[];
}

export const WORKSPACE_FILES = projectFilesFor(WORKSPACE_GUIDE);

/** Adds what is missing, and overwrites nothing. */
export async function initWorkspace(workspace: string): Promise<Initialised> {
  await refuseSourceFolder(workspace);
  const created = (await mkdir(join(workspace, THREADS), { recursive: true })) ? [`${THREADS}/`] : [];
  for (const [name, text] of Object.entries(WORKSPACE_FILES)) {
    const file = join(workspace, name);
    if (await unlessMissing(lstat(file))) continue;
    await mkdir(dirname(file), { recursive: true });
    await replaceFile(file, text);
    created.push(name);
  }
  const kept = [`${THREADS}/`, ...Object.keys(WORKSPACE_FILES)].filter((name) => !created.includes(name));
  return { workspace, created, kept };
}

export async function typedFolder(typed: string, cwd: string, userHome: string): Promise<string> {
  const folder = resolve(cwd, expandHome(unquote(typed), userHome));
  if (!(await isFolder(folder))) throw new Error(l10n.t('There is no folder {0}.', folder));
  return folder;
}

/** The workspace that a chosen folder stands for: it, its parent, or the `workspace/` of the older layout. */
export async function adoptWorkspace(chosen: string): Promise<string> {
  for (const workspace of [chosen, join(chosen, 'workspace')])
    if (await hasThreads(workspace)) return workspace;
  const workspace = basename(chosen) === THREADS ? dirname(chosen) : chosen;
  await refuseSourceFolder(workspace);
  await mkdir(join(workspace, THREADS), { recursive: true });
  return workspace;
}
