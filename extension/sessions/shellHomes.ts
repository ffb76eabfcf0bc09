import { isAbsolute } from 'node:path';
import type { AgentId } from '../../shared/model';
import { findTerminalAgent, terminalAgentOf, terminalAgents } from '../agents';
import { expandHome } from '../system/paths';
import type { Processes } from '../system/processes';
import type { RunQuery } from '../system/processes/query';
import { shellKindOf } from '../system/shells';
import { variableAfterProfile } from '../system/shells/profile';
import { agentCommandIn } from '../terminals/startCommands/rules';
import { type OpenTerminal, rootOf } from '../windows/openTerminal';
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
  readonly runQuery: RunQuery;
}

/** Off Linux a look starts processes, so it is taken only once an agent is this late. */
const LOOK_AFTER_MS = [4000, 30_000];

/**
 * Watches the config folders that agents in our terminals may use. A command line, an rc file or direnv
 * can name one that the editor knows nothing of, so for an agent that has not shown up this also looks
 * at where it was really sent.
 */
export class ShellHomes {
  /** By shell pid, the last look that was due. */
  readonly #looked = new Map<number, string>();

  constructor(private readonly parts: Parts) {}

  async observe(): Promise<void> {
    const { window, settings } = this.parts;
    for (const { id } of terminalAgents) this.#observe(id, settings.defaultHomeOf(id));
    for (const open of window.terminals) {
      const [agent, root] = [this.#awaitedIn(open), rootOf(open)];
      if (!agent || !root) continue;
      this.#observe(agent, agentCommandIn(open.command?.line ?? '')?.home);
      if (!this.#isLookDue(root.pid, open.command?.since ?? open.run.since)) continue;
      for (const value of await this.#valuesUnder(root.pid, terminalAgentOf(agent).homeVariable))
        this.#observe(agent, value);
    }
  }

  #observe(agent: AgentId, value: string | undefined): void {
    const home = value && expandHome(value, this.parts.userHome);
    if (home === undefined || isAbsolute(home)) this.parts.liveSessions.observe({ agent, home });
  }

  #awaitedIn({ id, run, command }: OpenTerminal): AgentId | undefined {
    const saved = this.parts.store.locate(id)?.terminal;
    if (run.phase === 'starting')
      return saved?.kind === 'agent' ? findTerminalAgent(saved.agent)?.id : undefined;
    return run.phase === 'live' ? undefined : agentCommandIn(command?.line ?? '')?.agent;
  }

  #isLookDue(shellPid: number, since: number): boolean {
    if (this.parts.platform === 'linux') return true;
    const passed = LOOK_AFTER_MS.filter((ms) => Date.now() - since >= ms).length;
    const look = `${since} ${passed}`;
    if (passed === 0 || this.#looked.get(shellPid) === look) return false;
    this.#looked.set(shellPid, look);
    return true;
  }

  async #valuesUnder(shellPid: number, variable: string): Promise<(string | undefined)[]> {
    const { processes, platform, runQuery } = this.parts;
    if (platform === 'win32') {
      const [shell = ''] = (await processes.commandLine(shellPid)) ?? [];
      if (shellKindOf(shell) !== 'powershell') return [];
      // The profile is the user's to mend, and its failure is none of the system's.
      return [await variableAfterProfile(shell, variable, runQuery).catch(() => undefined)];
    }
    const below = await processes.descendants(shellPid);
    return Promise.all(below.map(async (pid) => (await processes.environment(pid))?.[variable]));
  }
}
