import { noticeShownIn } from './screen';
import * as l10n from '@vscode/l10n';
import type { Agent } from '../agent';
import { ClaudeArchive } from './archive';
import { launchArguments, parseArguments, plainArguments } from './arguments';
import { askOf, readRequest } from './asks';
import { modeShownIn, withChoices } from './choices';
import { equip } from './equip';
import { grammar } from './grammar';
import { ClaudeHome, isClaudeHome } from './home';
import { readTurnEnd } from './hooks';
import { openInbox } from './inbox';
import { daysKept } from './retention';
import { isVital, variables } from './variables';

/** Flags and file formats are those of Claude Code 2.1.358. */
export const claude: Agent = {
  id: 'claude',
  label: 'Claude',
  executable: 'claude',
  installCommand: 'npm install -g @anthropic-ai/claude-code',
  homeVariable: 'CLAUDE_CONFIG_DIR',
  defaultHomeName: '.claude',
  // The first turns transcripts off, which would leave nothing to resume.
  inheritedVariables: [
    'CLAUDE_CODE_CHILD_SESSION',
    'CLAUDE_CODE_ENTRYPOINT',
    'CLAUDE_CODE_SESSION_ID',
    'CLAUDECODE',
  ],
  app: {
    extensionId: 'anthropic.claude-code',
    viewCommand: 'claude-vscode.sidebar.open',
    tabs: { viewType: 'claudeVSCodePanel', openCommand: 'claude-vscode.primaryEditor.open' },
  },
  variables,
  grammar,
  acceptsSessionId: true,
  keepsFirstBriefing: false,
  modelAliases: ['opus', 'sonnet', 'haiku'],
  inboxNeeds: 'kit',
  whyNotTaken: () => l10n.t('Claude did not take it. Messages arrive through a hook, so hooks must be on.'),
  equip,
  askOf,
  readRequest,
  readTurnEnd,
  daysKept,
  openInbox,
  parseArguments,
  isVital,
  withChoices,
  modeShownIn,
  noticeShownIn,
  plainArguments,
  launchArguments,
  isHome: isClaudeHome,
  openArchive: (folder) => new ClaudeArchive(folder),
  openHome: (folder, processes, platform) => new ClaudeHome(folder, processes, platform),
};
