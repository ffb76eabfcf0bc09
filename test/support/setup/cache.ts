import { existsSync } from 'node:fs';
import { mkdir, rm, writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import path from 'node:path';
import lockfile from 'proper-lockfile';

/** Where development tools are kept. It is outside the checkout, so `npm ci` and `git clean` spare it. */
export function cacheFolder(): string {
  return path.resolve(process.env.AI_WORKSPACE_CACHE || path.join(userCacheFolder(), 'ai-workspace'));
}

/**
 * The cache's folder called `name`, which `install` fills the first time it is asked for.
 *
 * Conda environments break when moved, so the folder is filled in place and a marker, written last,
 * tells a finished install from an interrupted one. Parallel test workers take turns through a lock.
 */
export async function installOnce(name: string, install: (folder: string) => Promise<void>): Promise<string> {
  const folder = path.join(cacheFolder(), name);
  const marker = path.join(folder, '.installed');
  if (existsSync(marker)) return folder;

  await mkdir(cacheFolder(), { recursive: true });
  const unlock = await lockfile.lock(folder, {
    realpath: false,
    stale: 30_000,
    retries: { retries: 900, factor: 1, minTimeout: 1000 },
  });
  try {
    if (!existsSync(marker)) {
      console.error(`Installing ${name} into ${cacheFolder()}`);
      await rm(folder, { recursive: true, force: true });
      await install(folder);
      await writeFile(marker, '');
    }
    return folder;
  } finally {
    await unlock();
  }
}

function userCacheFolder(): string {
  switch (process.platform) {
    case 'win32':
      return process.env.LOCALAPPDATA || path.join(homedir(), 'AppData', 'Local');
    case 'darwin':
      return path.join(homedir(), 'Library', 'Caches');
    default:
      return process.env.XDG_CACHE_HOME || path.join(homedir(), '.cache');
  }
}
