import * as l10n from '@vscode/l10n';
import * as vscode from 'vscode';
import type { App } from '../app/createApp';
import { type Disposable, disposeTogether } from '../system/events';
import type { EditorFrames } from './frames';

/** Each place has a view of its own in the manifest, and a context key shows one of them. */
const VIEWS = {
  secondarySidebar: 'aiWorkspace.dashboard',
  activityBar: 'aiWorkspace.dashboardInActivityBar',
};

function hasSecondarySidebarViews(): boolean {
  const [major = 0, minor = 0] = vscode.version.split('.').map(Number);
  return major > 1 || minor >= 106;
}

function placeViews(): Thenable<unknown> {
  return vscode.commands.executeCommand(
    'setContext',
    'aiWorkspace.useActivityBar',
    !hasSecondarySidebarViews(),
  );
}

export async function showInSidebar(): Promise<void> {
  await placeViews();
  await vscode.commands.executeCommand(
    `${hasSecondarySidebarViews() ? VIEWS.secondarySidebar : VIEWS.activityBar}.focus`,
  );
}

export function provideSidebar({ pages, attention }: App, frames: EditorFrames): Disposable {
  void placeViews();
  function resolveWebviewView(view: vscode.WebviewView): void {
    pages.showDashboardIn(frames.frameOf(view, view.onDidChangeVisibility, 'dashboard'));
    const updateBadge = (): void => {
      const { length: value } = attention.waiting;
      // Undefined would leave the last badge up.
      if (value !== (view.badge?.value ?? 0)) view.badge = { value, tooltip: l10n.t('{0} waiting', value) };
    };
    const subscription = attention.onDidChange(updateBadge);
    view.onDidDispose(() => subscription.dispose());
    updateBadge();
  }
  return disposeTogether(
    ...Object.values(VIEWS).map((id) =>
      vscode.window.registerWebviewViewProvider(id, { resolveWebviewView }),
    ),
  );
}
