import * as l10n from '@vscode/l10n';
import * as vscode from 'vscode';
import { planImport } from '../../terminals/importing/planImport';
import { readText } from '../../system/files';
import type { WorkspaceStore } from '../../workspaces/store';
import { offerWithheld } from '../commandNotices';
import { inform, notify } from '../notify';
import { fullPath } from '../typedPath';
import type { Handlers } from './register';

interface Parts {
  readonly store: WorkspaceStore;
  /** Other extensions keep their files beside it. */
  readonly storage: string;
}

export function importCommands({ store, storage }: Parts): Handlers<'importWorkspaces'> {
  async function pickFile(): Promise<string | undefined> {
    const picked = await vscode.window.showOpenDialog({
      title: l10n.t('Import workspaces.json'),
      defaultUri: vscode.Uri.joinPath(vscode.Uri.file(storage), '..'),
      filters: { JSON: ['json'] },
    });
    return picked?.[0]?.fsPath;
  }

  return {
    async importWorkspaces(argument) {
      const file = argument.file === undefined ? await pickFile() : fullPath(argument.file);
      if (file === undefined) return;
      const text = await readText(file);
      if (text === undefined) throw new Error(l10n.t('There is no file {0}.', file));
      await store.reload();
      const { workspaces, notes, withheld } = planImport(text, store.workspaces, Date.now());
      for (const workspace of workspaces) await store.manage((files) => files.create(workspace));
      offerWithheld(withheld, store);

      const summary = l10n.t('Workspaces imported: {0}.', workspaces.length);
      if (notes.length === 0) notify('info', summary);
      else {
        notify('warning', l10n.t('{0} Not everything came over as it was.', summary), {
          title: l10n.t('Show details'),
          run: () => inform(summary, notes.join('\n')),
        });
      }
    },
  };
}
