import * as l10n from '@vscode/l10n';
import * as vscode from 'vscode';
import type { ExpiryNotices } from '../history/kept/backup';
import { notify } from './notify';

export const expiryNotices: ExpiryNotices = {
  aboutToExpire(name, daysLeft) {
    const message = l10n.t(
      'Claude will delete the conversation of "{0}", and no copy is kept. Days left: {1}. Using it starts them afresh.',
      name,
      daysLeft,
    );
    notify('warning', message, {
      title: l10n.t('Keep Copies'),
      run: () =>
        vscode.commands.executeCommand('workbench.action.openSettings', 'aiWorkspace.keepTranscripts'),
    });
  },
};
