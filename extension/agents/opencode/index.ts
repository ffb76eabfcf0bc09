import { isFile } from '../../system/files';
import type { Agent } from '../descriptor';
import { lazyArchive } from '../lazyArchive';
import { databaseIn } from './paths';

const isHome = (folder: string): Promise<boolean> => isFile(databaseIn(folder));

/** As of opencode 1.19.5. Its database holds credentials too, so only `session`, `message` and `part` are read. */
export const opencode: Agent = {
  id: 'opencode',
  label: 'opencode',
  icon: 'code',
  defaultHomeName: '.local/share',
  homeVariable: 'XDG_DATA_HOME',
  isHome,
  openArchive: (folder) =>
    lazyArchive(
      () => isHome(folder),
      async () => new (await import('./archive')).OpencodeArchive(databaseIn(folder)),
    ),
};
