// What Claude Code 2.1.358 needs in order to open at its prompt, with no dialog in the way.
import path from 'node:path';
import { readJson, writeJson } from './jsonFile';

const API_KEY = 'sk-ant-stand-in-key-for-tests-only';

export interface ClaudeConfig {
  readonly folder: string;
  /** `.claude.json`, which lies beside the default folder but inside any other. */
  readonly stateFile: string;
}

export function claudeEnvironment(modelUrl: string): Record<string, string> {
  return {
    ANTHROPIC_BASE_URL: modelUrl,
    ANTHROPIC_API_KEY: API_KEY,
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    DISABLE_AUTOUPDATER: '1',
    IS_SANDBOX: '1', // or bypass mode refuses to run as root, as CI does
  };
}

export async function prepareClaude({ folder, stateFile }: ClaudeConfig): Promise<void> {
  await writeJson(stateFile, {
    hasCompletedOnboarding: true,
    customApiKeyResponses: { approved: [API_KEY.slice(-20)] },
  });
  await writeJson(path.join(folder, 'settings.json'), {
    skipDangerousModePermissionPrompt: true,
    // Auto mode, the default, has the vendor's server judge each tool call. Without it the user is asked.
    permissions: { disableAutoMode: 'disable' },
  });
}

export async function trustInClaude({ stateFile }: ClaudeConfig, project: string): Promise<void> {
  const state = await readJson<{ projects?: object }>(stateFile);
  await writeJson(stateFile, {
    ...state,
    projects: { ...state.projects, [project]: { hasTrustDialogAccepted: true } },
  });
}
