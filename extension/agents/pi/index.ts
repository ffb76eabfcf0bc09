import { isFolder } from '../../system/files';
import type { Agent } from '../descriptor';
import { lazyArchive } from '../lazyArchive';
import { records } from './recordTypes';

/** File formats are those of Pi 1.11.0. */
export const pi: Agent = {
  id: 'pi',
  label: 'Pi',
  icon: 'symbol-constant',
  homeVariable: 'PI_CODING_AGENT_DIR',
  defaultHomeName: '.pi/agent',
  isHome: async (folder) => (await import('./sessionFiles')).isPiHome(folder),
  openArchive: (folder) =>
    lazyArchive(
      () => isFolder(folder),
      async () => new (await import('./archive')).PiArchive(folder),
    ),
  records,
};
