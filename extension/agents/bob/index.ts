import { isFile } from '../../system/files';
import type { Agent } from '../descriptor';
import { BobArchive, databaseIn } from './archive';

/** IBM does not document the database. Its shapes are those that others report of Bob 2.1. */
export const bob: Agent = {
  id: 'bob',
  label: 'Bob',
  icon: 'robot',
  defaultHomeName: '.bob',
  app: {
    extensionId: 'IBM.bob-code',
    viewCommand: 'bobChatView.focus',
    newCommand: 'bob-code.task.pickWorkspace',
  },
  isHome: (folder) => isFile(databaseIn(folder)),
  openArchive: (folder) => new BobArchive(folder),
};
