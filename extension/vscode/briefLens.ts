import * as l10n from '@vscode/l10n';
import * as vscode from 'vscode';
import type { Disposable } from '../system/events';

/** Says above a brief's first line what to do with it, since its toast goes away and its button is only an icon. */
export function provideBriefLens(): Disposable {
  return vscode.languages.registerCodeLensProvider(
    { scheme: 'file', pattern: '**/handovers/*/*.brief.md' },
    {
      provideCodeLenses: ({ uri }) =>
        [
          { title: `$(send) ${l10n.t('Send Brief…')}`, command: 'aiWorkspace.sendBrief', arguments: [uri] },
          { title: l10n.t('It goes to another provider. To cancel, close this tab.'), command: '' },
        ].map((command) => new vscode.CodeLens(new vscode.Range(0, 0, 0, 0), command)),
    },
  );
}
