import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { openHistory } from '../history/history';
import type { History } from '../history/port';
import { EditorStorages } from '../history/kept/editorStorages';
import { KeptHistory } from '../history/kept/keptHistory';
import { type Census, takeCensus } from '../sessions/census';
import { findHomes } from '../sessions/homes';
import { expandHome, sharedHomeOf } from '../system/paths';
import { createProcesses, type Processes } from '../system/processes';

/** What every command works on. */
export interface Machine {
  /** Of the config folders that were asked for. */
  readonly problems: readonly string[];
  readonly userHome: string;
  readonly sharedHome: string;
  readonly processes: Processes;
  readonly cacheFolder: string;
  readonly history: History;
  readonly findLive: () => Promise<Census>;
}

export async function openMachine(configFolders: readonly string[]): Promise<Machine> {
  const { env, platform } = process;
  const userHome = homedir();
  const further = configFolders.map((folder) => resolve(expandHome(folder, userHome)));
  const { homes, problems } = await findHomes({ userHome, env, further });
  const [sharedHome, processes] = [sharedHomeOf(env, userHome), createProcesses(platform)];
  const cacheFolder = join(sharedHome, 'cache');
  const originals = openHistory({ homes: () => homes, cacheFolder, listsOnce: true });
  const { history } = new KeptHistory(originals, new EditorStorages(sharedHome), userHome);
  return {
    problems,
    userHome,
    sharedHome,
    processes,
    cacheFolder,
    history,
    findLive: () => takeCensus({ history, processes, platform }),
  };
}
