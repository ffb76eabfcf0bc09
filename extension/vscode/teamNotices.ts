import * as l10n from '@vscode/l10n';
import * as vscode from 'vscode';
import { shortened } from '../system/text';
import type { TeamEnvironment } from '../teamwork';
import { terminalTitle } from '../workspaces/titles';
import { runCommand } from './commands/run';
import { notify } from './notify';

const LONGEST_TOAST = 300;

export const teamNotices: TeamEnvironment['notices'] = {
  offerRestart({ terminal }) {
    notify(
      'info',
      l10n.t(
        'Restart "{0}" to bring its role up to date? Its conversation is kept.',
        terminalTitle(terminal),
      ),
      {
        title: l10n.t('Restart'),
        run: () => runCommand('restartAgent', { terminal: terminal.id }),
      },
    );
  },
  offerToWrite(roleName, folder, isTracked, write) {
    const message = isTracked
      ? l10n.t(
          'Also write the role "{0}" into AGENTS.md in {1}? The agent has its role without this. The file is tracked, and some Git clients would commit the role.',
          roleName,
          folder,
        )
      : l10n.t(
          'Also write the role "{0}" into AGENTS.md in {1}? It is kept out of commits.',
          roleName,
          folder,
        );
    notify(
      'info',
      message,
      { title: l10n.t('Write'), run: write },
      { title: l10n.t('No'), run: () => undefined },
    );
  },
  blockWasEdited(file, isWanted, overwrite) {
    notify(
      'warning',
      l10n.t('The role block in {0} was edited by hand, so it no longer follows the role.', file),
      { title: l10n.t('Open'), run: () => vscode.window.showTextDocument(vscode.Uri.file(file)) },
      { title: isWanted ? l10n.t('Overwrite') : l10n.t('Remove block'), run: overwrite },
    );
  },
  blockNotWritten: (reason) => notify('warning', reason),
  reported: (from, text) =>
    notify('info', l10n.t('"{0}" reports: {1}', from, shortened(text, LONGEST_TOAST))),
};
