import * as vscode from 'vscode';
import type { CommandArgument, CommandName } from '../../../shared/commands';
import { notifyFailure } from '../notify';
import { asClick } from './menuArguments';

/** For buttons of ours. The command shows its own failure, so this fails only if it is not registered yet. */
export function runCommand<Name extends CommandName>(name: Name, argument: CommandArgument<Name>): void {
  vscode.commands.executeCommand(`aiWorkspace.${name}`, asClick(argument)).then(undefined, notifyFailure);
}
