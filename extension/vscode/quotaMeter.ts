import * as l10n from '@vscode/l10n';
import * as vscode from 'vscode';
import {
  type AccountQuota,
  accountInWords,
  fullestPercentOf,
  percentOf,
  type QuotaWindow,
  timeInWords,
  windowInWords,
} from '../../shared/quota';
import type { App } from '../app/createApp';
import { type Disposable, disposeTogether } from '../system/events';

/** An item of its own: that of the waiting agents is a warning, and a click on it leads to a terminal. */
export function showQuotaMeter({ quotas }: App): Disposable {
  const item = vscode.window.createStatusBarItem('aiWorkspace.quota', vscode.StatusBarAlignment.Left);
  item.name = l10n.t('Agent quota');
  item.command = 'aiWorkspace.showUsage';
  const update = (): void => {
    const { quotas: accounts, quotaMark } = quotas.state;
    const isMarked = accounts.some((account) => fullestPercentOf(account) >= quotaMark);
    // A folder's name must not be read as an icon's.
    const words = accounts.map(accountInWords).join(' · ').replaceAll('$(', '\\$(');
    const details = accounts.flatMap((account) => account.windows.map((each) => lineOf(account, each)));
    item.text = `$(${isMarked ? 'warning' : 'dashboard'}) ${words}`;
    item.tooltip = details.join('\n');
    if (accounts.length > 0) item.show();
    else item.hide();
  };
  update();
  return disposeTogether(quotas.onDidChange(update), item);
}

/** With the time of the reading, since a tooltip cannot count its age. */
function lineOf({ label }: AccountQuota, window: QuotaWindow): string {
  const { resetsAt, seenAt } = window;
  return [
    l10n.t('{0}, {1}: {2}% used', label, windowInWords(window), percentOf(window)),
    ...(resetsAt === null ? [] : [l10n.t('resets {0}', timeInWords(resetsAt, Date.now()))]),
    l10n.t('read {0}', timeInWords(seenAt, Date.now())),
  ].join(' · ');
}
