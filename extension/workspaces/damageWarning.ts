import * as l10n from '@vscode/l10n';
import type { Button, Ui } from '../system/ui';
import type { Damage } from './inventory';

export function warnOfDamage({ movedTo, reason, lastGood }: Damage, ui: Ui): void {
  const openFile: Button = {
    title: l10n.t('Open File'),
    run: () => ui.open({ file: movedTo }),
  };
  if (!lastGood) {
    ui.notify(
      'warning',
      l10n.t('A damaged workspace file ({0}) was set aside as {1}.', reason, movedTo),
      openFile,
    );
    return;
  }
  ui.notify(
    'warning',
    l10n.t('The file of the workspace "{0}" is damaged ({1}) and was set aside.', lastGood.name, reason),
    {
      title: l10n.t('Restore Last Good Version'),
      action: 'recoverWorkspace',
      target: { workspace: lastGood.id },
    },
    openFile,
  );
}
