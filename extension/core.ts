import { join } from 'node:path';
import type { AgentSettings } from './agents/settings';
import type { Alerter } from './attention/alerts';
import { Attention, type Gaze } from './attention/attention';
import { type Browsing, createBrowsing } from './browsing';
import { openHistory } from './history/history';
import type { ExpiryNotices } from './history/kept/backup';
import { EditorStorages } from './history/kept/editorStorages';
import { KeptHistory } from './history/kept/keptHistory';
import { Launcher } from './launch/launcher';
import { LaunchPreparer } from './launch/prepareLaunch';
import { type RestoreQuestions, Restorer } from './launch/restorer';
import { createSafekeeping, type Safekeeping } from './safekeeping';
import { SessionAssigner, type SessionQuestions } from './sessions/assigner';
import { Checkouts } from './sessions/checkouts';
import { Homes } from './sessions/homes';
import { SessionIdentifier } from './sessions/identifier';
import { LiveSessions } from './sessions/liveSessions';
import { ManualLaunches } from './sessions/manualLaunches';
import type { AgentApps } from './sessions/navigator';
import { PastLaunches, recordLaunches } from './sessions/pastLaunches';
import { observeShellHomes } from './sessions/shellHomes';
import { followShownModes } from './sessions/shownModes';
import { AgentStates } from './sessions/state/agentStates';
import { StoppedTurns } from './sessions/stoppedTurns';
import { followTerminalEvents } from './sessions/terminalEvents';
import { withTerminalTitles } from './sessions/titledHistory';
import { SessionTracker } from './sessions/tracker';
import type { ReportError } from './system/errors';
import { disposeTogether } from './system/events';
import { type Processes, systemProbe } from './system/processes';
import { keepRescanning } from './system/rescans';
import { coalesce } from './system/scheduling';
import { createTeamwork, type TeamEnvironment, type Teamwork } from './teamwork';
import { Adopter, type AdoptionNotices } from './terminals/adoption';
import { type LeftoverQuestions, Leftovers } from './terminals/leftovers';
import { Outcomes } from './terminals/outcomes';
import { Reattacher } from './terminals/reattacher';
import { captureCommands, type CommandNotices } from './terminals/startCommands/capture';
import { StartCommandRunner, type TrustQuestions } from './terminals/startCommands/runner';
import type { TrustedCommands } from './terminals/startCommands/trust';
import { syncTabs } from './terminals/tabSync';
import { ViewModel } from './view/viewModel';
import { OtherWindows } from './windows/otherWindows';
import { PresenceFiles } from './windows/presence';
import { PresencePublisher } from './windows/publisher';
import {
  removeSocket,
  type RequestHandlers,
  type Revealed,
  serveRequests,
  socketPathOf,
} from './windows/requests';
import { Shells } from './windows/shells';
import { spentRecords } from './windows/sweep';
import type { Tabs } from './windows/tabs';
import { ThisWindow } from './windows/thisWindow';
import type { PrivateValues } from './workspaces/privateValues';
import type { WorkspaceStore } from './workspaces/store';

export interface Environment extends TeamEnvironment {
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
  readonly trustedCommands: TrustedCommands;
  readonly questions: RestoreQuestions & LeftoverQuestions & TrustQuestions & SessionQuestions;
  readonly notices: AdoptionNotices & CommandNotices & ExpiryNotices & TeamEnvironment['notices'];
  readonly apps: AgentApps;
  readonly gaze: Gaze;
  readonly alerter: Alerter;
  readonly restoreHere: RequestHandlers['restore'];
  readonly raiseWindow: () => Promise<Revealed>;
  readonly reportError: ReportError;
}

export interface Core {
  readonly window: ThisWindow;
  readonly otherWindows: OtherWindows;
  readonly liveSessions: LiveSessions;
  readonly pastLaunches: PastLaunches;
  readonly browsing: Browsing;
  readonly teamwork: Teamwork;
  readonly adopter: Adopter;
  readonly assigner: SessionAssigner;
  readonly identifier: SessionIdentifier;
  readonly reattacher: Reattacher;
  readonly restorer: Restorer;
  readonly outcomes: Outcomes;
  readonly attention: Attention;
  readonly viewModel: ViewModel;
  readonly agentStates: AgentStates;
  readonly safekeeping: Safekeeping;
  readonly tracker: SessionTracker;
  readonly shutDown: () => Promise<void>;
}

