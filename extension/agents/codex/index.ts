import * as l10n from '@vscode/l10n';
import type { TerminalAgent } from '../descriptor';
import { gatherAnswers } from './answers';
import { CodexArchive } from './archive';
import { launchArguments, mayBeClient, parseArguments, plainArguments } from './arguments';
import { askOf } from './asks';
import { modes, modeShownIn, withChoices } from './choices';
import { addExtras, usersProfileFileIn } from './extras';
import { grammar } from './grammar';
import { CodexHome, isCodexHome } from './home';
import { createThread, openInbox } from './inbox';
import { JoinedThread } from './joinedThread';
import { leeway } from './leeway';
import { records } from './recordTypes';
import { createSignalReader, noticeShownIn } from './signals';
import { isVital, variables } from './variables';

/** Flags, escape sequences and file formats are those of Codex CLI 0.177.3. */
export const codex: TerminalAgent = {
  id: 'codex',
  label: 'Codex',
  icon: 'openai',
  executable: 'codex',
  installCommand: 'npm install -g @openai/codex',
  npmPackage: '@openai/codex',
  homeVariable: 'CODEX_HOME',
  defaultHomeName: '.codex',
  inheritedVariables: [],
  sessionVariable: 'CODEX_THREAD_ID',
  variables,
  grammar,
  acceptsSessionId: false,
  modelAliases: [],
  modes,
  leeway,
  parseArguments,
  isVital,
  withChoices,
  plainArguments,
  launchArguments,
  trial: { flags: ['--no-daemon', '--profile=trial'], command: ['--help'] },
  mayBeClient,
  interrupt: async (homeFolder, sessionId) => (await import('./interrupt')).interrupt(homeFolder, sessionId),
  isHome: isCodexHome,
  openArchive: (folder) => new CodexArchive(folder),
  records,
  openHome: (folder, { processes }) => new CodexHome(folder, processes),
  screen: { modeShownIn, noticeShownIn, createSignalReader },
  keyboard: { editsDraft: (words) => words.some((word) => /\/\.tmp[a-z\d]{6}\.md$/i.test(word)) },
  extras: {
    add: addExtras,
    needs: { role: ['--profile'], threads: ['--profile'], history: ['--profile'], hooks: [] },
    keepsFirstBriefing: true,
    keepAnswers: gatherAnswers,
  },
  accounts: {
    filesToCarry: async (...given) => (await import('./carrying')).filesToCarry(...given),
    mayReplace: false,
    // Its database names the rollout that a thread goes on in.
    tyingVariables: ['CODEX_ACCESS_TOKEN', 'CODEX_SQLITE_HOME'],
    profileIn: usersProfileFileIn,
  },
  inbox: {
    needs: 'transcript',
    open: openInbox,
    whyNotTaken: () =>
      l10n.t('Codex did not take it. After an interrupted turn it waits for a prompt from you.'),
    createSession: createThread,
  },
  prompts: { askOf, join: (homeFolder, sessionId) => new JoinedThread(homeFolder, sessionId) },
  quota: { open: async (homeFolder) => new (await import('./meter')).CodexMeter(homeFolder) },
};
