import { join, relative } from 'node:path';
import * as l10n from '@vscode/l10n';
import { filesIn } from '../../system/files';
import type { CarriedFile } from '../carrying';
import { sideFolderOf } from './sideFolder';
import { findTranscript } from './transcript';

/** Each has a folder for a session: the backups that a rewind restores, and its list of tasks. */
const BY_SESSION = ['file-history', 'tasks'];

export async function filesToCarry(id: string, fromHome: string, toHome: string): Promise<CarriedFile[]> {
  const from = await findTranscript(fromHome, id);
  if (from === undefined) throw new Error(l10n.t('Its transcript is gone.'));
  // It may have moved to another project since it was last there, and a second file would leave Claude to choose.
  const to = (await findTranscript(toHome, id)) ?? join(toHome, relative(fromHome, from));
  const folders = [
    { from: sideFolderOf(from), to: sideFolderOf(to) },
    ...BY_SESSION.map((name) => ({ from: join(fromHome, name, id), to: join(toHome, name, id) })),
  ];
  const files: CarriedFile[] = [];
  for (const folder of folders)
    for (const name of await filesIn(folder.from))
      files.push({ from: join(folder.from, name), to: join(folder.to, name) });
  return [...files, { from, to }];
}
