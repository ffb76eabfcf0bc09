import { randomUUID } from 'node:crypto';
import { catchStaleCopies } from '../attention/accounts/staleCopies';
import { Attention } from '../attention/attention';
import { Collisions } from '../changes/live/collisions';
import { LiveEdits } from '../changes/live/liveEdits';
import { warnOfCollisions } from '../changes/live/warnings';
import { ChangesOnDemand } from '../changes/onDemand';
import { Works } from '../changes/works';
import { Handovers } from '../handover/handovers';
import { withGivenNames } from '../history/givenNames';
import { openHistory } from '../history/history';
import { TranscriptBackup } from '../history/kept/backup';
import { KeptCopies } from '../history/kept/keptCopies';
import { KeptHistory } from '../history/kept/keptHistory';
import { ConversationNotes } from '../history/notes';
import { openSearch } from '../history/search';
import { openHolders } from '../holder';
import { Hosts } from '../hosts/hosts';
import { HostTabs } from '../hosts/tabs';
import { HeldAgents } from '../keepAlive/heldAgents';
import { HeldLaunches } from '../keepAlive/heldLaunches';
import { offerKeepingAlive } from '../keepAlive/offer';
import { LaunchExecutor } from '../launch/executor';
import { InstalledAgents } from '../launch/installed';
import { Launcher } from '../launch/launcher';
import { LaunchFiles } from '../launch/launchFiles';
import { SetupMemory } from '../launch/newAgent/memory';
import { NewTerminals } from '../launch/newTerminals';
import { Opener } from '../launch/opener';
import { updateMarketplace } from '../launch/plugin';
import { LaunchPreparer } from '../launch/prepareLaunch';
import { RefusedFlags } from '../launch/refusedFlags';
import { Restorer } from '../launch/restorer';
import { AgentsFiles } from '../launch/roles/agentsFiles';
import { RoleDescriptions } from '../launch/roles/descriptions';
import { RoleLaunch } from '../launch/roles/roleLaunch';
import { RunningLaunches } from '../launch/runningLaunches';
import { SessionOpener } from '../launch/sessionOpener';
import { UnseenLauncher } from '../launch/unseenLauncher';
import { Visits } from '../launch/visits';
import { AuditLog, describeEntry } from '../messages/auditLog';
import { DeliveryLoop } from '../messages/deliveryLoop';
import { openMessageFiles } from '../messages/messageFile';
import { MessageQueue } from '../messages/queue';
import { SessionAssigner } from '../sessions/assigner';
import { Checkouts } from '../sessions/checkouts';
import { Dismissals } from '../sessions/dismissals';
import { Homes } from '../sessions/homes';
import { SessionIdentifier } from '../sessions/identifier';
import { keepKeyboardModes } from '../sessions/keyboardModes';
import { followGivenNames } from '../sessions/lastingNames';
import { LiveSessions } from '../sessions/liveSessions';
import { ManualLaunches } from '../sessions/manualLaunches';
import { SessionNavigator } from '../sessions/navigator';
import { PastLaunches, recordLaunches } from '../sessions/pastLaunches';
import { Quotas } from '../sessions/quota/quotas';
import { ShellHomes } from '../sessions/shellHomes';
import { followShownModes } from '../sessions/shownModes';
import { AgentStates } from '../sessions/state/agentStates';
import { StoppedTurns } from '../sessions/stoppedTurns';
import { SessionTargets } from '../sessions/targets';
import { followTerminalEvents } from '../sessions/terminalEvents';
import { withTerminalTitles } from '../sessions/titledHistory';
import { TitleSync } from '../sessions/titleSync';
import { SessionTracker } from '../sessions/tracker';
import { FlagSigner } from '../snapshots/flagSigner';
import { SnapshotOpener } from '../snapshots/opener';
import { recoverAtStart } from '../snapshots/recovery/comeBack';
import { Recovery } from '../snapshots/recovery/recovery';
import { SnapshotStore } from '../snapshots/store';
import { SnapshotTerminals } from '../snapshots/toWorkspace';
import { startUpkeep } from '../snapshots/upkeep';
import { CallCounter } from '../system/callCounter';
import { updateCommandLine } from '../system/commandLine';
import { digestOf } from '../system/digest';
import { disposeTogether, type Event } from '../system/events';
import { ownProcessId, systemProbe } from '../system/processes';
import { runQuery } from '../system/processes/query';
import { keepRescanning } from '../system/rescans';
import { coalesce } from '../system/scheduling';
import { TeamBuilder } from '../teams/builder';
import { CheckRunner } from '../teams/checks/runner';
import { Proposals } from '../teams/proposals';
import { keepSendingResults } from '../teams/results';
import { RoleSync } from '../teams/roleSync';
import { answerToolCall } from '../teams/toolRouter';
import { teamTools } from '../teams/tools';
import { Adopter } from '../terminals/adoption';
import { Leftovers } from '../terminals/leftovers';
import { Outcomes } from '../terminals/outcomes';
import { Reattacher } from '../terminals/reattacher';
import { captureCommands } from '../terminals/startCommands/capture';
import { CommandOffers } from '../terminals/startCommands/offers';
import { StartCommandRunner } from '../terminals/startCommands/runner';
import { TrustedCommands } from '../terminals/startCommands/trust';
import { syncTabs } from '../terminals/tabSync';
import { ThreadMemory } from '../threads/memory';
import { WindowThreads } from '../threads/windowThreads';
import { keepCounting } from '../usage/upkeep';
import { ViewModel } from '../view/viewModel';
import { OtherWindows } from '../windows/otherWindows';
import { PresenceFiles } from '../windows/presence';
import { PresencePublisher } from '../windows/publisher';
import { serveRequests, socketPathOf } from '../windows/requests';
import { Shells } from '../windows/shells';
import { removeSpentRecords } from '../windows/sweep';
import { ThisWindow } from '../windows/thisWindow';
import { warnOfDamage } from '../workspaces/damageWarning';
import { WorkspaceFiles } from '../workspaces/files';
import { PrivateValues } from '../workspaces/privateValues';
import { WorkspaceStore } from '../workspaces/store';
import { Targets } from '../workspaces/targets';
import { Checker } from '../worktrees/checker';
import { WorktreePreparer } from '../worktrees/preparer';
import { SharedCommands } from '../worktrees/sharedCommands';
import { ActionTable } from './actionTable';
import { commentsOnDemand } from './comments';
import { PageHost } from './pages/host';
import { Palette } from './palette';
import type { Places, Ports } from './ports';
import type { Served } from './serving';
import { keepSharingSettings } from './sharing';
import { followOldWindows, moveOldStorage } from './upgrade/moveOldStorage';

