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
import { notifyFailure } from '../notify';
import { withoutLinks } from '../text';
import { Clicks } from './clicks';
import { argumentIn, isClick } from './menuArguments';

export type Handlers<Names extends CommandName = CommandName> = {
  readonly [Name in Names]: (argument: CommandArgument<Name>) => Promise<void> | void;
};

/** A second click on these has work to do: the first has moved a row, or the second took the keyboard back. */
const REPEATABLE: readonly CommandName[] = ['focusTerminal', 'goToSession', 'moveTerminal'];
/** A user starts the next terminal while the last one's worktree is still being set up. */
const MAY_OVERLAP: readonly CommandName[] = [
  'newTerminal',
  'newClaudeTerminal',
  'newCodexTerminal',
  'newPlainTerminal',
];

/**
 * Each failure is shown once. The editor shows what a command throws in the palette, or on a key or the status
 * bar, and a program catches it. For a menu, a button or a link it shows nothing, so we do.
 */
export function registerCommands(handlers: Handlers, reportError: ReportError): Disposable {
  const clicks = new Clicks();

  async function run(name: CommandName, input: unknown): Promise<void> {
    const clicked = isClick(input);
    try {
      const argument = await argumentIn(input);
      const act = (): Promise<void> => dispatch(handlers, name, clicked ? fitted(name, argument) : argument);
      await (clicked && !REPEATABLE.includes(name)
        ? clicks.once(JSON.stringify([name, argument]), act, MAY_OVERLAP.includes(name))
        : act());
    } catch (error) {
      reportError(error);
      if (!clicked) throw new Error(withoutLinks(messageOf(error)), { cause: error });
      notifyFailure(error);
    }
  }

  return disposeTogether(
    ...commandNames.map((name) =>
      vscode.commands.registerCommand(`aiWorkspace.${name}`, (input: unknown) => run(name, input)),
    ),
  );
}

async function dispatch<Name extends CommandName>(
  handlers: Handlers<Name>,
  name: Name,
  input: unknown,
): Promise<void> {
  const schema = commandArguments[name] as z.ZodType as z.ZodType<CommandArgument<Name>>;
  const argument = parseValue(schema, input);
  if (!argument.ok)
    throw new Error(l10n.t('Wrong argument for {0}. {1}', `aiWorkspace.${name}`, argument.reason));
  await handlers[name](argument.value);
}

/** A menu passes every id of its row, and a command takes only some. */
function fitted(name: CommandName, target: unknown): unknown {
  return Object.fromEntries(
    Object.entries(target ?? {}).filter(([key]) => key in commandArguments[name].shape),
  );
}
