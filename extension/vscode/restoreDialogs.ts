import * as l10n from '@vscode/l10n';
import * as vscode from 'vscode';
import type { Start } from '../agents';
import type { LeftoverQuestions } from '../terminals/leftovers';
import type { RestoreQuestions } from '../launch/restorer';
import { launchFolderOf, savedSessionIdOf } from '../workspaces/lookup';
import { terminalTitle } from '../workspaces/titles';
import type { FolderPicker } from './folderPicker';
import { withoutIcons, withoutLinks } from './text';

interface StartItem extends vscode.QuickPickItem {
  readonly start: Start;
}

export function restoreDialogs(folderPicker: FolderPicker): RestoreQuestions & LeftoverQuestions {
  return {
    askFolder: (terminal) =>
      folderPicker.pick(
        l10n.t('The folder of "{0}" is gone: {1}', terminalTitle(terminal), launchFolderOf(terminal)),
      ),

    async askStart(terminal, question) {
      const id = savedSessionIdOf(terminal);
      const saved: StartItem[] =
        question === 'confirm-conversation' && id
          ? [
              {
                label: l10n.t('Resume the saved conversation'),
                description: id,
                start: { kind: 'resume', id },
              },
            ]
          : [];
      const others: StartItem[] = [
        {
          label: l10n.t('Resume the last conversation in this folder'),
          description: withoutIcons(terminal.cwd),
          start: { kind: 'last' },
        },
        { label: l10n.t('Pick a conversation'), start: { kind: 'pick' } },
        { label: l10n.t('Start a new conversation'), start: { kind: 'new' } },
      ];
      const lost = question === 'lost-conversation';
      const chosen = await vscode.window.showQuickPick([...saved, ...(lost ? others.toReversed() : others)], {
        title: lost
          ? l10n.t('The transcript of "{0}" is gone', terminalTitle(terminal))
          : l10n.t('Which conversation should "{0}" open?', terminalTitle(terminal)),
        placeHolder: l10n.t('Press Escape to skip this terminal'),
        // Terminals that open meanwhile take the focus.
        ignoreFocusOut: true,
      });
      return chosen?.start;
    },

    async confirmClosing(names) {
      const close = l10n.t('Close Them');
      const message = l10n.t(
        'These terminals may be left over from before the restart: {0}',
        names.join(', '),
      );
      return (
        (await vscode.window.showInformationMessage(withoutLinks(message), close, l10n.t('Keep'))) === close
      );
    },
  };
}
