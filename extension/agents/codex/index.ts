import * as l10n from '@vscode/l10n';
import type { Agent } from '../agent';
import { CodexArchive } from './archive';
import { launchArguments, mayBeClient, parseArguments, plainArguments } from './arguments';
import { askOf } from './asks';
import { modeShownIn, withChoices } from './choices';
import { equip } from './equip';
import { grammar } from './grammar';
import { CodexHome, isCodexHome } from './home';
import { createThread, openInbox } from './inbox';
import { createSignalReader, noticeShownIn } from './signals';
import { isVital, variables } from './variables';

/** Flags, escape sequences and file formats are those of Codex CLI 0.177.3. */
export const codex: Agent = {
  id: 'codex',
  label: 'Codex',
  executable: 'codex',
  installCommand: 'npm install -g @openai/codex',
  homeVariable: 'CODEX_HOME',
  defaultHomeName: '.codex',
  inheritedVariables: [],
  variables,
  grammar,
  acceptsSessionId: false,
  keepsFirstBriefing: true,
  modelAliases: [],
  inboxNeeds: 'transcript',
  whyNotTaken: () =>
    l10n.t('Codex did not take it. After an interrupted turn it waits for a prompt from you.'),
  equip,
  askOf,
  openInbox,
  createSession: createThread,
  parseArguments,
  isVital,
  withChoices,
  modeShownIn,
  noticeShownIn,
  plainArguments,
  launchArguments,
  mayBeClient,
  isHome: isCodexHome,
  openArchive: (folder) => new CodexArchive(folder),
  openHome: (folder, processes) => new CodexHome(folder, processes),
  createSignalReader,
};
