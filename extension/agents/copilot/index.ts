import { join } from 'node:path';
import { isFolder } from '../../system/files';
import type { Agent } from '../descriptor';
import { lazyArchive } from '../lazyArchive';
import { records } from './recordTypes';

const stateFolderOf = (home: string): string => join(home, 'session-state');
const isHome = (home: string): Promise<boolean> => isFolder(stateFolderOf(home));

/** Flags and file formats are those of GitHub Copilot CLI 1.0.102. */
export const copilot: Agent = {
  id: 'copilot',
  label: 'Copilot',
  icon: 'copilot',
  homeVariable: 'COPILOT_HOME',
  defaultHomeName: '.copilot',
  isHome,
  openArchive: (home) =>
    lazyArchive(
      () => isHome(home),
      async () => new (await import('./archive')).CopilotArchive(stateFolderOf(home)),
    ),
  records,
};
