import { dirname, join, resolve } from 'node:path';
import * as z from 'zod';
import { isFile, makePrivateFolder, writePrivate } from '../../../system/files';
import { isSameFolder } from '../../../system/paths';
import { runProgram } from '../../../system/runProgram';
import { meterFolderOf } from '../../quota';
import { readingsFolderIn } from './files';
import { commandIn, settingsFilesOf } from './usersLine';

export const CHAIN_FILE = 'status-line.chain';

/** What is known of a launch before it runs. */
export const Launch = z.object({
  folder: z.string(),
  userHome: z.string(),
  homeFolder: z.string(),
  meterFolder: z.string(),
  sources: z.array(z.string()),
});
export type Launch = z.infer<typeof Launch>;

export function quoted(text: string): string {
  return `'${text.replaceAll("'", "'\\''")}'`;
}

/**
 * Writes what our status line needs, as shell variables: the user's command, where readings go, and how to tell that
 * either may have changed. `config` is Claude's config folder, which an rc file may have made another than we meant.
 */
export async function writeChain(launch: Launch, project: string, config: string): Promise<void> {
  const homeFolder = resolve(project, config);
  const meterFolder = (await isSameFolder(homeFolder, launch.homeFolder))
    ? launch.meterFolder
    : meterFolderOf(dirname(dirname(launch.meterFolder)), { agent: 'claude', folder: homeFolder });
  await makePrivateFolder(readingsFolderIn(meterFolder));

  const files = await settingsFilesOf({ ...launch, homeFolder, project });
  const present: string[] = [];
  for (const file of files) if (await isFile(file).catch(() => false)) present.push(file);
  // The sums come first, so that an edit in between is noticed by the next run.
  const sums = await sumsOf(present);
  const lines = [
    `aiw_sums() { ${files.length > 0 ? `cksum ${files.map(quoted).join(' ')}` : ':'}; }`,
    `aiw_seen=${quoted(`${JSON.stringify(project)} ${config} ${sums}`)}`,
    `aiw_readings=${quoted(readingsFolderIn(meterFolder))}`,
    `aiw_command=${quoted((await commandIn(present)) ?? '')}`,
  ];
  await writePrivate(join(launch.folder, CHAIN_FILE), `${lines.join('\n')}\n`);
}

/** Times would miss a file that is put back from a backup, or saved twice in a second. */
async function sumsOf(files: readonly string[]): Promise<string> {
  if (files.length === 0) return '';
  const options = { cwd: '/', env: { PATH: process.env.PATH }, timeoutMs: 2000 };
  const ended = await runProgram('cksum', files, options).catch(() => undefined);
  return ended?.stdout.trimEnd() ?? '';
}
