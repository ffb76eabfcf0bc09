import type { AgentId, AgentTerminal } from '../../shared/model';
import { findTerminalAgent, homeFolderOf, terminalAgentOf } from '../agents';
import type { AgentSettings } from '../agents/settings';
import type { KeptHistory } from '../history/kept/keptHistory';
import type { LiveSessions } from '../sessions/liveSessions';
import type { PastLaunches } from '../sessions/pastLaunches';
import { messageOf } from '../system/errors';
import { isFolder } from '../system/files';
import { isSameFolder } from '../system/paths';
import type { OtherWindows } from '../windows/otherWindows';
import type { ThisWindow } from '../windows/thisWindow';
import { launchFolderOf } from '../workspaces/lookup';
import type { WorkspaceStore } from '../workspaces/store';
import { locateExecutable } from './executables';
import { asItLastRan } from './lastRun';
import { type Candidate, type RestoreFacts, wantedSessionId } from './planRestore';

export interface RestoreFactsParts {
  /** `putBack` restores a transcript that is gone, or has lost its start. False if there is no copy. */
  readonly keptCopies: Pick<KeptHistory, 'putBack'>;
  readonly store: Pick<WorkspaceStore, 'locate'>;
  readonly window: ThisWindow;
  readonly otherWindows: OtherWindows;
  readonly liveSessions: LiveSessions;
  readonly pastLaunches: PastLaunches;
  readonly settings: Pick<AgentSettings, 'executableOf' | 'asksOnRestore'>;
  readonly userHome: string;
}

export type RestoreRequest = Pick<Candidate, 'terminal' | 'chosen' | 'onlyConfirmed'>;

export interface GatheredFacts {
  readonly candidates: readonly Candidate[];
  readonly facts: RestoreFacts;
  readonly executables: ReadonlyMap<AgentId, string>;
}

/** Gathers, fresh from disk, all that `planRestore` decides on. */
export async function gatherRestoreFacts(
  requests: readonly RestoreRequest[],
  parts: RestoreFactsParts,
): Promise<GatheredFacts> {
  const { window, otherWindows, liveSessions, settings, userHome } = parts;
  const agentTerminals = requests.flatMap(({ terminal }) => (terminal.kind === 'agent' ? [terminal] : []));
  for (const terminal of agentTerminals) liveSessions.observe(terminal);
  // Claims are read before sessions, since a claim can give way to a session and never the reverse.
  await otherWindows.refresh();
  const elsewhere = otherWindows.holdings;
  await liveSessions.refresh();

  const needed = [...new Set(agentTerminals.flatMap(({ agent }) => findTerminalAgent(agent)?.id ?? []))];
  const executables = new Map<AgentId, string>();
  for (const agent of needed) {
    const executable = await locateExecutable(terminalAgentOf(agent), settings.executableOf(agent), userHome);
    if (executable !== undefined) executables.set(agent, executable);
  }
  return {
    executables,
    candidates: await Promise.all(requests.map((request) => examine(request, parts))),
    facts: {
      here: window.terminals.map(({ id, sessionId }) => ({ terminalId: id, sessionId })),
      elsewhere,
      live: liveSessions.running,
      missingAgents: needed.filter((agent) => !executables.has(agent)),
      askEveryTime: needed.filter((agent) => settings.asksOnRestore(agent)),
    },
  };
}

async function examine(request: RestoreRequest, parts: RestoreFactsParts): Promise<Candidate> {
  const { terminal, chosen } = request;
  try {
    if (terminal.kind === 'plain')
      return { ...request, folderExists: await isFolder(launchFolderOf(terminal)) };
    const problem = parts.liveSessions.observe(terminal);
    const home = parts.liveSessions.homeIn(terminal.agent, homeFolderOf(terminal, parts.userHome));
    const id = chosen?.kind === 'fork' ? chosen.of : wantedSessionId(terminal, chosen);
    let conversation = id === undefined ? undefined : await home.findConversation(id);
    // The file of a running agent is left alone, unless a fork needs all of its turns.
    const isRunning =
      conversation && chosen?.kind !== 'fork' && parts.liveSessions.running.some((live) => live.id === id);
    if (
      id !== undefined &&
      !isRunning &&
      (await parts.keptCopies.putBack(id, homeFolderOf(terminal, parts.userHome)))
    )
      conversation = (await home.findConversation(id)) ?? {};
    const past = id === undefined ? undefined : await parts.pastLaunches.find(terminal.agent, id);
    const moved = await asItLastRan(terminal, conversation, past);
    const folderInUse = chosen?.kind === 'last' && (await isInUse(terminal, parts));
    const folderExists = await isFolder(moved.cwd);
    return { ...request, terminal: moved, folderExists, folderInUse, conversation, problem };
  } catch (error) {
    return { ...request, folderExists: false, problem: messageOf(error) };
  }
}

async function isInUse(
  { agent, cwd }: AgentTerminal,
  { liveSessions, window, store }: RestoreFactsParts,
): Promise<boolean> {
  const starting = window.terminals
    .filter(({ run }) => run.phase === 'opening' || run.phase === 'starting')
    .flatMap(({ id }) => store.locate(id)?.terminal ?? [])
    .filter((terminal) => terminal.kind === 'agent');
  const running = liveSessions.running.filter(({ owner }) => owner.kind !== 'daemon');
  for (const other of [...running, ...starting]) {
    if (other.agent === agent && other.cwd !== undefined && (await isSameFolder(other.cwd, cwd))) return true;
  }
  return false;
}
