import { join } from 'node:path';
import { isFolder } from '../../system/files';
import { anyOf } from '../arguments';
import type { TerminalAgent } from '../descriptor';
import { lazyArchive } from '../lazyArchive';
import { lazyHome } from '../lazyHome';
import { providerVariablesIn } from '../providerVariables';
import { mailbox } from '../reporting/inbox';
import { isInteractive, launchArguments, parseArguments, plainArguments } from './arguments';
import { withChoices } from './choices';
import { grammar } from './grammar';
import { records } from './recordTypes';
import { screen } from './screen';

const OWN_VARIABLES = anyOf('PI_CODING_AGENT_(SESSION_)?DIR');
const PLUGIN = ['--extension'];

/** Flags and file formats are those of Pi 1.11.0. */
export const pi: TerminalAgent = {
  id: 'pi',
  label: 'Pi',
  icon: 'symbol-constant',
  executable: 'pi',
  installCommand: 'npm install -g @earendil-works/pi-coding-agent',
  npmPackage: '@earendil-works/pi-coding-agent',
  homeVariable: 'PI_CODING_AGENT_DIR',
  defaultHomeName: join('.pi', 'agent'),
  inheritedVariables: [],
  sessionVariable: 'PI_SESSION_ID',
  variables: {
    switches: [
      'ANTHROPIC_AUTH_TOKEN',
      'ANTHROPIC_OAUTH_TOKEN',
      'AZURE_OPENAI_BASE_URL',
      'PI_CODING_AGENT_SESSION_DIR',
    ],
    among: (environment) => Promise.resolve(providerVariablesIn(environment, OWN_VARIABLES)),
  },
  grammar,
  acceptsSessionId: true,
  modelAliases: [],
  modes: () => [],
  // It runs every tool unasked.
  leeway: { of: () => 'full', ofModes: {} },
  parseArguments,
  isVital: ({ flag }) => flag === '--api-key',
  withChoices,
  plainArguments,
  launchArguments,
  trial: { flags: [...PLUGIN, '--session-id', '--name'], command: ['--help'], listsFlags: true },
  isInteractive,
  isHome: async (folder) => (await isFolder(folder)) && (await import('./sessionFiles')).isPiHome(folder),
  openArchive: (folder) =>
    lazyArchive(
      () => isFolder(folder),
      async () => new (await import('./archive')).PiArchive(folder),
    ),
  records,
  openHome: (folder, parts) =>
    lazyHome(
      () => isFolder(parts.reportsFolder),
      async () => new (await import('./home')).PiHome(folder, parts),
    ),
  screen,
  keyboard: { editsDraft: (words) => words.some((word) => word.includes('/pi-editor-')) },
  extras: {
    async add(request) {
      const file = await (
        await import('../reporting/install')
      ).installPlugin(request, 'reporter', 'ai-workspace.mjs');
      return file === undefined
        ? undefined
        : { flags: [...request.flags, `--extension=${file}`], env: {}, outsideFiles: [] };
    },
    needs: { hooks: PLUGIN, role: PLUGIN, threads: PLUGIN, history: PLUGIN },
    reports: true,
    keepsFirstBriefing: false,
  },
  inbox: mailbox,
};
