import * as l10n from '@vscode/l10n';
import { START_ANYWAY, textsOf, type Command } from './command';
import { isTypeable } from './typing';
import { windowsArgument } from './windows';

const PLAIN_PROGRAM = /^[\w:.\\-]+$/;
const PLAIN_ARGUMENT = /^[\w@+=:,./\\-]+$/;

/** The variables stay set afterwards, and an empty value unsets one. */
export function cmdLine(command: Command): string {
  const { unset = [], check } = command;
  if (!textsOf(command).every(isTypeable)) {
    throw new Error(l10n.t('Command Prompt cannot pass a line break, a tab or another control character.'));
  }
  if (!check) return [...unset.map(drop), assignAndCall(command)].join(' & ');
  return [
    ...unset.map(drop),
    // At the prompt, cmd does not wait for a program that has no console, such as Code.exe.
    assignAndCall(check, 'start "" /b /wait '),
    ...Object.keys(check.env).map(drop),
    // `choice` exits with 1 for yes and 2 for no.
    `(if errorlevel 1 choice /m "${START_ANYWAY}")`,
    `if not errorlevel 2 ${assignAndCall(command)}`,
  ].join(' & ');
}

function drop(name: string): string {
  return `set "${name}="`;
}

function assignAndCall({ executable, args, env }: Command, prefix = ''): string {
  if ([executable, ...Object.values(env)].some((text) => /["%]/.test(text))) {
    throw new Error(
      l10n.t('Command Prompt cannot take " or % in a program path or an environment variable.'),
    );
  }
  const assignments = Object.entries(env).map(([name, value]) => `set "${name}=${value}"`);
  const program = PLAIN_PROGRAM.test(executable) ? executable : `"${executable}"`;
  return [...assignments, [prefix + program, ...args.map(argument)].join(' ')].join(' & ');
}

/**
 * Quotes do not stop `%NAME%`. With each percent sign outside them, the name that cmd looks up
 * starts with a quote, and at the prompt an unknown name is left as it is.
 */
function argument(text: string): string {
  return PLAIN_ARGUMENT.test(text) ? text : text.split('%').map(windowsArgument).join('^%');
}