/** Wires up one window's features. Nothing here knows the editor. */
export async function createCore(environment: Environment): Promise<Core> {
  const { windowId, scope, sharedHome, platform, store, processes, reportError } = environment;
  const window = new ThisWindow();
  const shells = new Shells(processes);
  const presenceFiles = new PresenceFiles(sharedHome);
  const stoppedTurns = new StoppedTurns(sharedHome, reportError);
  const { userHome, settings, storage } = environment;
  const homes = new Homes(() => ({ userHome, env: process.env, further: settings.furtherHomes() }));
  await homes.refresh();
  const originals = openHistory({ homes: homes.all, cacheFolder: join(sharedHome, 'cache') });
  const keptHistory = new KeptHistory(originals, new EditorStorages(sharedHome, storage), userHome);
  const history = withTerminalTitles(keptHistory.history, store);
  const liveSessions = new LiveSessions({ ...environment, homes, history, stoppedTurns });
  const otherWindows = new OtherWindows({ ...environment, presenceFiles, shells });
  const [self] = await Promise.all([
    processes.find(process.pid),
    store.reload(),
    otherWindows.refresh().catch(reportError),
  ]);
  if (!self) throw new Error('The system does not list our own process.');

  const socket = socketPathOf(windowId, sharedHome, platform);
  const identity = { id: windowId, scope, socket, host: { pid: self.pid, start: self.start } };
  const predecessors = otherWindows.all.flatMap(({ presence, alive }) =>
    !alive && presence.scope === scope ? [presence] : [],
  );
  const presence = new PresencePublisher({ ...environment, identity, window, shells, presenceFiles });
  const outcomes = new Outcomes();
  const checkouts = new Checkouts(reportError);
  const agentStates = new AgentStates({
    ...environment,
    window,
    presence,
    otherWindows,
    shells,
    liveSessions,
    outcomes,
    checkouts,
  });
  const base = {
    agentStates,
    history,
    keptHistory,
    ...environment,
    window,
    shells,
    presenceFiles,
    presence,
    predecessors,
    liveSessions,
    otherWindows,
    pastLaunches: new PastLaunches(sharedHome),
  };

  const manualLaunches = new ManualLaunches(base);
  const tracker = new SessionTracker({ ...base, manualLaunches });
  const assigner = new SessionAssigner({ ...base, tracker });
  const identifier = new SessionIdentifier({ ...base, tracker, manualLaunches, assigner });

  const reattacher = new Reattacher(base);
  const adopter = new Adopter(base);
  const browsing = createBrowsing(base);
  const wake = (id: string): void => void restorer.restore([id]).catch(reportError);
  const teamwork = createTeamwork({ ...base, ...browsing, wake });
  const attention = new Attention({ ...base, ...browsing, ...teamwork });
  const viewModel = new ViewModel({ ...base, ...browsing, ...teamwork, attention, outcomes });
  const safekeeping = createSafekeeping({ ...base, ...browsing });
  const restorer: Restorer = new Restorer({
    ...base,
    restoreTranscript: safekeeping.restoreTranscript,
    tracker,
    reattacher,
    outcomes,
    leftovers: new Leftovers(base),
    preparer: new LaunchPreparer({ ...base, ...browsing, roleLaunch: teamwork.roleLaunch }),
    launcher: new Launcher(base),
    startCommands: new StartCommandRunner(base),
  });

  const handlers: RequestHandlers = {
    async reveal({ terminalIds, sessionId }) {
      if (sessionId === undefined) terminalIds.flatMap((id) => window.get(id)?.tab ?? [])[0]?.focus();
      else await browsing.navigator.act('show', sessionId);
      return environment.raiseWindow();
    },
    close: (sessionId) => browsing.navigator.act('close', sessionId),
    restore: environment.restoreHere,
    tool: teamwork.answerToolCall,
  };
  const requests = await serveRequests(socket, handlers, reportError).catch(reportError);

  const rescan = coalesce(async () => {
    await Promise.all([
      store.flush(),
      store.reload(),
      otherWindows.refresh(),
      checkouts.refresh(),
      observeShellHomes(base),
    ]);
    await browsing.refresh();
    agentStates.invalidate();
    await Promise.all([tracker.track(), teamwork.rescan(), attention.rescan()]);
    await presence.publish();
    await safekeeping.recovery.record();
    const terminalIds = window.terminals.filter(({ shell }) => shell).map(({ id }) => id);
    for (const id of spentRecords(otherWindows.all, { scope, terminalIds }, Date.now())) {
      await removeSocket(socketPathOf(id, sharedHome, platform));
      await presenceFiles.remove(id);
    }
  });
  Promise.all([
    observeShellHomes(base),
    tracker.track(),
    browsing.refresh(),
    presence.publish(),
    attention.rescan(),
  ]).catch(reportError);

  const running = disposeTogether(
    keepRescanning({
      rescan: () => void rescan().catch(reportError),
      changes: [window, store, liveSessions, otherWindows, teamwork.messageFiles, environment.settings].map(
        ({ onDidChange }) => onDidChange,
      ),
      pids: () => [...liveSessions.pids, ...otherWindows.living.map(({ host }) => host.pid)],
      probe: systemProbe,
    }),
    followTerminalEvents(base),
    followShownModes(base),
    recordLaunches(base),
    captureCommands(base),
    syncTabs(base),
    ...[
      presence,
      tracker,
      identifier,
      reattacher,
      adopter,
      safekeeping,
      attention,
      teamwork,
      agentStates,
      browsing,
      checkouts,
      liveSessions,
      otherWindows,
    ],
  );
  return {
    window,
    otherWindows,
    liveSessions,
    pastLaunches: base.pastLaunches,
    browsing,
    teamwork,
    adopter,
    assigner,
    identifier,
    reattacher,
    restorer,
    outcomes,
    attention,
    viewModel,
    agentStates,
    safekeeping,
    tracker,
    async shutDown() {
      running.dispose();
      requests?.dispose();
      await Promise.all([store.flush(), presence.close()]);
    },
  };
}
