import { join } from 'node:path';
import { isFile, isFolder } from '../../system/files';
import type { TerminalAgent } from '../descriptor';
import { lazyArchive } from '../lazyArchive';
import { lazyHome } from '../lazyHome';
import { mailbox } from '../reporting/inbox';
import {
  isInteractive,
  launchArguments,
  parseArguments,
  plainArguments,
  WITH_PLUGINS,
  WITH_ROLES,
} from './arguments';
import { askOf, offerOf } from './asks';
import { leeway, modes, withChoices } from './choices';
import { grammar } from './grammar';
import { databaseIn } from './paths';
import { variables } from './variables';

const PLUGIN = [WITH_PLUGINS];

const isHome = (folder: string): Promise<boolean> => isFile(databaseIn(folder));

/** As of opencode 1.19.5. Its database holds credentials too, so only `session`, `message` and `part` are read. */
export const opencode: TerminalAgent = {
  id: 'opencode',
  label: 'opencode',
  icon: 'code',
  executable: 'opencode',
  installCommand: 'npm install -g opencode-ai',
  npmPackage: 'opencode-ai',
  homeVariable: 'XDG_DATA_HOME',
  defaultHomeName: join('.local', 'share'),
  inheritedVariables: [],
  variables,
  grammar,
  acceptsSessionId: false,
  modelAliases: [],
  modes,
  leeway,
  parseArguments,
  isVital: () => false,
  withChoices,
  plainArguments,
  launchArguments,
  trial: { flags: [WITH_PLUGINS, WITH_ROLES, '--auto'], command: ['--help'], listsFlags: true },
  isInteractive,
  isHome,
  openArchive: (folder) =>
    lazyArchive(
      () => isHome(folder),
      async () => new (await import('./archive')).OpencodeArchive(databaseIn(folder)),
    ),
  openHome: (folder, parts) =>
    lazyHome(
      () => isFolder(parts.reportsFolder),
      async () => new (await import('./home')).OpencodeHome(folder, parts),
    ),
  keyboard: { editsDraft: (words) => words.some((word) => /\/\d{13}\.md$/.test(word)) },
  extras: {
    add: async (request) => (await import('./extras')).addExtras(request),
    needs: { hooks: PLUGIN, role: [...PLUGIN, WITH_ROLES], threads: PLUGIN, history: PLUGIN },
    reports: true,
    keepsFirstBriefing: false,
  },
  inbox: {
    ...mailbox,
    createSession: async (...given) => (await import('./createSession')).createSession(...given),
  },
  prompts: { askOf, offerOf },
};
