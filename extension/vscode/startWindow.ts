import { homedir } from 'node:os';
import * as l10n from '@vscode/l10n';
import * as vscode from 'vscode';
import { type App, createApp } from '../app/createApp';
import { offThreadIn } from '../app/offThread';
import type { ReportError } from '../system/errors';
import { Emitter } from '../system/events';
import { tellOfFaults } from '../system/faults';
import { createNotifier, desktopOf } from '../system/notifier';
import { dataFolderOf } from '../system/paths';
import { createProcesses } from '../system/processes';
import type { PageRequest } from '../system/ui';
import { ActiveTabLock } from './activeTabLock';
import { agentApps } from './agentApps';
import { provideBriefLens } from './briefLens';
import { registerCommands } from './commands';
import { provideConversationLinks } from './conversationLinks';
import { EditorDiffsOnDemand } from './diffs/onDemand';
import { leaveCursorItsKeys } from './editorKeys';
import { EditorTabs } from './editorTabs';
import { EditorWindow } from './editorWindow';
import { EditorFrames } from './frames';
import { provideMadeTexts } from './madeTexts';
import { followSituation } from './paletteContext';
import { showQuotaMeter } from './quotaMeter';
import { agentSettings } from './settings';
import { Sidebar } from './sidebar';
import { createUi } from './ui';
import { showWaitingCount } from './waitingCount';

/** Hands VS Code's adapters to `createApp`, and gives the editor what that makes. */
export async function startWindow(context: vscode.ExtensionContext): Promise<App> {
  if (vscode.l10n.bundle) l10n.config({ contents: vscode.l10n.bundle });
  const log = vscode.window.createOutputChannel('AI Workspace', { log: true });
  const auditChannel = vscode.window.createOutputChannel(l10n.t('AI Workspace — Orchestration'));
  const pageRequests = new Emitter<PageRequest>();
  const sidebar = new Sidebar();
  const diffs = new EditorDiffsOnDemand(context.workspaceState);
  leaveCursorItsKeys();
  const activeTabLock = new ActiveTabLock();
  const ui = createUi({
    activeTabLock,
    sidebar,
    diffs,
    memory: context.globalState,
    auditChannel,
    onPageRequest: (request) => pageRequests.fire(request),
  });
  const tellIfFault = tellOfFaults((advice) => ui.notify('warning', advice));
  const reportError: ReportError = (error) => {
    log.error(error instanceof Error ? error : String(error));
    tellIfFault(error);
  };

  const { platform, env } = process;
  const processes = createProcesses(platform);
  const notifier = createNotifier(desktopOf(platform, env, vscode.env.remoteName), env);
  const tabs = new EditorTabs(activeTabLock, processes, reportError);
  const editor = new EditorWindow(tabs, context.environmentVariableCollection);
  const frames = new EditorFrames(context.extensionUri);
  context.subscriptions.push(log, auditChannel, tabs, editor, diffs);

  const bundleFolder = context.asAbsolutePath('dist');
  const offThread = offThreadIn(bundleFolder, vscode.l10n.bundle);
  const userHome = homedir();
  const app = await createApp(
    {
      ui,
      editor,
      tabs,
      frames,
      diffs,
      apps: agentApps,
      settings: agentSettings,
      processes,
      notifier,
      offThread,
      reportError,
    },
    {
      isRemote: vscode.env.remoteName !== undefined,
      translations: vscode.l10n.bundle,
      editorStorage: context.globalStorageUri.fsPath,
      dataFolder: dataFolderOf(env, userHome),
      userHome,
      bundleFolder,
      platform,
      env,
    },
  );

  const { actions, pages } = app;
  context.subscriptions.push(
    registerCommands(actions, diffs, ui),
    sidebar.provide(app, frames),
    frames.reviveTabs(pages),
    followSituation(app),
    showWaitingCount(app),
    showQuotaMeter(app),
    provideConversationLinks(),
    provideBriefLens(),
    pageRequests.event((request) => void pages.open(request)),
    app.onDidAudit((line) => auditChannel.appendLine(line)),
    provideMadeTexts((key) => pages.readText(key)),
  );
  diffs.revive().catch(reportError);
  if (app.store.workspaces.length === 0) sidebar.introduce(context.globalState).catch(reportError);
  return app;
}
