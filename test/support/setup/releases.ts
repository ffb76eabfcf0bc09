import { rm } from 'node:fs/promises';
import path from 'node:path';
import { PROJECT_ROOT } from '../project';
import { installOnce } from './cache';
import { run } from './programs';

/** The package of a released commit, built from this repository's history with that commit's own lockfile. */
export async function releasedPackage(commit: string): Promise<string> {
  const folder = await installOnce(`release-${commit}`, async (cwd) => {
    await run('git', ['clone', '--quiet', '--no-checkout', PROJECT_ROOT, cwd]);
    await run('git', ['checkout', '--quiet', commit], { cwd });
    await run('npm', ['ci', '--include=dev'], { cwd });
    await run('npm', ['run', 'package'], { cwd });
    await rm(path.join(cwd, 'node_modules'), { recursive: true });
  });
  return path.join(folder, 'ai-workspace.vsix');
}
