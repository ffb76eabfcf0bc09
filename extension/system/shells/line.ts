import * as l10n from '@vscode/l10n';
import { cmdLine } from './cmd';
import { textsOf, type Command } from './command';
import { fishLine } from './fish';
import type { ShellKind } from './kind';
import { posixLine } from './posix';
import { powershellLine } from './powershell';

/** Linux cuts a line at 4,095 bytes when no line editor is reading it. cmd takes 8,191 characters. */
const MAX_LINE_BYTES = 4000;

const WRITERS: Readonly<Record<ShellKind, (command: Command, platform: NodeJS.Platform) => string>> = {
  posix: posixLine,
  fish: fishLine,
  powershell: powershellLine,
  cmd: cmdLine,
};

/**
 * One line to type into an interactive shell, which then runs exactly this command. Throws if the
 * shell cannot carry it. No message quotes a value, since values can hold keys.
 */
export function commandLineFor(
  shell: ShellKind,
  command: Command,
  platform: NodeJS.Platform = process.platform,
): string {
  refuseImpossible(command);
  // Quoting only adds to it, and would take long over a huge text.
  refuseTooLong(textsOf(command).join(''));
  const line = WRITERS[shell](command, platform);
  refuseTooLong(line);
  return line;
}

function refuseTooLong(line: string): void {
  const bytes = Buffer.byteLength(line);
  if (bytes > MAX_LINE_BYTES) {
    throw new Error(
      l10n.t(
        'The command is too long to type into a terminal: {0} bytes, and the limit is {1}.',
        bytes,
        MAX_LINE_BYTES,
      ),
    );
  }
}

/** For the user to paste: it goes to the folder, and runs the command only if that worked. */
export function commandLineInFolder(
  shell: ShellKind,
  folder: string | undefined,
  command: Command,
  platform: NodeJS.Platform = process.platform,
): string {
  const line = commandLineFor(shell, command, platform);
  if (folder === undefined) return line;
  const changeFolder = (...flags: string[]): string =>
    // A built-in command gets its arguments as they are, whatever the platform.
    commandLineFor(shell, { executable: 'cd', args: [...flags, folder], env: {} }, 'linux');
  if (shell === 'powershell') return `${changeFolder('-ErrorAction', 'Stop', '-LiteralPath')}; ${line}`;
  if (shell === 'cmd') return `${changeFolder('/d')} && (${line})`;
  if (!command.unset?.length && !command.check) return `${changeFolder()} && ${line}`;
  return `${changeFolder()} && ${shell === 'fish' ? `begin; ${line}; end` : `{ ${line}; }`}`;
}

function refuseImpossible(command: Command): void {
  if (command.executable === '') throw new Error(l10n.t('The command names no program.'));
  const names = [...Object.keys(command.env), ...(command.unset ?? [])];
  const badName = names.find((name) => !/^[A-Za-z_]\w*$/.test(name));
  if (badName !== undefined) {
    throw new Error(l10n.t('"{0}" is not a valid name for an environment variable.', badName));
  }
  for (const text of textsOf(command)) {
    if (text.includes('\0')) throw new Error(l10n.t('A command cannot hold a NUL character.'));
    if (/\p{Surrogate}/u.test(text)) {
      throw new Error(l10n.t('The command holds text that is not valid Unicode.'));
    }
  }
}
