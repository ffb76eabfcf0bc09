import { homedir } from 'node:os';
import * as l10n from '@vscode/l10n';
import * as vscode from 'vscode';
import { type App, createApp } from './app/createApp';
import type { Ports } from './app/ports';
import { HistoryWorker } from './history/worker/historyWorker';
import type { ReportError } from './system/errors';
import { Emitter } from './system/events';
import { tellOfFaults } from './system/faults';
import { createNotifier, desktopOf } from './system/notifier';
import { dataFolderOf } from './system/paths';
import { createProcesses } from './system/processes';
import type { PageRequest } from './system/ui';
import { agentApps } from './vscode/agentApps';
import { registerCommands } from './vscode/commands';
import { provideConversationLinks } from './vscode/conversationLinks';
import { leaveCursorItsKeys } from './vscode/editorKeys';
import { EditorTabs } from './vscode/editorTabs';
import { EditorWindow } from './vscode/editorWindow';
import { EditorFrames } from './vscode/frames';
import { followSituation } from './vscode/paletteContext';
import { agentSettings } from './vscode/settings';
import { Sidebar } from './vscode/sidebar';
import { createUi, MADE_TEXT_SCHEME } from './vscode/ui';
import { showWaitingCount } from './vscode/waitingCount';

/** `deactivate` takes no argument, so this is the one piece of module state. */
let app: App | undefined;

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  if (vscode.l10n.bundle) l10n.config({ contents: vscode.l10n.bundle });
  const log = vscode.window.createOutputChannel('AI Workspace', { log: true });
  const auditChannel = vscode.window.createOutputChannel(l10n.t('AI Workspace — Orchestration'));
  const pageRequests = new Emitter<PageRequest>();
  const sidebar = new Sidebar();
  leaveCursorItsKeys();
  const ui = createUi({
    sidebar,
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
  const tabs = new EditorTabs(processes, reportError);
  const editor = new EditorWindow(tabs, context.environmentVariableCollection);
  const frames = new EditorFrames(context.extensionUri);
  context.subscriptions.push(log, auditChannel, tabs, editor);

  const offThread: Ports['offThread'] = (history, cacheFolder) =>
    new HistoryWorker(history, context.asAbsolutePath('dist/history-worker.cjs'), {
      cacheFolder,
      translations: vscode.l10n.bundle,
    });

  const userHome = homedir();
  app = await createApp(
    {
      ui,
      editor,
      tabs,
      frames,
      apps: agentApps,
      settings: agentSettings,
      processes,
      notifier,
      offThread,
      reportError,
    },
    {
      editorStorage: context.globalStorageUri.fsPath,
      dataFolder: dataFolderOf(env, userHome),
      userHome,
      bundleFolder: context.asAbsolutePath('dist'),
      platform,
      env,
    },
  );

  const { actions, pages } = app;
  context.subscriptions.push(
    registerCommands(actions),
    sidebar.provide(app, frames),
    frames.reviveTabs(pages),
    followSituation(app),
    showWaitingCount(app),
    provideConversationLinks(),
    pageRequests.event((request) => void pages.open(request)),
    app.onDidAudit((line) => auditChannel.appendLine(line)),
    vscode.workspace.registerTextDocumentContentProvider(MADE_TEXT_SCHEME, {
      provideTextDocumentContent: ({ query }) => pages.readText(query),
    }),
  );
  if (app.store.workspaces.length === 0) sidebar.introduce(context.globalState).catch(reportError);
}

export async function deactivate(): Promise<void> {
  await app?.shutDown();
}
