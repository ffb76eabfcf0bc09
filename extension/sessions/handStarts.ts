import type { AgentId } from '../../shared/model';
import { agents } from '../agents';
import { agentCommandIn } from '../startCommands/rules';
import type { Processes } from '../system/processes';
import type { OpenTerminal } from '../windows/thisWindow';
import { becomeAgent } from '../workspaces/edits';
import type { PrivateValues } from '../workspaces/privateValues';
import type { WorkspaceStore } from '../workspaces/store';
import { argumentsOf } from './clients';

interface Parts {
  readonly store: WorkspaceStore;
  readonly privateValues: PrivateValues;
  readonly processes: Processes;
}

/** Either half can be unknown: a client may not be found, and a shell may not report its commands. */
interface AgentRun {
  readonly pid: number | undefined;
  readonly command: OpenTerminal['command'];
}

/** Makes a saved terminal the agent that the user has started in it, with the flags that it was given. */
export class HandStarts {
  /** By terminal id, the run that has been dealt with. */
  readonly #known = new Map<string, AgentRun>();

  constructor(private readonly parts: Parts) {}

  /** `open` is the terminal as it was before the agent was found in it.  */
  async notice(open: OpenTerminal, agent: AgentId, pid: number | undefined): Promise<void> {
    const { store, privateValues, processes } = this.parts;
    const found = store.locate(open.id);
    if (
      !found ||
      store.isReadOnly(found.workspace.id) ||
      !this.#isNew(open.id, { pid, command: open.command })
    )
      return;
    const before = found.terminal.kind === 'agent' ? found.terminal : undefined;
    const sameAgent = before?.agent === agent ? before : undefined;
    if (sameAgent && open.run.phase === 'starting') return;

    // The typed words leave out what an alias adds, and the alias will add it again.
    const typed = agentCommandIn(open.command?.line ?? '');
    const typedArgs = typed?.agent === agent ? typed.args : undefined;
    const args = typedArgs ?? (pid === undefined ? undefined : await argumentsOf(pid, processes));
    const { flags, fullAccess } = agents[agent].parseArguments(args ?? []);
    const fields = {
      agent,
      fullAccess,
      flags: await privateValues.conceal(flags),
      cwd:
        (pid === undefined ? undefined : await processes.workingFolder(pid)) ??
        open.tab?.cwd ??
        found.terminal.cwd,
      // Its conversation stays until the new one is known.
      ...(sameAgent?.session && { session: sameAgent.session, home: sameAgent.home }),
    };
    await store.updateTerminal(open.id, becomeAgent(fields));
    await privateValues.forget(before?.flags ?? [], store.workspaces);
  }

  #isNew(terminalId: string, run: AgentRun): boolean {
    const known = this.#known.get(terminalId);
    const byPid = known?.pid !== undefined && run.pid !== undefined;
    const same = known !== undefined && (byPid ? known.pid === run.pid : known.command === run.command);
    this.#known.set(terminalId, { ...run, pid: run.pid ?? (same ? known.pid : undefined) });
    return !same;
  }
}
