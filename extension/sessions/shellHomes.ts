import { isAbsolute } from 'node:path';
import type { AgentId } from '../../shared/model';
import { findTerminalAgent, terminalAgentOf, terminalAgents } from '../agents';
import { expandHome } from '../system/paths';
import type { Processes } from '../system/processes';
import { agentCommandIn } from '../terminals/startCommands/rules';
import type { OpenTerminal } from '../windows/openTerminal';
import type { ThisWindow } from '../windows/thisWindow';
import type { WorkspaceStore } from '../workspaces/store';
import type { LiveSessions } from './liveSessions';

interface Parts {
  readonly window: ThisWindow;
  readonly store: WorkspaceStore;
  readonly liveSessions: LiveSessions;
  readonly processes: Processes;
  readonly settings: { defaultHomeOf(agent: AgentId): string | undefined };
  readonly userHome: string;
  readonly platform: NodeJS.Platform;
}

/**
 * Watches the config folders that agents in our terminals may use. A command line, an rc file or direnv
 * can name one that the editor knows nothing of, so for an agent that has not shown up this also looks
 * at where it was really sent.
 */
export async function observeShellHomes({
  window,
  store,
  liveSessions,
  processes,
  settings,
  userHome,
  platform,
}: Parts): Promise<void> {
  const observe = (agent: AgentId, value: string | undefined): void => {
    const home = value && expandHome(value, userHome);
    if (home === undefined || isAbsolute(home)) liveSessions.observe({ agent, home });
  };
  const awaitedIn = ({ id, run, command }: OpenTerminal): AgentId | undefined => {
    const saved = store.locate(id)?.terminal;
    if (run.phase === 'starting')
      return saved?.kind === 'agent' ? findTerminalAgent(saved.agent)?.id : undefined;
    return run.phase === 'live' ? undefined : agentCommandIn(command?.line ?? '')?.agent;
  };

  for (const { id } of terminalAgents) observe(id, settings.defaultHomeOf(id));
  for (const open of window.terminals) {
    const agent = awaitedIn(open);
    if (!agent || !open.shell) continue;
    observe(agent, agentCommandIn(open.command?.line ?? '')?.home);
    // Elsewhere this would start processes at every rescan.
    if (platform !== 'linux') continue;
    for (const pid of await processes.descendants(open.shell.pid)) {
      observe(agent, (await processes.environment(pid))?.[terminalAgentOf(agent).homeVariable]);
    }
  }
}
