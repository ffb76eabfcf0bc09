import * as l10n from '@vscode/l10n';
import type { TerminalAgent } from '../descriptor';
import { ClaudeArchive } from './archive';
import { launchArguments, parseArguments, plainArguments } from './arguments';
import { askOf, readRequest } from './asks';
import { modes, modeShownIn, withChoices } from './choices';
import { addExtras, needs } from './extras';
import { grammar } from './grammar';
import { ClaudeHome, isClaudeHome } from './home';
import { readTurnEnd } from './hooks';
import { openInbox } from './inbox';
import { leeway } from './leeway';
import { install, namesakes } from './plugins';
import { records } from './recordTypes';
import { daysKept } from './retention';
import { findSubagent, sideFolderOf } from './sideFolder';
import { noticeShownIn } from './screen';
import { forbidsAlways } from './suggestions';
import { trial } from './trial';
import { isVital, variables } from './variables';

/** Flags and file formats are those of Claude Code 2.1.358. */
export const claude: TerminalAgent = {
  id: 'claude',
  label: 'Claude',
  icon: 'claude',
  executable: 'claude',
  installCommand: 'npm install -g @anthropic-ai/claude-code',
  npmPackage: '@anthropic-ai/claude-code',
  homeVariable: 'CLAUDE_CONFIG_DIR',
  defaultHomeName: '.claude',
  // The first turns transcripts off, which would leave nothing to resume.
  inheritedVariables: [
    'CLAUDE_CODE_CHILD_SESSION',
    'CLAUDE_CODE_ENTRYPOINT',
    'CLAUDE_CODE_SESSION_ID',
    'CLAUDECODE',
  ],
  sessionVariable: 'CLAUDE_CODE_SESSION_ID',
  app: {
    extensionId: 'anthropic.claude-code',
    viewCommand: 'claude-vscode.sidebar.open',
    tabs: { viewType: 'claudeVSCodePanel', openCommand: 'claude-vscode.primaryEditor.open' },
  },
  variables,
  grammar,
  acceptsSessionId: true,
  modelAliases: ['opus', 'sonnet', 'haiku'],
  modes,
  leeway,
  parseArguments,
  isVital,
  withChoices,
  plainArguments,
  launchArguments,
  trial,
  isHome: isClaudeHome,
  openArchive: (folder) => new ClaudeArchive(folder),
  records,
  openHome: (folder, { processes, platform }) => new ClaudeHome(folder, processes, platform),
  screen: { modeShownIn, noticeShownIn },
  extras: { add: addExtras, needs, keepsFirstBriefing: false, readTurnEnd },
  inbox: {
    needs: 'extras',
    open: openInbox,
    whyNotTaken: () => l10n.t('Claude did not take it. Messages arrive through a hook, so hooks must be on.'),
  },
  prompts: { askOf, tellsStartedCalls: true, readRequest, forbidsAlways },
  accounts: {
    filesToCarry: async (...given) => (await import('./carrying')).filesToCarry(...given),
    mayReplace: true,
    tyingVariables: ['ANTHROPIC_AUTH_TOKEN', 'CLAUDE_CODE_OAUTH_TOKEN', 'CLAUDE_SECURESTORAGE_CONFIG_DIR'],
  },
  expiry: { daysKept, sideFolderOf, findSubagent },
  plugins: { hostName: 'Claude Code', namesakes, install },
  quota: { open: async (_, meterFolder) => new (await import('./meter/reader')).ClaudeMeter(meterFolder) },
};
