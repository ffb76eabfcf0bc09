import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { dataFolderOf } from '../system/paths';

/** False only where `locate` would find none, and far cheaper to load. `standby-server.sh` has the same test. */
export function mayHaveThreads(cwd: string, env: NodeJS.ProcessEnv): boolean {
  const configHome = env.XDG_CONFIG_HOME?.trim() ? env.XDG_CONFIG_HOME : join(homedir(), '.config');
  return (
    cwd.split(/[\\/]/).includes('threads') ||
    existsSync(join(cwd, 'threads')) ||
    existsSync(join(configHome, 'ai-workspace', 'config.json')) ||
    namesDefault(join(dataFolderOf(env, homedir()), 'threads', 'memory.json'))
  );
}

function namesDefault(memoryFile: string): boolean {
  try {
    return readFileSync(memoryFile).includes('defaultWorkspace');
  } catch {
    return false; // the first call says what is wrong with it
  }
}