export interface App {
  readonly actions: ActionTable;
  readonly pages: PageHost;
  readonly palette: Pick<Palette, 'situation' | 'onDidChange'>;
  readonly store: WorkspaceStore;
  readonly agentStates: AgentStates;
  readonly opener: Pick<Opener, 'open'>;
  readonly outcomes: Pick<Outcomes, 'all'>;
  readonly attention: Pick<Attention, 'waiting' | 'waitingTitles' | 'onDidChange'>;
  readonly quotas: Pick<Quotas, 'state' | 'onDidChange'>;
  /** With a line for people, for each entry that this window adds to an audit log. */
  readonly onDidAudit: Event<string>;
  /** What the background peer lives for. `askedAt` is by `performance.now`. */
  readonly work: () => { readonly keepsAgents: boolean; readonly askedAt: number };
  /** For a window on another machine. It resolves once the agents here have been looked for. */
  readonly serve: () => Promise<Served>;
  readonly shutDown: () => Promise<void>;
}

/**
 * The one root: it makes a window's services, each from those above it, and knows nothing of the editor.
 * It is laid out by hand, so that each service takes a line or two.
 */
// prettier-ignore
export async function createApp(ports: Ports, places: Places): Promise<App> {
  const { ui, editor, tabs, apps, settings, processes, notifier, reportError } = ports;
  const { dataFolder, editorStorage, userHome, bundleFolder, platform, env, isBackground = false } = places;
  const [windowId, editorId] = [randomUUID(), digestOf(editorStorage, 16)];
  const scope = JSON.stringify([editorStorage, ...editor.folders()]);
  const installing = { dataFolder, userHome, bundleFolder, platform, runtime: process.execPath };

  const moving = { editorStorage, dataFolder, editorId, ui };
  await moveOldStorage(moving);

  // Workspaces and windows
  const files = new WorkspaceFiles(dataFolder);
  const store = new WorkspaceStore(files, reportError);
  store.onDidSetAside((damage) => warnOfDamage(damage, ui));
  const privateValues = new PrivateValues(dataFolder);
  const window = new ThisWindow();
  const targets = new Targets({ store, window, userHome, editor, ui });
  const shells = new Shells(processes);
  const presenceFiles = new PresenceFiles(dataFolder);
  const otherWindows = new OtherWindows({ windowId, presenceFiles, processes, shells, reportError });
  const homes = new Homes(() => ({ userHome, env, further: settings.furtherHomes() }));
  const notes = new ConversationNotes(dataFolder, reportError);
  const sharedCommands = new SharedCommands({ dataFolder, scope, settings, editor });
  await Promise.all([
    store.reload(), otherWindows.refresh().catch(reportError), homes.refresh(), notes.reload(), isBackground && sharedCommands.refresh(),
  ]);
  const socket = socketPathOf(windowId, dataFolder, platform);
  // Nobody knows of the socket until the presence is published, when all that answers on it has been made.
  const requests = await serveRequests(socket, {
    run: (name, argument) => actions.runForSocket(name, argument),
    tool: (call, signal) => answerToolCall(call, signal, toolParts),
  }, reportError).catch(reportError);
  const identity = {
    id: windowId, editorId, scope, socket, background: isBackground || undefined, remote: places.isRemote, findHost: () => ownProcessId(processes),
  };
  const presence = new PresencePublisher({ identity, window, tabs, editor, shells, presenceFiles, reportError });
  const predecessors = otherWindows.all.flatMap((other) => (!other.alive && other.presence.scope === scope ? other.presence : []));

  // Terminals
  const outcomes = new Outcomes();
  const reattacher = new Reattacher({ scope, tabs, shells, window, otherWindows, presence, store, processes, reportError });
  const adopter = new Adopter({ predecessors, tabs, shells, window, presence, store, processes, userHome, ui, reportError });
  const leftovers = new Leftovers({ predecessors, tabs, shells, window, ui, reportError });
  const trustedCommands = new TrustedCommands(dataFolder);
  const startCommands = new StartCommandRunner({ window, store, shells, trustedCommands, editor, ui });
  const offers = new CommandOffers({ adopter, targets, ui });

  // History
  const copies = new KeptCopies(dataFolder);
  const reader = ports.offThread(openHistory({ homes: homes.all, dataFolder }), dataFolder);
  const keptHistory = new KeptHistory(reader.history, copies, userHome);
  const history = withTerminalTitles(withGivenNames(keptHistory.history, notes), store);
  const search = openSearch({ history });
  const backup = new TranscriptBackup({ copies, dataFolder, editorId, userHome, store, notes, history, settings, ui, reportError });
  const askedFiles = new Set<string>();

  // Sessions
  const stoppedTurns = new StoppedTurns(dataFolder, reportError);
  const liveSessions = new LiveSessions({ homes, history, stoppedTurns, dataFolder, userHome, processes, platform, reportError });
  const checkouts = new Checkouts(reportError);
  const quotas = new Quotas({ dataFolder, userHome, homes, liveSessions, settings, reportError });
  const agentStates = new AgentStates({
    store, window, presence, otherWindows, shells, tabs, liveSessions, outcomes, checkouts, quotas, apps,
  });
  const pastLaunches = new PastLaunches(dataFolder);
  const manualLaunches = new ManualLaunches({ store, privateValues, processes, userHome });
  const tracker = new SessionTracker({ window, store, liveSessions, manualLaunches, userHome, reportError });
  const assigner = new SessionAssigner({ window, otherWindows, store, liveSessions, tracker, userHome, ui });
  const identifier = new SessionIdentifier({
    window, otherWindows, shells, store, liveSessions, tracker, manualLaunches, assigner, processes, ui, reportError,
  });
  const titleSync = new TitleSync({ store, history, liveSessions, userHome, reportError });
  const dismissals = new Dismissals();
  const navigator = new SessionNavigator({ agentStates, window, shells, apps });
  const sessionTargets = new SessionTargets(history, liveSessions, ui);

  // Holders
  const holders = openHolders({ dataFolder, bundleFolder, platform, processes, reportError });
  const heldAgents = new HeldAgents({
    holders, isBackground, store, window, otherWindows, presence, shells, liveSessions, outcomes, processes, settings, editor, reportError,
  });
  const heldLaunches = new HeldLaunches({ holders, dataFolder, bundleFolder, env, store, settings, editor, ui });
  const callerVariables = new Map<string, NodeJS.ProcessEnv>();

  // Launch
  const worktrees = new WorktreePreparer({ dataFolder, trustedCommands, settings: isBackground ? sharedCommands : settings, editor, ui });
  const installed = new InstalledAgents({ settings, apps, userHome });
  const descriptions = new RoleDescriptions(dataFolder, reportError);
  const launchFiles = new LaunchFiles({ dataFolder, editorId, isBackground, userHome, platform, env, callerVariables, bundleFolder, settings });
  const agentsFiles = new AgentsFiles({ dataFolder, store, window, descriptions, editor, ui, reportError });
  const roleLaunch = new RoleLaunch({ store, descriptions, launchFiles, agentsFiles, userHome, platform, reportError });
  const runningLaunches = new RunningLaunches({ launchFiles, agentStates, processes });
  const refusedFlags = new RefusedFlags({ userHome, platform, env });
  const preparer = new LaunchPreparer({ roleLaunch, refusedFlags, titleSync, store, privateValues, userHome, bundleFolder });
  const executor = new LaunchExecutor({
    store, window, otherWindows, presence, presenceFiles, holders, liveSessions, pastLaunches, keptCopies: keptHistory, preparer, settings, userHome,
  });
  const launcher = isBackground
    ? new UnseenLauncher({ holders, heldAgents, heldLaunches, callerVariables, window, presence, userHome, platform, env })
    : new Launcher({ tabs, shells, store, window, presence, holders, heldAgents, heldLaunches, processes, platform });
  const restorer = new Restorer({
    store, window, shells, tracker, reattacher, leftovers, executor, launcher, refusedFlags, outcomes, startCommands, targets, ui,
    heldAgents, userHome, reportError,
  });
  const opener = new Opener({ store, window, otherWindows, restorer, reattacher, outcomes, ui, reportError });
  const newTerminals = new NewTerminals({ store, privateValues, history, targets, opener, worktrees, settings, userHome, editor, ui });
  const setupMemory = new SetupMemory(dataFolder, reportError);
  const messageFiles = openMessageFiles(dataFolder, reportError);
  const visits = new Visits({ tabs, window, store, history, messageFiles, reportError });
  const sessionOpener = new SessionOpener({
    store, privateValues, processes, liveSessions, agentStates, pastLaunches, navigator, installed, adopter,
    targets, opener, visits, tabs, userHome, bundleFolder, ui,
  });

  // Messages
  const audit = new AuditLog(dataFolder, reportError);
  const messageQueue = new MessageQueue({ messageFiles, audit, launchFiles, installed, platform });
  const deliveryLoop = new DeliveryLoop({
    store, messageFiles, messageQueue, audit, liveSessions, agentStates, runningLaunches, opener, reportError,
  });
  const handovers = new Handovers({ dataFolder, store, notes, messageFiles, messageQueue, audit, agentStates, ui, reportError });

  // Hosts
  const hosts = new Hosts({ ...places, editor, ui, reportError });
  const hostTabs = new HostTabs({ ...places, hosts, tabs, ui });

  // Attention and teams
  const attention = new Attention({
    dataFolder, agentStates, liveSessions, dismissals, navigator, history, audit, launchFiles, settings, editor, ui, reportError,
    otherWindows, quotas, notifier, userHome, env, messageFiles, hosts, hostTabs,
  });
  const roleSync = new RoleSync({
    agentStates, liveSessions, descriptions, runningLaunches, messageFiles, messageQueue, ui, reportError,
  });
  const proposals = new Proposals({ dataFolder, store, messageQueue, audit, reportError });
  const checker = new Checker({ dataFolder, env, trustedCommands, settings: sharedCommands, processes, tabs, editor, ui, reportError });
  const checks = new CheckRunner({ messageFiles, messageQueue, agentStates, audit, checker, worktrees, editor, ui, reportError });
  const builder = new TeamBuilder({ dataFolder, store, proposals, descriptions, worktrees, checker, installed, settings });
  const tools = teamTools({ agentStates, messageFiles, messageQueue, audit, proposals, checks, history, ui });
  const toolParts = { store, launchFiles, audit, tools, calls: new CallCounter() };

  // Changes
  const works = new Works({ history, dataFolder, reportError });
  const changes = new ChangesOnDemand({ works, history, dataFolder, editor });
  const liveEdits = new LiveEdits({ agentStates, history, works, reportError });
  const collisions = new Collisions({ liveSessions, liveEdits, editor, platform, reportError });

  // Snapshots and threads
  const snapshotStore = new SnapshotStore(dataFolder, userHome);
  const flagSigner = (): Promise<FlagSigner> => FlagSigner.open(dataFolder);
  const snapshots = {
    flagSigner, history, keptCopies: keptHistory.dryRun, store, window, otherWindows, holders, liveSessions, pastLaunches, settings, userHome,
  };
  const snapshotTerminals = new SnapshotTerminals({ store, privateValues });
  const snapshotOpener = new SnapshotOpener({ snapshots, snapshotTerminals, opener, ui });
  const recovery = new Recovery({
    dataFolder, editorId, windowId, store, presence, otherWindows, liveSessions, agentStates, processes, snapshotStore, flagSigner,
    heldAgents, isBackground, userHome, platform, reportError,
  });
  const recoveryParts = { store, scope, window, recovery, snapshotOpener, settings, ui };
  const threadMemory = new ThreadMemory({ dataFolder, userHome, configHome: env.XDG_CONFIG_HOME }, reportError);
  const threads = new WindowThreads(threadMemory, editor, agentStates);

  // Actions and pages. Their code loads when they are first used, and each takes what it needs of `parts`.
  const viewModel = new ViewModel({
    store, window, liveSessions, agentStates, attention, collisions, messageFiles, recovery, outcomes, dismissals, installed, quotas,
    homes, hosts,
  });
  const comments = commentsOnDemand({ ...ports, dataFolder });
  const parts = {
    ...ports, ...places, installing, pluginSource: installing,
    store, files, privateValues, window, otherWindows, targets, shells, scope, outcomes, adopter,
    history, keptHistory, notes, askedFiles, search, backup,
    homes, restorer, liveSessions, agentStates, assigner, identifier, dismissals, navigator, sessionTargets,
    worktrees, installed, descriptions, launchFiles, runningLaunches, opener, newTerminals, setupMemory, sessionOpener,
    messageFiles, messageQueue, audit, attention, roleSync, proposals, builder, checker, works, changes,
    snapshots, snapshotStore, snapshotTerminals, snapshotOpener, recovery, threads, liveEdits, collisions, viewModel,
    handovers, tracker, pastLaunches, refusedFlags, holders, heldAgents, callerVariables, hosts, hostTabs,
    reply: (argument: object): Promise<unknown> => actions.run('reply', argument),
  };
  const actions = new ActionTable([
    async () => (await import('./features/everyday')).features.map((make) => make(parts)),
    async () => {
      const { features, WorktreeCleanup } = await import('./features/teams');
      const cleanup = new WorktreeCleanup(parts);
      return features.map((make) => make({ ...parts, cleanup }));
    },
    async () => {
      const [{ features }, loaded] = await Promise.all([import('./features/changes'), changes.load()]);
      return features.map((make) => make({ ...parts, changes: loaded }));
    },
    async () => {
      const { features, ThreadTargets } = await import('./features/threads');
      const threadTargets = new ThreadTargets(threads, targets, userHome, ui);
      return features.map((make) => make({ ...parts, threadTargets }));
    },
    async () => {
      const { features, replierOf } = await import('./features/comments');
      return features.map((make) => make({ ...parts, comments, replier: replierOf(parts) }));
    },
    async () => (await import('./features/handover')).features.map((make) => make(parts)),
    async () => (await import('./features/driving')).features.map((make) => make(parts)),
    async () => (await import('./features/hosts')).features.map((make) => make(parts)),
    async () => (await import('./features/rare')).features.map((make) => make(parts)),
  ], {
    ...ports,
    loadOnHost: async () => (await import('./features/hosts')).hostAgentActions(parts),
    isOwnSession: async (id) => !hosts.placeOf(id) && (await history.find(id)) !== undefined,
  });
  const pages = new PageHost({ ...parts, actions });
  const palette = new Palette({ viewModel, store, window, tabs, recovery, proposals, threads, liveEdits, reportError });

  // What runs by itself
  const shellHomes = new ShellHomes({ window, store, liveSessions, processes, settings, userHome, platform, runQuery });
  const rescan = coalesce(async () => {
    shellHomes.observe().catch(reportError);
    await Promise.all([store.flush(), store.reload(), otherWindows.refresh().catch(reportError), checkouts.refresh()]);
    await Promise.all([liveSessions.rescan(), installed.refresh(), reattacher.reconsider(), heldAgents.review().catch(reportError)]);
    agentStates.invalidate();
    await Promise.all([
      tracker.track(), messageFiles.reload(), proposals.files.reload(), agentsFiles.refresh(), audit.flush(), attention.rescan(),
      palette.rescan().catch(reportError), notes.reload(), checker.scratches.sweep(), quotas.refresh(),
    ]);
    await presence.publish();
    await recovery.record();
    await removeSpentRecords({ otherWindows, window, presenceFiles, scope, isAwaited: recovery.isAwaited, dataFolder, platform });
  });
  const running = disposeTogether(
    keepRescanning({
      rescan: () => void rescan().catch(reportError),
      changes: [window, store, liveSessions, otherWindows, messageFiles, settings].map(({ onDidChange }) => onDidChange),
      pids: () => [...liveSessions.pids, ...otherWindows.living.flatMap(({ host, elsewhere }) => (elsewhere ? [] : host.pid))],
      probe: systemProbe,
    }),
    liveSessions.onDidChange(() => dismissals.review(liveSessions.all)),
    followTerminalEvents({ tabs, window, store, liveSessions, reportError }),
    followShownModes({ tabs, onDidPrintHeld: heldAgents.onDidPrint, window, store, pastLaunches, reportError }),
    keepKeyboardModes({ tabs, window, store, tracker, processes, platform, runQuery, reportError }),
    recordLaunches({ pastLaunches, liveSessions, processes, reportError }),
    captureCommands({ tabs, window, store, processes, offers, reportError }),
    syncTabs({ tabs, window, store }),
    keepSendingResults({ store, messageFiles, messageQueue, audit, agentStates, reportError }),
    startUpkeep({ dataFolder, store, window, otherWindows, liveSessions, recovery, backup, keptHistory, notes, settings, snapshotStore, reportError }),
    followGivenNames({ store, notes, keptHistory, liveSessions, userHome, reportError }),
    warnOfCollisions({ dataFolder, collisions, agentStates, settings, editor, ui, reportError }), collisions, liveEdits,
    keepCounting({ history, dataFolder, reportError }),
    catchStaleCopies(parts),
    followOldWindows(otherWindows, moving, reportError),
    comments, handovers, hosts,
    ...(isBackground ? [] : [
      keepSharingSettings({ dataFolder, editorId, settings, sharedCommands, agentStates, reportError }),
      offerKeepingAlive({ predecessors, dataFolder, store, agentStates, holders, settings, ui, reportError }),
    ]),
    heldAgents.onDidReview(() => heldAgents.hasSeenAny && void sharedCommands.refresh().catch(reportError)), heldAgents,
    pages, palette, threads, recovery, proposals, roleSync, attention, checks, deliveryLoop, messageFiles, agentsFiles, descriptions, titleSync,
    visits, identifier, tracker, agentStates, checkouts, quotas, liveSessions, adopter, reattacher, presence, otherWindows, notes, store, reader, works,
  );
  const isOpen = (id: string): boolean => Boolean(window.get(id)) || otherWindows.holdings.some(({ terminalId }) => terminalId === id);
  async function takeOverHeld(): Promise<void> {
    await heldAgents.review();
    if (isBackground || !heldAgents.hasSeenAny) return;
    const { comeBackToHeld } = await import('../attention/comingBack');
    await Promise.all([comeBackToHeld({ ...parts, predecessors, reattacher }), heldLaunches.renew()]);
  }
  for (const work of [
    takeOverHeld(), shellHomes.observe(), tracker.track(), installed.refresh(), presence.publish(), attention.rescan(), agentsFiles.refresh(),
    launchFiles.discardSpent(store, isOpen, liveSessions.running), palette.rescan(), checker.scratches.sweep(),
    // The background peer may be of an earlier build than the editor.
    ...(isBackground ? [] : [recoverAtStart(recoveryParts), updateCommandLine(installing), updateMarketplace(installing)]),
  ]) work.catch(reportError);

  return {
    actions, pages, palette, store, agentStates, opener, outcomes, attention, quotas,
    onDidAudit: (listener) =>
      audit.onDidRecord(({ workspaceId, entry }) => listener(describeEntry(store.get(workspaceId)?.name ?? workspaceId, entry))),
    work: () => ({ keepsAgents: window.terminals.length > 0, askedAt: actions.askedAt }),
    async serve() {
      const [{ serve }] = await Promise.all([import('./serving'), heldAgents.review().catch(reportError), liveSessions.refresh()]);
      await Promise.all([attention.rescan(), checkouts.refresh(), messageFiles.reload()]);
      return serve({ ...parts, actions });
    },
    async shutDown() {
      running.dispose();
      requests?.dispose();
      await Promise.all([store.flush(), presence.close().catch(reportError), checker.close(), heldAgents.close(), hosts.close()]);
      if (isBackground && window.terminals.length === 0) await presenceFiles.remove(windowId);
    },
  };
}
