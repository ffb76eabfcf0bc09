import { homedir } from 'node:os';
import { resolve } from 'node:path';
import type { Workspace } from '../../shared/model';
import { findTerminalAgent, homeFolderOf } from '../agents';
import { SeenStore } from '../attention/seenStore';
import { withGivenNames } from '../history/givenNames';
import { openHistory } from '../history/history';
import { KeptCopies } from '../history/kept/keptCopies';
import { KeptHistory } from '../history/kept/keptHistory';
import { type Notes, readNotes } from '../history/notes';
import type { History } from '../history/port';
import { readCheckouts } from '../sessions/checkouts';
import { Homes } from '../sessions/homes';
import { HomeScanner } from '../sessions/homeScanner';
import { isProved, oneOfEach, type Session } from '../sessions/session';
import type { AllStates } from '../sessions/state/agentState';
import { deriveStates } from '../sessions/state/derive';
import { StoppedTurns } from '../sessions/stoppedTurns';
import { withTerminalTitles } from '../sessions/titledHistory';
import { messageOf } from '../system/errors';
import { dataFolderOf, expandHome } from '../system/paths';
import { createProcesses, type Processes } from '../system/processes';
import { PresenceFiles } from '../windows/presence';
import { readWindows } from '../windows/readWindows';
import { allTerminals } from '../workspaces/lookup';
import { readWorkspaces } from '../workspaces/readWorkspaces';
import { liveRow, type SessionJson } from './rows';

export interface LiveNow {
  /** Newest first. */
  readonly rows: readonly SessionJson[];
  readonly all: readonly Session[];
  readonly states: AllStates;
  readonly problems: readonly string[];
}

/** What every command works on. */
export interface Machine {
  /** Of the config folders that were asked for, and of the workspace files. */
  readonly problems: readonly string[];
  readonly homes: Homes;
  readonly userHome: string;
  readonly dataFolder: string;
  readonly processes: Processes;
  readonly workspaces: readonly Workspace[];
  readonly history: History;
  readonly keptHistory: KeptHistory;
  readonly findLive: () => Promise<LiveNow>;
}

export async function openMachine(configFolders: readonly string[]): Promise<Machine> {
  const { env, platform } = process;
  const userHome = homedir();
  const further = configFolders.map((folder) => resolve(expandHome(folder, userHome)));
  const homes = new Homes(() => ({ userHome, env, further }));
  await homes.refresh();
  const [dataFolder, processes] = [dataFolderOf(env, userHome), createProcesses(platform)];
  const { workspaces, problems } = await readWorkspaces(dataFolder);
  for (const { terminal } of allTerminals(workspaces)) {
    if (terminal.kind === 'agent' && findTerminalAgent(terminal.agent))
      homes.add({ agent: terminal.agent, folder: homeFolderOf(terminal, userHome) });
  }
  const originals = openHistory({ homes: homes.all, dataFolder, listsOnce: true });
  const keptHistory = new KeptHistory(originals, new KeptCopies(dataFolder), userHome);
  const unread: string[] = [];
  const all = await readNotes(dataFolder).catch(
    (error: unknown): Notes => (unread.push(messageOf(error)), new Map()),
  );
  const history = withTerminalTitles(withGivenNames(keptHistory.history, { all }), { workspaces });
  return {
    problems: [...homes.problems, ...problems, ...unread],
    workspaces,
    homes,
    userHome,
    dataFolder,
    processes,
    history,
    keptHistory,
    findLive: () => scanOnce({ history, processes, dataFolder, workspaces }),
  };
}

/** The same states as a window derives, for a program that will not stay to watch. */
async function scanOnce({
  history,
  processes,
  dataFolder,
  workspaces,
}: Pick<Machine, 'history' | 'processes' | 'dataFolder' | 'workspaces'>): Promise<LiveNow> {
  const problems: string[] = [];
  const note = (error: unknown): [] => (problems.push(messageOf(error)), []);
  const parts = {
    history,
    processes,
    dataFolder,
    platform: process.platform,
    stoppedTurns: new StoppedTurns(dataFolder, note),
  };
  const [windows, ...scans] = await Promise.all([
    readWindows({ presenceFiles: new PresenceFiles(dataFolder), processes }).catch(note),
    ...history.homes().map((home) => new HomeScanner(home, parts).scan(true)),
  ]);
  const found = scans.flatMap(({ sessions }) => sessions);
  const sessions = { all: oneOfEach(found), running: found.filter(isProved) };
  const folders = new Set(sessions.all.flatMap(({ cwd }) => cwd ?? []));
  const seenStore = new SeenStore(dataFolder, note, { watches: false });
  const [checkouts] = await Promise.all([readCheckouts(folders), seenStore.reload()]);
  const states = deriveStates({
    workspaces,
    windows: windows.map(({ held, alive }) => ({ presence: held, is: alive ? 'living' : 'closed' })),
    sessions,
    outcomes: new Map(),
    checkouts,
    apps: [],
    now: Date.now(),
  });
  return {
    rows: [...states.bySession.values()].flatMap((state) =>
      state.session ? liveRow(state, state.session, seenStore.isUnread(state)) : [],
    ),
    states,
    all: sessions.all,
    problems: [...problems, ...scans.flatMap((scan) => scan.problems)],
  };
}
