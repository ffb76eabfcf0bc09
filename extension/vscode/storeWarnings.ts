import * as l10n from '@vscode/l10n';
import * as vscode from 'vscode';
import type { Damage } from '../workspaces/inventory';
import { runCommand } from './commands/run';
import { type Action, notify } from './notify';

export function warnOfDamage({ movedTo, reason, lastGood }: Damage): void {
  const openFile: Action = {
    title: l10n.t('Open File'),
    run: () => vscode.window.showTextDocument(vscode.Uri.file(movedTo)),
  };
  if (!lastGood) {
    notify(
      'warning',
      l10n.t('A damaged workspace file ({0}) was set aside as {1}.', reason, movedTo),
      openFile,
    );
    return;
  }
  notify(
    'warning',
    l10n.t('The file of the workspace "{0}" is damaged ({1}) and was set aside.', lastGood.name, reason),
    {
      title: l10n.t('Restore Last Good Version'),
      run: () => runCommand('recoverWorkspace', { workspace: lastGood.id }),
    },
    openFile,
  );
}
