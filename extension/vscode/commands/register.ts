import * as l10n from '@vscode/l10n';
import * as vscode from 'vscode';
import type * as z from 'zod';
import {
  type CommandArgument,
  commandArguments,
  type CommandName,
  commandNames,
} from '../../../shared/commands';
import { messageOf, type ReportError } from '../../system/errors';
import { type Disposable, disposeTogether } from '../../system/events';
import { parseValue } from '../../system/json';
import { withoutLinks } from '../text';
import { argumentIn } from './menuArguments';

export type Handlers<Names extends CommandName = CommandName> = {
  readonly [Name in Names]: (argument: CommandArgument<Name>) => Promise<void> | void;
};

export function registerCommands(handlers: Handlers, reportError: ReportError): Disposable {
  return disposeTogether(
    ...commandNames.map((name) =>
      vscode.commands.registerCommand(`aiWorkspace.${name}`, async (input: unknown) => {
        try {
          await dispatch(handlers, name, input);
        } catch (error) {
          reportError(error);
          // The caller shows it: the palette, a menu, or another extension.
          throw new Error(withoutLinks(messageOf(error)), { cause: error });
        }
      }),
    ),
  );
}

async function dispatch<Name extends CommandName>(
  handlers: Handlers<Name>,
  name: Name,
  input: unknown,
): Promise<void> {
  const schema = commandArguments[name] as z.ZodType as z.ZodType<CommandArgument<Name>>;
  const argument = parseValue(schema, await argumentIn(input));
  if (!argument.ok)
    throw new Error(l10n.t('Wrong argument for {0}. {1}', `aiWorkspace.${name}`, argument.reason));
  await handlers[name](argument.value);
}
