import { lstat } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import * as z from 'zod';
import { readText } from '../../../system/files';
import { findCheckout, sharedGitFolderOf } from '../../../system/git';
import { tryParseJson } from '../../../system/json';
import { isSameFolder } from '../../../system/paths';

export const SOURCES = ['user', 'project', 'local'];

/** Claude passes over a file whose status line has any other shape. */
const Settings = z.object({
  statusLine: z.object({
    type: z.literal('command'),
    command: z.string(),
    padding: z.number().optional(),
  }),
});

export interface Place {
  readonly userHome: string;
  readonly homeFolder: string;
  /** Where Claude was started, or has moved to. It looks for no shared settings above that. */
  readonly project: string;
  /** As `--setting-sources` names them. */
  readonly sources: readonly string[];
}

/** The files that can define the user's status line, the one that wins first. */
export async function settingsFilesOf(place: Place): Promise<string[]> {
  const { homeFolder, project, sources } = place;
  const locals = [await repositoryOf(place).catch(() => undefined), project].flatMap((folder) =>
    folder === undefined ? [] : join(folder, '.claude', 'settings.local.json'),
  );
  return [
    ...(sources.includes('local') ? new Set(locals) : []),
    ...(sources.includes('project') ? [join(project, '.claude', 'settings.json')] : []),
    ...(sources.includes('user') ? [join(homeFolder, 'settings.json')] : []),
  ];
}

/** Subfolders and worktrees share the main checkout's local settings, unless that is the home or someone else's. */
async function repositoryOf({ project, userHome }: Place): Promise<string | undefined> {
  const checkout = await findCheckout(project);
  if (!checkout) return undefined;
  const shared = await sharedGitFolderOf(checkout);
  const root = shared === undefined ? checkout.root : basename(shared) === '.git' ? dirname(shared) : shared;
  if (await isSameFolder(root, userHome)) return undefined;
  for (const name of ['.', '.git', '.claude']) {
    const stats = await lstat(join(root, name)).catch(() => undefined);
    if (stats && stats.uid !== process.getuid?.()) return undefined;
  }
  return root;
}

/** Of the first file that has a status line. An empty command counts, and shows nothing. */
export async function commandIn(files: readonly string[]): Promise<string | undefined> {
  for (const file of files) {
    const text = (await readText(file).catch(() => undefined)) ?? '';
    const command = tryParseJson(Settings, text.replace(/^\uFEFF/, ''))?.statusLine.command;
    if (command !== undefined) return command;
  }
  return undefined;
}
