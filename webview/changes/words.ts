import * as l10n from '@vscode/l10n';
import type { Tally } from '../../shared/changes';

export function filesInWords(count: number): string {
  return count === 1 ? l10n.t('1 file') : l10n.t('{0} files', count);
}

export function commandsInWords(count: number): string {
  return count === 1 ? l10n.t('1 shell command') : l10n.t('{0} shell commands', count);
}

/** Without a command it still claims nothing: a hook or another tool can write files too. */
export function uncountedInWords(shellCommands: number): string {
  if (shellCommands === 0) return l10n.t('No shell command ran. Only its edit tools are counted.');
  return shellCommands === 1
    ? l10n.t('1 shell command ran. What it changed is not counted.')
    : l10n.t('{0} shell commands ran. What they changed is not counted.', shellCommands);
}

/** It begins with what a row shows, so that it can be called up by voice. */
export function tallyInWords({ files, added, removed, shellCommands }: Tally): string {
  return `${filesInWords(files)} +${added} −${removed}. ${uncountedInWords(shellCommands)}`;
}
