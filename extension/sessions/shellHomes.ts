import { isAbsolute } from 'node:path';
import { agents } from '../agents';
import type { Processes } from '../system/processes';
import type { ThisWindow } from '../windows/thisWindow';
import type { WorkspaceStore } from '../workspaces/store';
import type { LiveSessions } from './liveSessions';

interface Parts {
  readonly window: ThisWindow;
  readonly store: WorkspaceStore;
  readonly liveSessions: LiveSessions;
  readonly processes: Processes;
}

/**
 * An rc file or direnv can point an agent at a config folder that the editor knows nothing of.
 * For a launch that has not shown up, this looks at where the agent was really sent.
 */
export async function observeShellHomes({ window, store, liveSessions, processes }: Parts): Promise<void> {
  for (const { id, run, shell } of window.terminals) {
    const saved = store.locate(id)?.terminal;
    if (run.phase !== 'starting' || !shell || saved?.kind !== 'agent') continue;
    // Where the system hides environments, listing the children would be a wasted process.
    if (!(await processes.environment(shell.pid))) continue;
    for (const pid of await processes.descendants(shell.pid)) {
      const home = (await processes.environment(pid))?.[agents[saved.agent].homeVariable];
      if (home && isAbsolute(home)) liveSessions.observe({ agent: saved.agent, home });
    }
  }
}
