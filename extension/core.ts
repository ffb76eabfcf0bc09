import { Launcher } from './restore/launcher';
import { type LeftoverQuestions, Leftovers } from './restore/leftovers';
import { Outcomes } from './restore/outcomes';
import { Reattacher } from './restore/reattacher';
import { type RestoreQuestions, Restorer } from './restore/restorer';
import type { AgentSettings } from './restore/survey';
import { LiveSessions } from './sessions/liveSessions';
import { observeShellHomes } from './sessions/shellHomes';
import { followTerminalEvents } from './sessions/terminalEvents';
import { SessionTracker } from './sessions/tracker';
import type { ReportError } from './system/errors';
import { disposeTogether, every } from './system/events';
import type { Processes } from './system/processes';
import { coalesce } from './system/scheduling';
import { Branches } from './view/branches';
import { ViewModel } from './view/viewModel';
import { OtherWindows } from './windows/otherWindows';
import { PresenceFiles } from './windows/presence';
import { PresencePublisher } from './windows/publisher';
import { Shells } from './windows/shells';
import { spentRecords } from './windows/sweep';
import type { Tabs } from './windows/tabs';
import { ThisWindow } from './windows/thisWindow';
import type { PrivateValues } from './workspaces/privateValues';
import type { WorkspaceStore } from './workspaces/store';

export interface Environment {
  readonly windowId: string;
  readonly scope: string;
  /** Shared by every editor on the machine. */
  readonly sharedHome: string;
  readonly userHome: string;
  readonly platform: NodeJS.Platform;
  readonly processes: Processes;
  readonly tabs: Tabs;
  readonly store: WorkspaceStore;
  readonly privateValues: PrivateValues;
  readonly settings: AgentSettings;
  readonly questions: RestoreQuestions & LeftoverQuestions;
  readonly reportError: ReportError;
}

export interface Core {
  readonly window: ThisWindow;
  readonly restorer: Restorer;
  readonly outcomes: Outcomes;
  readonly viewModel: ViewModel;
  readonly shutDown: () => Promise<void>;
}

/** The safety net under the watchers, and the only way to notice a process that was killed. */
const RESCAN_MS = 5000;

/** Wires up one window's features. Nothing here knows the editor. */
export async function createCore(environment: Environment): Promise<Core> {
  const { windowId, scope, store, processes, reportError } = environment;
  const window = new ThisWindow();
  const shells = new Shells(processes);
  const presenceFiles = new PresenceFiles(environment.sharedHome);
  const liveSessions = new LiveSessions(environment);
  const otherWindows = new OtherWindows({ ...environment, presenceFiles, shells });
  const [self] = await Promise.all([
    processes.find(process.pid),
    store.reload(),
    otherWindows.refresh().catch(reportError),
  ]);
  if (!self) throw new Error('The system does not list our own process.');

  const identity = { id: windowId, scope, host: { pid: self.pid, start: self.start } };
  const base = { ...environment, identity, window, shells, presenceFiles, liveSessions, otherWindows };
  const presence = new PresencePublisher(base);
  const tracker = new SessionTracker(base);
  const reattacher = new Reattacher({ ...base, presence });
  const predecessors = otherWindows.all.flatMap(({ presence, alive }) =>
    !alive && presence.scope === scope ? [presence] : [],
  );
  const leftovers = new Leftovers({ ...base, predecessors });
  const launcher = new Launcher({ ...base, presence });
  const outcomes = new Outcomes();
  const restorer = new Restorer({ ...base, presence, tracker, reattacher, leftovers, launcher, outcomes });
  const branches = new Branches(reportError);
  const viewModel = new ViewModel({ ...base, tracker, outcomes, branches });

  const rescan = coalesce(async () => {
    await Promise.all([
      store.flush(),
      store.reload(),
      otherWindows.refresh(),
      branches.refresh(),
      observeShellHomes(base),
    ]);
    await liveSessions.refresh();
    await tracker.track();
    await presence.publish();
    const terminalIds = window.terminals.filter(({ shell }) => shell).map(({ id }) => id);
    for (const id of spentRecords(otherWindows.all, { scope, terminalIds }, Date.now()))
      await presenceFiles.remove(id);
  });
  tracker.track().catch(reportError);

  const running = disposeTogether(
    every(RESCAN_MS, () => void rescan().catch(reportError)),
    followTerminalEvents(base),
    ...[presence, tracker, reattacher, viewModel, branches, liveSessions, otherWindows],
  );
  return {
    window,
    restorer,
    outcomes,
    viewModel,
    async shutDown() {
      running.dispose();
      await Promise.all([store.flush(), presence.close()]);
    },
  };
}
