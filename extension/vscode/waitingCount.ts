import * as l10n from '@vscode/l10n';
import * as vscode from 'vscode';
import type { App } from '../app/createApp';
import { type Disposable, disposeTogether } from '../system/events';

/** In the status bar, where it shows with the dashboard hidden. */
export function showWaitingCount({ attention }: App): Disposable {
  const item = vscode.window.createStatusBarItem('aiWorkspace.waiting', vscode.StatusBarAlignment.Left);
  item.name = l10n.t('Waiting agents');
  item.command = 'aiWorkspace.goToNextWaiting';
  item.backgroundColor = new vscode.ThemeColor('statusBarItem.warningBackground');
  let shown = '';
  const update = (): void => {
    const names = attention.waitingTitles;
    if (shown === JSON.stringify(names)) return;
    shown = JSON.stringify(names);
    item.text = `$(bell-dot) ${l10n.t('{0} waiting', names.length)}`;
    item.tooltip = l10n.t('Go to the next waiting agent: {0}', names.join(', '));
    if (names.length > 0) item.show();
    else item.hide();
  };
  update();
  return disposeTogether(attention.onDidChange(update), item);
}
