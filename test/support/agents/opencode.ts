import { mkdir, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { QUESTION } from '../models/directives';
import type { RiggedAgent } from './rigged';

export const opencode: RiggedAgent = {
  id: 'opencode',
  label: 'opencode',
  npm: { name: 'opencode-ai', version: '1.19.5' },
  modelPrefix: 'local/',
  client: {
    typed: (content) => content.replace(/<system-reminder>.*<\/system-reminder>/s, ''),
    run: (command) => ['bash', { command }],
    teamTool: (tool) => `workspace_team_${tool}`,
    ask: ['question', { questions: [QUESTION] }],
    delegate: ['task', { description: 'Help', prompt: 'hold', subagent_type: 'general' }],
  },
  edit: (filePath, oldString, newString) => [['edit', { filePath, oldString, newString }]],
  async prepare(home, modelUrl) {
    const folder = path.join(home, '.config', 'opencode');
    const limit = { context: 200_000, output: 8000 };
    const local = {
      npm: '@ai-sdk/openai-compatible',
      options: { baseURL: `${modelUrl}/v1`, apiKey: 'none' },
      models: { 'stand-in': { limit }, other: { limit } },
    };
    const settings = {
      model: 'local/stand-in',
      autoupdate: false,
      enabled_providers: ['local'],
      permission: { bash: 'ask' },
      provider: { local },
    };
    await mkdir(folder, { recursive: true });
    await writeFile(path.join(folder, 'opencode.json'), JSON.stringify(settings));
    // It would fetch its list of models, and a package for plugins.
    return { OPENCODE_DISABLE_MODELS_FETCH: '1', npm_config_offline: 'true' };
  },
};
