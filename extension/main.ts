import { randomUUID } from 'node:crypto';
import { homedir } from 'node:os';
import * as l10n from '@vscode/l10n';
import * as vscode from 'vscode';
import { createCore } from './core';
import { RestoreItem } from './snapshots/items';
import { TrustedCommands } from './terminals/startCommands/trust';
import type { ReportError } from './system/errors';
import { tellOfFaults } from './system/faults';
import { parseOrThrow } from './system/json';
import { sharedHomeOf } from './system/paths';
import { createProcesses } from './system/processes';
import { adoptionNotices } from './vscode/adoptionNotices';
import { commandNotices } from './vscode/commandNotices';
import { agentApps } from './vscode/agentApps';
import { alerter } from './vscode/alerter';
import { EditorTabs } from './vscode/editorTabs';
import { expiryNotices } from './vscode/expiryNotices';
import { FolderPicker } from './vscode/folderPicker';
import { EditorGaze } from './vscode/gaze';
import { notify } from './vscode/notify';
import { restoreDialogs } from './vscode/restoreDialogs';
import { sessionDialogs } from './vscode/sessionDialogs';
import { agentSettings } from './vscode/settings';
import { setUpTask } from './vscode/setUpTask';
import { warnOfDamage } from './vscode/storeWarnings';
import { teamNotices } from './vscode/teamNotices';
import { trustDialogs } from './vscode/trustDialogs';
import { windowFolders } from './vscode/windowFolders';
import { raiseThisWindow } from './vscode/windowRequests';
import { furnishWorkbench } from './vscode/workbench';
import { WorkspaceFiles } from './workspaces/files';
import { PrivateValues } from './workspaces/privateValues';
import { WorkspaceStore } from './workspaces/store';

/** `deactivate` takes no argument, so this is the one piece of module state. */
let shutDown: (() => Promise<void>) | undefined;

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  if (vscode.l10n.bundle) l10n.config({ contents: vscode.l10n.bundle });
  const log = vscode.window.createOutputChannel('AI Workspace', { log: true });
  const tellIfFault = tellOfFaults((advice) => notify('warning', advice));
  const reportError: ReportError = (error) => {
    log.error(error instanceof Error ? error : String(error));
    tellIfFault(error);
  };

  const storage = context.globalStorageUri.fsPath;
  const userHome = homedir();
  const processes = createProcesses(process.platform);
  const tabs = new EditorTabs(processes, reportError);
  const gaze = new EditorGaze(tabs);
  const files = new WorkspaceFiles(storage);
  const store = new WorkspaceStore(files, reportError);
  const privateValues = new PrivateValues(storage);
  const folderPicker = new FolderPicker(context.globalState, store);
  context.subscriptions.push(log, tabs, gaze, store, store.onDidSetAside(warnOfDamage));

  const scope = JSON.stringify([storage, ...windowFolders.all()]);
  const places = {
    sharedHome: sharedHomeOf(process.env, userHome),
    userHome,
    platform: process.platform,
    bundleFolder: context.asAbsolutePath('dist'),
  };
  const core = await createCore({
    ...places,
    windowId: randomUUID(),
    scope,
    processes,
    tabs,
    store,
    privateValues,
    settings: agentSettings,
    trustedCommands: new TrustedCommands(storage),
    questions: { ...restoreDialogs(folderPicker), ...trustDialogs, ...sessionDialogs },
    notices: { ...adoptionNotices, ...commandNotices, ...teamNotices, ...expiryNotices },
    storage,
    gaze,
    alerter,
    setUp: setUpTask,
    apps: agentApps,
    raiseWindow: raiseThisWindow,
    restoreHere: (items): Promise<unknown> => workbench.restore(parseOrThrow(RestoreItem.array(), items)),
    reportError,
  });
  shutDown = core.shutDown;

  const workbench = furnishWorkbench(context, core, {
    places,
    scope,
    storage,
    files,
    store,
    tabs,
    processes,
    privateValues,
    folderPicker,
    reportError,
  });
}

export async function deactivate(): Promise<void> {
  await shutDown?.();
}
