import { mkdir, readFile, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { QUESTION } from '../models/directives';
import { furtherBinFolder } from '../setup/agents';
import { installOnce } from '../setup/cache';
import { codeServer } from '../setup/codeServer';
import { run } from '../setup/programs';
import type { RiggedAgent } from './rigged';

const configIn = (home: string): string => path.join(home, '.copilot', 'config.json');
const options = QUESTION.options.map(({ label }) => label);

export const copilot: RiggedAgent = {
  id: 'copilot',
  label: 'Copilot',
  npm: { name: '@github/copilot', version: '1.0.102' },
  client: {
    typed: (content) =>
      content.replace(
        /<(current_datetime|system_reminder|system_notification|mode_changed_notice)>[^]*?<\/\1>/g,
        '',
      ),
    run: (command) => ['bash', { command, description: 'A command' }],
    teamTool: (tool) => `workspace_team-${tool}`,
    ask: [
      'ask_user',
      {
        message: QUESTION.question,
        requestedSchema: { properties: { choice: { type: 'string', enum: options } } },
      },
    ],
    delegate: [
      'task',
      { name: 'helper', description: 'Help', agent_type: 'general-purpose', prompt: 'hold' },
    ],
  },
  edit: (file, before, after) => [['edit', { path: file, old_str: before, new_str: after }]],
  async prepare(home, modelUrl) {
    await mkdir(path.dirname(configIn(home)), { recursive: true });
    await writeFile(configIn(home), JSON.stringify({ appTipShown: true, trustedFolders: [] }));
    return {
      COPILOT_OFFLINE: 'true',
      COPILOT_PROVIDER_BASE_URL: `${modelUrl}/v1`,
      COPILOT_MODEL: 'stand-in',
      COPILOT_PKG_CACHE_HOME: await unpacked(),
      // Or it offers to change the editor's key bindings.
      COPILOT_SETUP_TERMINAL: 'false',
    };
  },
  async trust(home, project) {
    // Copilot puts comments at the top of the file.
    const config = JSON.parse((await readFile(configIn(home), 'utf8')).replace(/^\/\/.*$/gm, ''));
    await writeFile(
      configIn(home),
      JSON.stringify({ ...config, trustedFolders: [...config.trustedFolders, project] }),
    );
  },
};

/** Its first run unpacks 235 MB, which all scratch homes share. */
function unpacked(): Promise<string> {
  return installOnce(`copilot-${copilot.npm.version}-unpacked`, async (folder) => {
    await mkdir(folder);
    const env = { HOME: folder, COPILOT_PKG_CACHE_HOME: folder, COPILOT_OFFLINE: 'true' };
    const launcher = path.join(await furtherBinFolder(copilot), copilot.id);
    await run((await codeServer()).program, [launcher, '--help'], { cwd: folder, env });
  });
}
