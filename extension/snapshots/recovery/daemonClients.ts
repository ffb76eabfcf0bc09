import { type LiveSession, type TerminalAgent, terminalAgentOf } from '../../agents';
import { argumentsOf } from '../../sessions/clients';
import { isAlive, type Processes, type ProcessId } from '../../system/processes';

interface Client extends ProcessId {
  readonly cwd: string | undefined;
}

interface Thread {
  /** The processes that may be showing it. */
  readonly clients: readonly Client[];
  /** A saved terminal has shown it, so it is open only for as long as one does. */
  readonly wasSaved?: boolean;
  readonly closedAt?: number;
}

/** The daemon unloads an idle thread a minute after its last client has left. */
const UNLOADED_MS = 90_000;

/** An agent's daemon keeps a thread loaded after its terminal has closed. This tells which threads those are. */
export class DaemonClients {
  /** By session id. */
  #threads = new Map<string, Thread>();

  constructor(private readonly processes: Processes) {}

  /** The ids of the threads that no terminal shows. `saved` are those in the open terminals of workspaces. */
  async closedAmong(live: readonly LiveSession[], saved: readonly string[], now: number): Promise<string[]> {
    const loaded = live.filter(({ owner }) => owner.kind === 'daemon');
    const threads = new Map([...this.#threads].filter(([id]) => loaded.some((each) => each.id === id)));
    // Listing processes is slow, so it is done only for a thread that is new or has been opened again.
    let listed: Client[] | undefined;
    for (const session of loaded.toSorted((a, b) => a.loadedAt - b.loadedAt)) {
      let thread = threads.get(session.id);
      if (!thread || wasReopened(thread, session, now)) {
        threads.delete(session.id);
        listed ??= await this.#list(terminalAgentOf(session.agent));
        thread = { clients: likelyClients(session, listed, [...threads.values()]) };
      }
      const isSaved = saved.includes(session.id);
      const isOpen = isSaved || (!thread.wasSaved && (await this.#anyAlive(thread.clients)));
      threads.set(session.id, {
        clients: thread.clients,
        wasSaved: isSaved || thread.wasSaved,
        closedAt: isOpen ? undefined : (thread.closedAt ?? now),
      });
    }
    this.#threads = threads;
    return [...threads].flatMap(([id, { closedAt }]) => (closedAt === undefined ? [] : id));
  }

  /** Its terminal has left its workspace and may run on, so its clients decide again. */
  noLongerSaved(sessionId: string): void {
    const thread = this.#threads.get(sessionId);
    if (thread) this.#threads.set(sessionId, { ...thread, wasSaved: false });
  }

  async #anyAlive(clients: readonly Client[]): Promise<boolean> {
    return (await Promise.all(clients.map((each) => isAlive(this.processes, each)))).includes(true);
  }

  async #list({ executable, mayBeClient }: TerminalAgent): Promise<Client[]> {
    const { processes } = this;
    const named = (await processes.all()).filter(({ name }) => name.toLowerCase().startsWith(executable));
    const isClient = async (pid: number): Promise<boolean> => {
      const args = await argumentsOf(pid, processes);
      return args !== undefined && mayBeClient?.(args) === true;
    };
    const clients: Client[] = [];
    for (const { pid, start, parentPid } of named) {
      // The daemon's own helpers have names like its clients'.
      const isHelper = named.some((each) => each.pid === parentPid) && !(await isClient(parentPid));
      if (!isHelper && (await isClient(pid)))
        clients.push({ pid, start, cwd: await processes.workingFolder(pid) });
    }
    return clients;
  }
}

function wasReopened({ closedAt }: Thread, session: LiveSession, now: number): boolean {
  if (closedAt === undefined) return false;
  const { turnStartedAt = 0, activeAt, activity } = session;
  const isBusy = activity?.state === 'working' || activity?.state === 'waiting';
  return turnStartedAt > closedAt || (!isBusy && now - Math.max(closedAt, activeAt) > UNLOADED_MS);
}

/** Nothing links a client to its thread. In doubt it keeps every candidate, so that no open thread is lost. */
function likelyClients({ cwd }: LiveSession, all: readonly Client[], others: readonly Thread[]): Client[] {
  const isTaken = ({ pid }: Client): boolean =>
    others.some(({ clients }) => clients.length === 1 && clients[0]?.pid === pid);
  const narrow = (clients: readonly Client[], keeps: (client: Client) => boolean): Client[] =>
    clients.some(keeps) ? clients.filter(keeps) : [...clients];
  return narrow(
    narrow(all, (client) => client.cwd === cwd),
    (client) => !isTaken(client),
  );
}
