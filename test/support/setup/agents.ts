import { mkdir, writeFile } from 'node:fs/promises';
import path from 'node:path';
import type { RiggedAgent } from '../agents/rigged';
import { installOnce } from './cache';
import { run } from './programs';

export const CLAUDE_VERSION = '2.1.358';
export const CODEX_VERSION = '0.177.3';

const VERSIONS = {
  current: { claude: CLAUDE_VERSION, codex: CODEX_VERSION },
  /** Some months older, as an install that does not update itself is. */
  old: { claude: '2.1.240', codex: '0.154.0' },
};
export type AgentAge = keyof typeof VERSIONS;

/** The folder that holds `claude` and `codex`. They are pinned because tests read their private formats. */
export function agentsBinFolder(age: AgentAge = 'current'): Promise<string> {
  const { claude, codex } = VERSIONS[age];
  const dependencies = { '@anthropic-ai/claude-code': claude, '@openai/codex': codex };
  return binFolderOf(`claude-${claude}-codex-${codex}`, dependencies);
}

export function furtherBinFolder({ id, npm }: RiggedAgent): Promise<string> {
  return binFolderOf(`${id}-${npm.version}`, { [npm.name]: npm.version });
}

async function binFolderOf(name: string, dependencies: Record<string, string>): Promise<string> {
  const root = await installOnce(name, async (folder) => {
    await mkdir(folder);
    await writeFile(path.join(folder, 'package.json'), JSON.stringify({ private: true, dependencies }));
    await run('npm', ['install', '--prefix', folder, '--no-audit', '--no-fund'], { cwd: folder });
  });
  return path.join(root, 'node_modules', '.bin');
}
