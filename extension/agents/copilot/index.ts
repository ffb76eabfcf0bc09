import { join } from 'node:path';
import * as l10n from '@vscode/l10n';
import { isFolder } from '../../system/files';
import type { TerminalAgent } from '../descriptor';
import { lazyArchive } from '../lazyArchive';
import { lazyHome } from '../lazyHome';
import { mailbox } from '../reporting/inbox';
import { launchArguments, parseArguments, plainArguments, whyNoFork } from './arguments';
import { askOf, offerOf } from './asks';
import { leeway, modes, withChoices } from './choices';
import { grammar } from './grammar';
import { records } from './recordTypes';
import { screen } from './screen';
import { variables } from './variables';

const PLUGIN = ['--plugin-dir', '--extension-sdk-path', '--excluded-tools', '--secret-env-vars'];
const TOOLS = [...PLUGIN, '--additional-mcp-config'];

const stateFolderOf = (home: string): string => join(home, 'session-state');
const isHome = (home: string): Promise<boolean> => isFolder(stateFolderOf(home));

/** Flags and file formats are those of GitHub Copilot CLI 1.0.102. */
export const copilot: TerminalAgent = {
  id: 'copilot',
  label: 'Copilot',
  icon: 'copilot',
  executable: 'copilot',
  installCommand: 'npm install -g @github/copilot',
  npmPackage: '@github/copilot',
  homeVariable: 'COPILOT_HOME',
  defaultHomeName: '.copilot',
  inheritedVariables: [],
  sessionVariable: 'COPILOT_AGENT_SESSION_ID',
  variables,
  grammar,
  acceptsSessionId: true,
  modelAliases: [],
  modes,
  leeway,
  parseArguments,
  isVital: () => false,
  withChoices,
  plainArguments,
  launchArguments,
  whyNoFork,
  trial: { flags: [...TOOLS, '--session-id'], command: ['--help'], listsFlags: true },
  keepsStartCommands: true,
  isHome,
  openArchive: (home) =>
    lazyArchive(
      () => isHome(home),
      async () => new (await import('./archive')).CopilotArchive(stateFolderOf(home)),
    ),
  records,
  openHome: (home, parts) =>
    lazyHome(
      async () => (await isHome(home)) || isFolder(parts.reportsFolder),
      async () => new (await import('./home')).CopilotHome(home, stateFolderOf(home), parts),
    ),
  screen,
  keyboard: { editsDraft: (words) => words.some((word) => /\/copilot-(edit|settings)-/.test(word)) },
  extras: {
    add: async (request) => (await import('./extras')).addExtras(request),
    needs: { hooks: PLUGIN, role: TOOLS, threads: TOOLS, history: TOOLS },
    reports: true,
    keepsFirstBriefing: false,
  },
  inbox: {
    ...mailbox,
    whyNotTaken: () =>
      l10n.t(
        'Copilot did not take it. Restart it. If you or the project have extensions for it, turn on its experimental mode first.',
      ),
  },
  prompts: { askOf, offerOf },
};
