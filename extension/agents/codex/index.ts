import type { Agent } from '../agent';
import { CodexArchive } from './archive';
import { launchArguments, mayBeClient, parseArguments, plainArguments } from './arguments';
import { CodexHome, isCodexHome } from './home';
import { createSignalReader } from './signals';

/** Flags, escape sequences and file formats are those of Codex CLI 0.177.3. */
export const codex: Agent = {
  id: 'codex',
  label: 'Codex',
  executable: 'codex',
  installCommand: 'npm install -g @openai/codex',
  homeVariable: 'CODEX_HOME',
  defaultHomeName: '.codex',
  inheritedVariables: [],
  acceptsSessionId: false,
  // It refuses a repeated flag, and `--yolo` beside `--ask-for-approval`.
  acceptsRedundantFullAccess: false,
  parseArguments,
  plainArguments,
  launchArguments,
  mayBeClient,
  isHome: isCodexHome,
  openArchive: (folder) => new CodexArchive(folder),
  openHome: (folder, processes) => new CodexHome(folder, processes),
  createSignalReader,
};
