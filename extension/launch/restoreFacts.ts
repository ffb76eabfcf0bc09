import { isAbsolute, resolve } from 'node:path';
import type { AgentId, AgentTerminal } from '../../shared/model';
import {
  type Archive,
  findTerminalAgent,
  homeFolderOf,
  homeVariableFor,
  keyOfHome,
  terminalAgentOf,
} from '../agents';
import type { AgentSettings } from '../agents/settings';
import type { KeptHistory } from '../history/kept/keptHistory';
import type { Holders } from '../holder/port';
import type { LiveSessions } from '../sessions/liveSessions';
import type { PastLaunch, PastLaunches } from '../sessions/pastLaunches';
import { messageOf } from '../system/errors';
import { isFolder } from '../system/files';
import { expandHome, isSameFolder } from '../system/paths';
import type { OtherWindows } from '../windows/otherWindows';
import type { ThisWindow } from '../windows/thisWindow';
import { launchFolderOf, savedSessionIdOf } from '../workspaces/lookup';
import type { WorkspaceStore } from '../workspaces/store';
import { locateExecutable } from './executables';
import { lastAccountOf } from './lastAccount';
import { asItLastRan } from './lastRun';
import { type AccountDoubt, type Candidate, type RestoreFacts, wantedSessionId } from './planRestore';

export interface RestoreFactsParts {
  /** `putBack` restores a transcript that is gone, or has lost its start. False if there is no copy. */
  readonly keptCopies: Pick<KeptHistory, 'putBack' | 'copyOf'>;
  readonly store: Pick<WorkspaceStore, 'locate'>;
  readonly window: ThisWindow;
  readonly otherWindows: OtherWindows;
  readonly holders: Pick<Holders, 'read' | 'heldElsewhere'>;
  readonly liveSessions: LiveSessions;
  readonly pastLaunches: PastLaunches;
  readonly settings: Pick<AgentSettings, 'executableOf' | 'asksOnRestore'>;
  readonly userHome: string;
}

export type RestoreRequest = Pick<
  Candidate,
  'terminal' | 'chosen' | 'onlyConfirmed' | 'inOwnAccount' | 'evenIfRunning'
>;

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
  // A claim can give way to a holder, and that to a session, and never the reverse. So they are read in this order.
  await otherWindows.refresh();
  const { holdings } = otherWindows;
  const held = (await parts.holders.read()).living.map(({ terminalId }) => ({
    terminalId,
    sessionId: undefined,
  }));
  // Their sessions cannot be seen from here.
  const heldAway = (await parts.holders.heldElsewhere()).map((terminalId) => ({
    terminalId,
    sessionId: savedSessionIdOf(parts.store.locate(terminalId)?.terminal),
  }));
  const elsewhere = [...holdings, ...held, ...heldAway];
  await liveSessions.refresh();

  const needed = [...new Set(agentTerminals.flatMap(({ agent }) => findTerminalAgent(agent)?.id ?? []))];
  const executables = new Map<AgentId, string>();
  for (const agent of needed) {
    const executable = await locateExecutable(terminalAgentOf(agent), settings.executableOf(agent), userHome);
    if (executable !== undefined) executables.set(agent, executable);
  }
  // Terminals of one account share a walk of it.
  const archives = new Map<string, Archive>();
  return {
    executables,
    candidates: await Promise.all(requests.map((request) => examine(request, parts, archives))),
    facts: {
      here: window.terminals.map(({ id, sessionId }) => ({ terminalId: id, sessionId })),
      elsewhere,
      live: liveSessions.running,
      missingAgents: needed.filter((agent) => !executables.has(agent)),
      askEveryTime: needed.filter((agent) => settings.asksOnRestore(agent)),
    },
  };
}

async function examine(
  request: RestoreRequest,
  parts: RestoreFactsParts,
  archives: Map<string, Archive>,
): Promise<Candidate> {
  const { terminal: saved, chosen } = request;
  try {
    if (saved.kind === 'plain') return { ...request, folderExists: await isFolder(launchFolderOf(saved)) };
    const id = chosen?.kind === 'fork' ? chosen.of : wantedSessionId(saved, chosen);
    const past = id === undefined ? undefined : await parts.pastLaunches.find(saved.agent, id);
    const { terminal, doubt } =
      id === undefined || request.inOwnAccount
        ? { terminal: saved }
        : await inLastAccount(saved, { id, past, archives }, parts);
    const problem = parts.liveSessions.observe(terminal);
    const home = parts.liveSessions.homeIn(terminal.agent, homeFolderOf(terminal, parts.userHome));
    let conversation = id === undefined ? undefined : await home.findConversation(id);
    // The file of a running agent is left alone, unless a fork needs all of its turns.
    const isRunning =
      conversation && chosen?.kind !== 'fork' && parts.liveSessions.running.some((live) => live.id === id);
    if (
      id !== undefined &&
      !isRunning &&
      !doubt &&
      (await parts.keptCopies.putBack(id, homeFolderOf(terminal, parts.userHome)))
    )
      conversation = (await home.findConversation(id)) ?? {};
    const moved = await asItLastRan(terminal, conversation, past);
    const folderInUse = chosen?.kind === 'last' && (await isInUse(terminal, parts));
    const folderExists = await isFolder(moved.cwd);
    const mayRun =
      id !== undefined &&
      chosen?.kind !== 'fork' &&
      !isRunning &&
      (await parts.liveSessions.mayRunUntraced(terminal, id, past !== undefined));
    return { ...request, terminal: moved, folderExists, folderInUse, conversation, doubt, mayRun, problem };
  } catch (error) {
    return { ...request, folderExists: false, problem: messageOf(error) };
  }
}

/** A conversation that has gone on in another account comes back there, and never from the file that it left. */
async function inLastAccount(
  terminal: AgentTerminal,
  { id, past, archives }: { id: string; past: PastLaunch | undefined; archives: Map<string, Archive> },
  { liveSessions, keptCopies, userHome }: RestoreFactsParts,
): Promise<{ terminal: AgentTerminal; doubt?: AccountDoubt }> {
  const agent = findTerminalAgent(terminal.agent);
  if (!agent) return { terminal };
  // No setting may name the folder that it was last seen to run in.
  const { variables, sawEnvironment } = past?.startedWith ?? {};
  const unset = sawEnvironment ? homeFolderOf({ agent: agent.id }, userHome) : '';
  const ranIn = expandHome(variables?.[agent.homeVariable] ?? unset, userHome);
  const { folder, doubt } = await lastAccountOf(terminal, id, {
    folders: liveSessions.foldersOf(agent.id),
    ranIn: isAbsolute(ranIn) ? resolve(ranIn) : undefined,
    kept: agent.expiry && (await keptCopies.copyOf(id)),
    archiveIn(each) {
      const key = keyOfHome({ agent: agent.id, folder: each });
      const archive = archives.get(key) ?? agent.openArchive(each);
      archives.set(key, archive);
      return archive;
    },
    userHome,
  });
  if (folder === homeFolderOf(terminal, userHome)) return { terminal, doubt };
  const moved = { ...terminal, home: homeVariableFor(agent.id, folder, userHome) };
  // It may be running there.
  liveSessions.observe(moved);
  await liveSessions.refresh();
  return { terminal: moved };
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
