import * as l10n from '@vscode/l10n';
import { textsOf, type Command } from './command';
import { isTypeable } from './typing';
import { windowsArgument } from './windows';

const PLAIN_PROGRAM = /^[\w:.\\-]+$/;
const PLAIN_ARGUMENT = /^[\w@+=:,./\\-]+$/;

/** The variables stay set afterwards, and an empty value unsets one. */
export function cmdLine(command: Command): string {
  const { executable, args, env } = command;
  if (!textsOf(command).every(isTypeable)) {
    throw new Error(l10n.t('Command Prompt cannot pass a line break, a tab or another control character.'));
  }
  if ([executable, ...Object.values(env)].some((text) => /["%]/.test(text))) {
    throw new Error(
      l10n.t('Command Prompt cannot take " or % in a program path or an environment variable.'),
    );
  }
  const assignments = Object.entries(env).map(([name, value]) => `set "${name}=${value}"`);
  const program = PLAIN_PROGRAM.test(executable) ? executable : `"${executable}"`;
  return [...assignments, [program, ...args.map(argument)].join(' ')].join(' & ');
}

/**
 * Quotes do not stop `%NAME%`. With each percent sign outside them, the name that cmd looks up
 * starts with a quote, and at the prompt an unknown name is left as it is.
 */
function argument(text: string): string {
  return PLAIN_ARGUMENT.test(text) ? text : text.split('%').map(windowsArgument).join('^%');
}
