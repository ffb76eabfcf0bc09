import { defineConfig } from 'vitest/config';
import { PROJECT_ROOT } from './support/project';

// The tests that apply off Linux. The other integration tests rest on /proc, flock, tmux or the real agents.

const ON_EVERY_SYSTEM = [
  'agents/{claudeRetention,codexAnswers,codexOnWindows,storedConversation}',
  'attention/stoppedTurns',
  'faults/scanner',
  'history/{claude,facts,rewinds,speech,worker}',
  'recovery/cleanUp',
  'storedFormats',
  'system/{jsonl,lines}',
  'threads/server',
  'transcripts/*',
  'workspaces/{format,privateValues,twoWindows}',
];

/** These need links, modes, signals or `sh`. */
const ON_UNIX = [
  'history/{codex,homes,index,listing,search}',
  'mcp/{historyTools,server}',
  'recovery/offer',
  'system/{files,git,lock,watch}',
  'threads/{operations,renaming,sourceFolders}',
  'windows/requests',
  'workspaces/*',
  'worktrees/*',
];

const integration = [...ON_EVERY_SYSTEM, ...(process.platform === 'win32' ? [] : ON_UNIX)];

export default defineConfig({
  test: {
    root: PROJECT_ROOT,
    include: ['test/unit/**/*.test.ts', ...integration.map((name) => `test/integration/${name}.test.ts`)],
    testTimeout: 60_000,
  },
});
