import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { openHistory } from '../history/history';
import { EditorStorages } from '../history/kept/editorStorages';
import { KeptHistory } from '../history/kept/keptHistory';
import type { History } from '../history/port';
import { Homes } from '../sessions/homes';
import { HomeScanner } from '../sessions/homeScanner';
import { isProved, oneOfEach, type Session } from '../sessions/session';
import { deriveStates } from '../sessions/state/derive';
import { StoppedTurns } from '../sessions/stoppedTurns';
import { messageOf } from '../system/errors';
import { expandHome, sharedHomeOf } from '../system/paths';
import { createProcesses, type Processes } from '../system/processes';
import { PresenceFiles } from '../windows/presence';
import { readWindows } from '../windows/readWindows';
import { liveRow, type SessionJson } from './rows';

export interface LiveNow {
  /** Newest first. */
  readonly rows: readonly SessionJson[];
  readonly all: readonly Session[];
  readonly problems: readonly string[];
}

/** What every command works on. */
export interface Machine {
  /** Of the config folders that were asked for. */
  readonly problems: readonly string[];
  readonly homes: Homes;
  readonly userHome: string;
  readonly sharedHome: string;
  readonly processes: Processes;
  readonly cacheFolder: string;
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
  const [sharedHome, processes] = [sharedHomeOf(env, userHome), createProcesses(platform)];
  const cacheFolder = join(sharedHome, 'cache');
  const originals = openHistory({ homes: homes.all, cacheFolder, listsOnce: true });
  const keptHistory = new KeptHistory(originals, new EditorStorages(sharedHome), userHome);
  const { history } = keptHistory;
  return {
    problems: homes.problems,
    homes,
    userHome,
    sharedHome,
    processes,
    cacheFolder,
    history,
    keptHistory,
    findLive: () => scanOnce(history, processes, sharedHome),
  };
}

/** The same states as a window derives, for a program that will not stay to watch. */
async function scanOnce(history: History, processes: Processes, sharedHome: string): Promise<LiveNow> {
  const problems: string[] = [];
  const note = (error: unknown): [] => (problems.push(messageOf(error)), []);
  const parts = {
    history,
    processes,
    platform: process.platform,
    stoppedTurns: new StoppedTurns(sharedHome, note),
  };
  const [windows, ...scans] = await Promise.all([
    readWindows({ presenceFiles: new PresenceFiles(sharedHome), processes }).catch(note),
    ...history.homes().map((home) => new HomeScanner(home, parts).scan(true)),
  ]);
  const found = scans.flatMap(({ sessions }) => sessions);
  const sessions = { all: oneOfEach(found), running: found.filter(isProved) };
  const { bySession } = deriveStates({
    workspaces: [],
    windows: windows.map(({ held, alive }) => ({ presence: held, is: alive ? 'living' : 'closed' })),
    sessions,
    outcomes: new Map(),
    checkouts: new Map(),
    apps: [],
    now: Date.now(),
  });
  return {
    rows: [...bySession.values()].flatMap((state) => (state.session ? liveRow(state, state.session) : [])),
    all: sessions.all,
    problems: [...problems, ...scans.flatMap((scan) => scan.problems)],
  };
}
