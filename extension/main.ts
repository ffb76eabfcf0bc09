import { randomUUID } from 'node:crypto';
import { homedir } from 'node:os';
import * as l10n from '@vscode/l10n';
import * as vscode from 'vscode';
import { createCore } from './core';
import { TrustedCommands } from './startCommands/trust';
import type { ReportError } from './system/errors';
import { sharedHomeOf } from './system/paths';
import { createProcesses } from './system/processes';
import { adoptionNotices } from './vscode/adoptionNotices';
import { agentApps } from './vscode/agentApps';
import { activationCommands } from './vscode/commands/activation';
import { importCommands } from './vscode/commands/importing';
import { membershipCommands } from './vscode/commands/membership';
import { newTerminalCommands } from './vscode/commands/newTerminals';
import { Opener } from './vscode/commands/opener';
import { registerCommands } from './vscode/commands/register';
import { SessionOpener } from './vscode/commands/sessionOpener';
import { sessionCommands } from './vscode/commands/sessions';
import { SessionTargets } from './vscode/commands/sessionTargets';
import { Targets } from './vscode/commands/targets';
import { terminalCommands } from './vscode/commands/terminals';
import { transcriptCommands } from './vscode/commands/transcripts';
import { workspaceCommands } from './vscode/commands/workspaces';
import { Dashboard } from './vscode/dashboard';
import { EditorTabs } from './vscode/editorTabs';
import { FolderPicker } from './vscode/folderPicker';
import { restoreDialogs } from './vscode/restoreDialogs';
import { sessionDialogs } from './vscode/sessionDialogs';
import { agentSettings } from './vscode/settings';
import { warnOfDamage } from './vscode/storeWarnings';
import { TranscriptViewers } from './vscode/transcriptViewer';
import { trustDialogs } from './vscode/trustDialogs';
import { raiseThisWindow } from './vscode/windowRequests';
import { WorkspaceFiles } from './workspaces/files';
import { PrivateValues } from './workspaces/privateValues';
import { WorkspaceStore } from './workspaces/store';

/** `deactivate` takes no argument, so this is the one piece of module state. */
let shutDown: (() => Promise<void>) | undefined;

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  if (vscode.l10n.bundle) l10n.config({ contents: vscode.l10n.bundle });
  const log = vscode.window.createOutputChannel('AI Workspace', { log: true });
  const reportError: ReportError = (error) => log.error(error instanceof Error ? error : String(error));

  const storage = context.globalStorageUri.fsPath;
  const userHome = homedir();
  const processes = createProcesses(process.platform);
  const tabs = new EditorTabs(reportError);
  const files = new WorkspaceFiles(storage);
  const store = new WorkspaceStore(files, reportError);
  const privateValues = new PrivateValues(storage);
  const folderPicker = new FolderPicker(context.globalState, store);
  context.subscriptions.push(log, tabs, store, store.onDidSetAside(warnOfDamage));

  const folders = vscode.workspace.workspaceFolders?.map(({ uri }) => uri.fsPath) ?? [];
  const core = await createCore({
    windowId: randomUUID(),
    scope: JSON.stringify([storage, ...folders]),
    sharedHome: sharedHomeOf(process.env, userHome),
    userHome,
    platform: process.platform,
    processes,
    tabs,
    store,
    privateValues,
    settings: agentSettings,
    trustedCommands: new TrustedCommands(storage),
    questions: { ...restoreDialogs(folderPicker), ...trustDialogs, ...sessionDialogs },
    notices: adoptionNotices,
    apps: agentApps,
    raiseWindow: raiseThisWindow,
    reportError,
  });
  shutDown = core.shutDown;

  const { extensionUri } = context;
  const { browsing } = core;
  const { history, discovery, navigator } = browsing;
  const dashboard = new Dashboard(extensionUri, core.viewModel, browsing, reportError);
  const viewers = new TranscriptViewers({
    extensionUri,
    history,
    isLive: (id) => navigator.find(id) !== undefined,
    onDidChangeLive: discovery.onDidChange,
    reportError,
  });
  const targets = new Targets(store, core.window);
  const opener = new Opener({ ...core, store, reportError });
  const parts = {
    ...core,
    ...browsing,
    storage,
    files,
    store,
    tabs,
    processes,
    privateValues,
    folderPicker,
    targets,
    opener,
    viewers,
    apps: agentApps,
    sessionTargets: new SessionTargets(history, discovery),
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
    },
    reportError,
  );
  context.subscriptions.push(dashboard, viewers, commands);
}

export async function deactivate(): Promise<void> {
  await shutDown?.();
}
