import { dirname } from 'node:path';
import * as l10n from '@vscode/l10n';
import { z } from 'zod';
import { withInvisiblesShown } from '../../../shared/invisibles';
import { action, type Actions } from '../../system/action';
import { readText } from '../../system/files';
import { shortList } from '../../system/text';
import type { Ui } from '../../system/ui';
import { FilePath } from '../../workspaces/arguments';
import { changePlain } from '../../workspaces/edits';
import type { WorkspaceStore } from '../../workspaces/store';
import type { Targets } from '../../workspaces/targets';
import { planImport, type WithheldCommand } from './planImport';

interface Parts {
  readonly store: WorkspaceStore;
  /** Other extensions keep their files beside it. */
  readonly editorStorage: string;
  readonly targets: Targets;
  readonly ui: Ui;
}

export function importActions({ store, editorStorage, targets, ui }: Parts): Actions {
  const pickFile = (): Promise<string | undefined> =>
    ui.pickFile('open', {
      title: l10n.t('Import workspaces.json'),
      startAt: dirname(editorStorage),
      filters: { JSON: ['json'] },
    });

  return {
    importWorkspaces: action({
      title: 'Import Workspaces…',
      argument: z.strictObject({ file: FilePath.optional() }),
      async run(argument) {
        const file = argument.file === undefined ? await pickFile() : targets.path(argument.file);
        if (file === undefined) return;
        const text = await readText(file);
        if (text === undefined) throw new Error(l10n.t('There is no file {0}.', file));
        await store.reload();
        const { workspaces, notes, withheld } = planImport(text, store.workspaces, Date.now());
        for (const workspace of workspaces) await store.manage((files) => files.create(workspace));
        offerWithheld(withheld, store, ui);

        const summary = l10n.t('Workspaces imported: {0}.', workspaces.length);
        if (notes.length === 0) ui.notify('info', summary);
        else {
          ui.notify('warning', l10n.t('{0} Not everything came over as it was.', summary), {
            title: l10n.t('Show details'),
            run: () => ui.inform(summary, notes.join('\n')),
          });
        }
      },
    }),
  };
}

/** One question for all the commands that an import has held back. */
function offerWithheld(withheld: readonly WithheldCommand[], store: WorkspaceStore, ui: Ui): void {
  if (withheld.length === 0) return;
  const commands = shortList(withheld.map(({ command }) => `"${withInvisiblesShown(command)}"`));
  ui.notify('info', l10n.t('Also import these start commands, as plain text? {0}', commands), {
    title: l10n.t('Remember'),
    async run() {
      for (const { terminalId, command } of withheld) {
        if (store.locate(terminalId))
          await store.updateTerminal(terminalId, changePlain({ startCommand: command }));
      }
    },
  });
}
