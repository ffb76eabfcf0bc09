import { isDeepStrictEqual } from 'node:util';
import type { AgentId, AgentTerminal, SavedTerminal, StartedWith, StoredFlag } from '../../shared/model';
import { homeFolderOf, type Invocation, type LiveSession, terminalAgentOf } from '../agents';
import type { Processes } from '../system/processes';
import { agentCommandIn } from '../terminals/startCommands/rules';
import type { OpenTerminal } from '../windows/openTerminal';
import { becomeAgent, changeAgent } from '../workspaces/edits';
import type { PrivateValues } from '../workspaces/privateValues';
import type { WorkspaceStore } from '../workspaces/store';
import { environmentOf, environmentTypedIn, readProcessLaunch } from './processLaunch';

interface Parts {
  readonly store: WorkspaceStore;
  readonly privateValues: PrivateValues;
  readonly processes: Processes;
  readonly userHome: string;
}

type Loaded = Pick<LiveSession, 'homeFolder' | 'loadedAt' | 'args'>;

/** Either half can be unknown: a client may not be found, and a shell may not report its commands. */
interface AgentRun {
  readonly pid: number | undefined;
  readonly command: OpenTerminal['command'];
}

/** Makes a saved terminal the agent that the user has started in it, with the flags and variables that it was given. */
export class ManualLaunches {
  /** By run id, the agent that has been dealt with. */
  readonly #known = new Map<number, AgentRun>();

  constructor(private readonly parts: Parts) {}

  /** `open` is the terminal as it was before the agent was found in it.  */
  async notice(open: OpenTerminal, agent: AgentId, pid: number | undefined, session?: Loaded): Promise<void> {
    const { store, privateValues, processes, userHome } = this.parts;
    const found = store.locate(open.id);
    if (
      !found ||
      store.isReadOnly(found.workspace.id) ||
      runsStartCommand(found.terminal, open, agent) ||
      !this.#isNew(open.runId, { pid, command: open.command })
    )
      return;
    const before = found.terminal.kind === 'agent' ? found.terminal : undefined;
    const sameAgent = before?.agent === agent ? before : undefined;
    const info = pid === undefined ? undefined : await processes.find(pid);
    const process = info && { pid: info.pid, start: info.start };
    // After a reload every run is new to this window, but what was saved of it is more exact than its process.
    if (process && isDeepStrictEqual(process, sameAgent?.startedWith?.process)) return;

    const homeFolder = session?.homeFolder ?? homeFolderOf(sameAgent ?? { agent }, userHome);
    const at = open.command?.since ?? session?.loadedAt ?? Date.now();
    const running = await readProcessLaunch(
      terminalAgentOf(agent),
      pid,
      { at, homeFolder, args: session?.args },
      processes,
    );
    if (sameAgent && open.run.phase === 'starting') {
      const ours = open.typedArgs && terminalAgentOf(agent).parseArguments(open.typedArgs);
      const aliasFlags = await privateValues.conceal(ours ? addedTo(ours, running.invocation, agent) : []);
      const startedWith = { ...afterOurLaunch(sameAgent, running.startedWith, aliasFlags), process };
      return store.updateTerminal(open.id, changeAgent({ startedWith }));
    }

    // The typed words leave out what an alias adds, and the alias will add it again.
    const line = open.command?.line ?? '';
    const command = agentCommandIn(line);
    const typedArgs = command?.agent === agent ? command.args : undefined;
    const typed = typedArgs && terminalAgentOf(agent).parseArguments(typedArgs);
    const { flags, fullAccess } = typed ?? running.invocation;
    const startedWith: StartedWith = {
      folder: open.tab?.cwd,
      ...(await environmentTypedIn(line, terminalAgentOf(agent), homeFolder, typedArgs ?? [])),
      ...running.startedWith,
      ...(typed && {
        lostFlags: undefined,
        aliasMayGiveFullAccess: undefined,
        aliasFlags: await privateValues.conceal(addedTo(typed, running.invocation, agent)),
      }),
      process,
    };
    const fields = {
      agent,
      fullAccess,
      flags: await privateValues.conceal(flags),
      startedWith,
      cwd:
        (pid === undefined ? undefined : await processes.workingFolder(pid)) ??
        open.tab?.cwd ??
        found.terminal.cwd,
      // Its conversation stays until the new one is known.
      ...(sameAgent?.session && { session: sameAgent.session, home: sameAgent.home }),
    };
    await store.updateTerminal(open.id, becomeAgent(fields));
  }

  #isNew(runId: number, run: AgentRun): boolean {
    const known = this.#known.get(runId);
    const byPid = known?.pid !== undefined && run.pid !== undefined;
    const same = known !== undefined && (byPid ? known.pid === run.pid : known.command === run.command);
    this.#known.set(runId, { ...run, pid: run.pid ?? (same ? known.pid : undefined) });
    return !same;
  }
}

function runsStartCommand(saved: SavedTerminal, { command }: OpenTerminal, agent: AgentId): boolean {
  if (saved.kind !== 'plain' || saved.startCommand === undefined) return false;
  const isIt = command?.line === saved.startCommand || agentCommandIn(saved.startCommand)?.agent === agent;
  return isIt && terminalAgentOf(agent).keepsStartCommands === true;
}

/** Its flags are as they were given. Its shell has decided the rest, or the user has agreed to it. */
function afterOurLaunch(
  { cwd, startedWith: saved }: AgentTerminal,
  running: StartedWith,
  aliasFlags: StoredFlag[],
): StartedWith {
  return {
    at: 0,
    folder: cwd,
    ...saved,
    lostFlags: undefined,
    // A launch that went past the alias says nothing of it.
    ...(aliasFlags.length > 0 && { aliasFlags }),
    ...(running.sawEnvironment && environmentOf(running)),
  };
}

function addedTo(typed: Invocation, running: Invocation, agent: AgentId): Invocation['flags'] {
  return [
    ...terminalAgentOf(agent).plainArguments({ kind: 'new' }, running.fullAccess && !typed.fullAccess),
    ...running.flags.filter((flag) => !typed.flags.some((each) => isDeepStrictEqual(each, flag))),
  ];
}
