import { mkdir, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { installOnce } from './cache';
import { run } from './programs';

export const CLAUDE_VERSION = '2.1.358';
export const CODEX_VERSION = '0.177.3';

/** The folder that holds `claude` and `codex`. They are pinned because tests read their private formats. */
export async function agentsBinFolder(): Promise<string> {
  const root = await installOnce(`claude-${CLAUDE_VERSION}-codex-${CODEX_VERSION}`, async (folder) => {
    const dependencies = { '@anthropic-ai/claude-code': CLAUDE_VERSION, '@openai/codex': CODEX_VERSION };
    await mkdir(folder);
    await writeFile(path.join(folder, 'package.json'), JSON.stringify({ private: true, dependencies }));
    await run('npm', ['install', '--prefix', folder, '--no-audit', '--no-fund'], { cwd: folder });
  });
  return path.join(root, 'node_modules', '.bin');
}
