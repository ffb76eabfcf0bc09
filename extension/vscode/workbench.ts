import type * as vscode from 'vscode';
import type { Core, Environment } from '../core';
import { SnapshotTerminals } from '../snapshots/toWorkspace';
import { updateCommandLine } from '../system/commandLine';
import type { ReportError } from '../system/errors';
import type { Processes } from '../system/processes';
import { ThreadMemory } from '../threads/memory';
import { updateMarketplace } from '../threads/plugin';
import { WindowThreads } from '../threads/windowThreads';
import type { WorkspaceFiles } from '../workspaces/files';
import type { PrivateValues } from '../workspaces/privateValues';
import type { WorkspaceStore } from '../workspaces/store';
import { agentApps } from './agentApps';
import { openAuditChannel } from './auditChannel';
import { provideBaseVersions } from './changesEditor';
import { activationCommands } from './commands/activation';
import { attentionCommands } from './commands/attention';
import { cleaningCommands } from './commands/cleaning';
import { commandLineCommands } from './commands/commandLine';
import { importCommands } from './commands/importing';
import { keptConversationCommands } from './commands/keptConversations';
import { landingCommands } from './commands/landing';
import { membershipCommands } from './commands/membership';
import { newTerminalCommands } from './commands/newTerminals';
import { Opener } from './commands/opener';
import { recoverAtStart, recoveryCommands } from './commands/recovery';
import { registerCommands } from './commands/register';
import { roleCommands } from './commands/roles';
import { SessionOpener } from './commands/sessionOpener';
import { sessionCommands } from './commands/sessions';
import { SessionTargets } from './commands/sessionTargets';
import { SnapshotOpener } from './commands/snapshotOpener';
import { snapshotCommands } from './commands/snapshots';
import { Targets } from './commands/targets';
import { teamCommands } from './commands/teams';
import { terminalCommands } from './commands/terminals';
import { threadAgentCommands } from './commands/threadAgents';
import { threadCommands } from './commands/threads';
import { ThreadTargets } from './commands/threadTargets';
import { transcriptCommands } from './commands/transcripts';
import { workspaceCommands } from './commands/workspaces';
import { provideConversationLinks } from './conversationLinks';
import { Dashboard } from './dashboard';
import type { EditorTabs } from './editorTabs';
import type { FolderPicker } from './folderPicker';
import { ReviewEditors } from './reviewEditors';
import { setUpTask } from './setUpTask';
import { TranscriptViewers } from './transcriptViewer';
import { showWaitingCount } from './waitingCount';
import { windowFolders } from './windowFolders';

interface Base {
  readonly places: Pick<Environment, 'sharedHome' | 'userHome' | 'platform' | 'bundleFolder'>;
  readonly scope: string;
  readonly storage: string;
  readonly files: WorkspaceFiles;
  readonly store: WorkspaceStore;
  readonly tabs: EditorTabs;
  readonly processes: Processes;
  readonly privateValues: PrivateValues;
  readonly folderPicker: FolderPicker;
  readonly reportError: ReportError;
}

/** Adds our views and commands to the editor. */
export function furnishWorkbench(
  context: vscode.ExtensionContext,
  core: Core,
  base: Base,
): Pick<SnapshotOpener, 'restore'> {
  const { extensionUri } = context;
  const { places, scope, store, privateValues, folderPicker, reportError } = base;
  const { browsing, teamwork, safekeeping } = core;
  const { history } = browsing;
  const { liveSessions, agentStates } = core;
  const threadMemory = new ThreadMemory({ ...places, configHome: process.env.XDG_CONFIG_HOME }, reportError);
  const threads = new WindowThreads(threadMemory, windowFolders);
  const dashboard = new Dashboard({ ...core, ...browsing, ...teamwork, threads, extensionUri, reportError });
  const viewers = new TranscriptViewers({
    extensionUri,
    history,
    isLive: (id) => agentStates.ofSession(id) !== undefined,
    onDidChangeLive: liveSessions.onDidChange,
    reportError,
  });
  const targets = new Targets(store, core.window);
  const opener = new Opener({ ...core, store, reportError });
  const auditChannel = openAuditChannel(teamwork.audit, store);
  const reviewEditors = new ReviewEditors({
    ...{ ...teamwork, extensionUri, store, reportError },
    setUp: setUpTask,
    async launch(workspaceId, ids) {
      const workspace = store.get(workspaceId);
      if (workspace) await opener.open(workspace, ids, (restorer) => restorer.restore(ids, { isNew: true }));
    },
  });
  const snapshotTerminals = new SnapshotTerminals({ store, privateValues });
  const snapshotOpener = new SnapshotOpener({ ...safekeeping, snapshotTerminals, opener });
  const installing = { ...places, runtime: process.execPath };
  const parts = {
    ...base,
    ...core,
    ...safekeeping,
    snapshotTerminals,
    snapshotOpener,
    ...browsing,
    ...teamwork,
    auditChannel,
    reviewEditors,
    targets,
    opener,
    viewers,
    apps: agentApps,
    threads,
    threadTargets: new ThreadTargets(threads, folderPicker),
    pluginSource: installing,
    sessionTargets: new SessionTargets(history, liveSessions),
  };
  const commands = registerCommands(
    {
      openDashboard: () => dashboard.showInSidebar(),
      openDashboardInEditor: () => dashboard.showInEditor(),
      ...workspaceCommands(parts),
      ...activationCommands(parts),
      ...importCommands(parts),
      ...terminalCommands(parts),
      ...membershipCommands(parts),
      ...newTerminalCommands(parts),
      ...sessionCommands({ ...parts, sessionOpener: new SessionOpener(parts) }),
      ...transcriptCommands(parts),
      ...keptConversationCommands(parts),
      ...roleCommands(parts),
      ...teamCommands(parts),
      ...landingCommands(parts),
      ...cleaningCommands(parts),
      ...attentionCommands(parts),
      ...snapshotCommands(parts),
      ...recoveryCommands({ ...parts, scope }),
      ...threadCommands(parts),
      ...threadAgentCommands(parts),
      ...commandLineCommands(installing, context.environmentVariableCollection),
    },
    reportError,
  );
  context.subscriptions.push(
    dashboard,
    viewers,
    reviewEditors,
    auditChannel,
    threads,
    provideBaseVersions(),
    provideConversationLinks(),
    showWaitingCount(core.attention),
    commands,
  );
  recoverAtStart({ ...parts, scope }).catch(reportError);
  updateCommandLine(installing).catch(reportError);
  updateMarketplace(installing).catch(reportError);
  return snapshotOpener;
}
