import { basename, dirname, join } from 'node:path';
import * as l10n from '@vscode/l10n';
import { isFolder } from '../system/files';
import { realFolder } from '../system/paths';
import { ThreadFolder } from './folder';
import type { ThreadMemory } from './memory';
import { THREADS } from './names';
import { holdsPlainThread, isPlainlyThread, isSourceFolder } from './recognise';

/** The user has to be asked where their threads are. */
export class NoThreadsFolder extends Error {}

/** The folder named `threads` is someone's code, so ours cannot be set up in its place. */
export class SourceFolder extends NoThreadsFolder {}

export interface Location {
  readonly folder: ThreadFolder;
  readonly isDefault: boolean;
  /** The thread whose own folder this is in. */
  readonly thread?: string;
}

export async function ownLocation(cwd: string): Promise<Location | undefined> {
  if (await hasThreads(cwd)) return { folder: await folderIn(cwd), isDefault: false };
  if (basename(cwd) === THREADS && (await holdsPlainThread(cwd)))
    return { folder: await folderIn(dirname(cwd)), isDefault: false };
  // An agent is started inside a thread to get that thread's own skills.
  for (let inner = cwd; dirname(inner) !== inner; inner = dirname(inner)) {
    if (basename(dirname(inner)) === THREADS && (await isPlainlyThread(inner)))
      return { folder: await folderIn(dirname(dirname(inner))), thread: basename(inner), isDefault: false };
  }
  return undefined;
}

export async function defaultLocation(memory: ThreadMemory): Promise<Location | undefined> {
  const workspace = await memory.defaultWorkspace();
  if (workspace === undefined) return undefined;
  if (!(await isFolder(join(workspace, THREADS))))
    throw new NoThreadsFolder(l10n.t('The default threads folder is gone: {0}', join(workspace, THREADS)));
  await refuseSourceFolder(workspace);
  return { folder: await folderIn(workspace), isDefault: true };
}

/** The current folder's threads if it has any, else the remembered default. */
export async function locate(cwd: string, memory: ThreadMemory): Promise<Location> {
  const location = (await ownLocation(cwd)) ?? (await defaultLocation(memory));
  if (location) return location;
  await refuseSourceFolder(cwd);
  throw new NoThreadsFolder(l10n.t('{0} has no threads folder, and no default is set.', cwd));
}

export async function hasThreads(workspace: string): Promise<boolean> {
  const path = join(workspace, THREADS);
  return (await isFolder(path)) && !(await isSourceFolder(path));
}

export async function refuseSourceFolder(workspace: string): Promise<void> {
  const path = join(workspace, THREADS);
  if ((await isFolder(path)) && (await isSourceFolder(path)))
    throw new SourceFolder(
      l10n.t(
        '{0} holds source code, so it is left alone. If it does hold threads, give the README.md of one the title "# Thread: NAME". Otherwise choose another folder for threads.',
        path,
      ),
    );
}

async function folderIn(workspace: string): Promise<ThreadFolder> {
  return new ThreadFolder(await realFolder(workspace));
}
