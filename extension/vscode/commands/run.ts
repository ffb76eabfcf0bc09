import * as l10n from '@vscode/l10n';
import * as vscode from 'vscode';
import type { CommandArgument, CommandName } from '../../../shared/commands';
import { messageOf } from '../../system/errors';
import { notify } from '../notify';

/** For buttons of ours. The editor shows a command's failure only where it ran the command itself. */
export function runCommand<Name extends CommandName>(name: Name, argument: CommandArgument<Name>): void {
  vscode.commands.executeCommand(`aiWorkspace.${name}`, argument).then(undefined, (error: unknown) => {
    notify('error', l10n.t('AI Workspace: {0}', messageOf(error)));
  });
}
