import { mkdir, writeFile } from 'node:fs/promises';
import path from 'node:path';
import type { RiggedAgent } from './rigged';

export const pi: RiggedAgent = {
  id: 'pi',
  label: 'Pi',
  npm: { name: '@earendil-works/pi-coding-agent', version: '1.11.0' },
  client: {
    typed: (content) => content,
    run: (command) => ['bash', { command }],
    teamTool: (tool) => `mcp__workspace_team__${tool}`,
  },
  edit: (path, oldText, newText) => [['edit', { path, edits: [{ oldText, newText }] }]],
  async prepare(home, modelUrl) {
    const folder = path.join(home, '.pi', 'agent');
    const models = [{ id: 'stand-in' }, { id: 'other' }];
    const provider = { baseUrl: `${modelUrl}/v1`, api: 'openai-completions', apiKey: 'none', models };
    const files = {
      'models.json': { providers: { local: provider } },
      'settings.json': { defaultProvider: 'local', defaultModel: 'stand-in' },
    };
    await mkdir(folder, { recursive: true });
    for (const [name, json] of Object.entries(files))
      await writeFile(path.join(folder, name), JSON.stringify(json));
    return { PI_OFFLINE: '1' };
  },
};
