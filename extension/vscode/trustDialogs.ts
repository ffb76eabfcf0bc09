import * as l10n from '@vscode/l10n';
import * as vscode from 'vscode';
import { withInvisiblesShown } from '../../shared/invisibles';
import type { DueCommand, TrustQuestions } from '../terminals/startCommands/runner';
import { choose, notify } from './notify';
import { quotedList } from './text';

export const trustDialogs: TrustQuestions = {
  isWindowTrusted: () => vscode.workspace.isTrusted,

  async confirmTrust(commands) {
    const answer = await choose(
      commands.length === 1
        ? l10n.t('Run this start command?')
        : l10n.t('Run these {0} start commands?', commands.length),
      commands.map(quote).join('\n\n'),
      { run: l10n.t('Trust and run') },
      l10n.t('Open shell only'),
    );
    return answer === 'run';
  },

  heldBack(terminalNames, cause) {
    const names = quotedList(terminalNames);
    notify(
      'info',
      cause === 'restricted-mode'
        ? l10n.t('Start commands do not run in Restricted Mode, so only a shell opened in {0}.', names)
        : l10n.t('Something else runs in {0} by now, so the start command was not typed.', names),
    );
  },
};

function quote({ terminalName, folder, command }: DueCommand): string {
  return [l10n.t('"{0}", in {1}:', terminalName, folder), command].map(withInvisiblesShown).join('\n');
}
