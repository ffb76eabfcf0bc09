import { chmod, mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { installOnce } from '../support/setup/cache';
import { findConda, installFromCondaForge } from '../support/setup/conda';
import { findOnPath, run } from '../support/setup/programs';

export const SDK_VERSION = '0.3.358';
const RIPGREP_VERSION = '15.2.0';
const CCUSAGE_VERSION = '20.0.24';

const LIST_SESSIONS = `import { listSessions } from '@anthropic-ai/claude-agent-sdk';
console.log(JSON.stringify(await listSessions()));
`;

/** A script that prints the SDK's listing as JSON. The SDK's optional copy of Claude Code is left out. */
export async function sdkLister(): Promise<string> {
  const root = await installOnce(`claude-agent-sdk-${SDK_VERSION}`, async (folder) => {
    const dependencies = { '@anthropic-ai/claude-agent-sdk': SDK_VERSION };
    await mkdir(folder);
    await writeFile(join(folder, 'package.json'), JSON.stringify({ private: true, dependencies }));
    await writeFile(join(folder, 'list.mjs'), LIST_SESSIONS);
    await run('npm', ['install', '--prefix', folder, '--omit=optional', '--no-audit', '--no-fund']);
  });
  return join(root, 'list.mjs');
}

/** The path of `rg`: the one on PATH, else conda-forge's. */
export async function ripgrep(): Promise<string> {
  const onPath = await findOnPath('rg');
  if (onPath) return onPath;
  const prefix = await installOnce(`ripgrep-${RIPGREP_VERSION}`, async (folder) => {
    const conda = await findConda();
    if (!conda) throw new Error('The benchmark needs ripgrep. Put rg, micromamba or conda on PATH.');
    await installFromCondaForge(conda, `ripgrep=${RIPGREP_VERSION}`, folder);
  });
  return join(prefix, 'bin', 'rg');
}

/** The path of ccusage's native program, which spares it the start of its Node wrapper. */
export async function ccusage(): Promise<string> {
  const name = `@ccusage/ccusage-${process.platform}-${process.arch}`;
  const root = await installOnce(`ccusage-${CCUSAGE_VERSION}`, async (folder) => {
    await mkdir(folder);
    await writeFile(
      join(folder, 'package.json'),
      JSON.stringify({ private: true, dependencies: { [name]: CCUSAGE_VERSION } }),
    );
    await run('npm', ['install', '--prefix', folder, '--no-audit', '--no-fund']);
  });
  const program = join(root, 'node_modules', name, 'bin', 'ccusage');
  await chmod(program, 0o755);
  return program;
}
