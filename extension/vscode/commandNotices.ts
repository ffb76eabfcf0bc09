import * as l10n from '@vscode/l10n';
import * as vscode from 'vscode';
import { withInvisiblesShown } from '../../shared/invisibles';
import { CommandLine } from '../../shared/model';
import type { WithheldCommand } from '../terminals/importing/planImport';
import type { CommandNotices, CommandOffer } from '../terminals/startCommands/capture';
import { parseValue } from '../system/json';
import { shortList } from '../system/text';
import { changePlain } from '../workspaces/edits';
import type { WorkspaceStore } from '../workspaces/store';
import { notify } from './notify';

export const commandNotices: CommandNotices = {
  offerCommand(offer, save) {
    const { command, isPartial, terminal } = offer;
    const run = async (): Promise<void> => {
      const line = isPartial ? (await askWholeLine(command))?.trim() : command;
      if (!line) return;
      if (terminal.kind === 'stray') {
        const argument = { pid: terminal.shellPid, workspace: terminal.activeWorkspace?.id };
        await vscode.commands.executeCommand('aiWorkspace.addOpenTerminalToWorkspace', argument);
      }
      await save(line);
    };
    const title = terminal.kind === 'stray' ? l10n.t('Add') : l10n.t('Remember');
    notify('info', questionOf(offer), { title: isPartial ? `${title}…` : title, run });
  },
};

/** One question for all the commands that an import has held back. */
export function offerWithheld(withheld: readonly WithheldCommand[], store: WorkspaceStore): void {
  if (withheld.length === 0) return;
  const commands = shortList(withheld.map(({ command }) => `"${withInvisiblesShown(command)}"`));
  notify('info', l10n.t('Also import these start commands, as plain text? {0}', commands), {
    title: l10n.t('Remember'),
    async run() {
      for (const { terminalId, command } of withheld) {
        if (store.locate(terminalId))
          await store.updateTerminal(terminalId, changePlain({ startCommand: command }));
      }
    },
  });
}

function questionOf({ command, isPartial, terminal }: CommandOffer): string {
  const shown = withInvisiblesShown(command) + (isPartial ? ' …' : '');
  if (terminal.kind === 'saved') {
    return l10n.t(
      'Remember "{0}" as the start command of "{1}"? It is saved as plain text.',
      shown,
      terminal.name,
    );
  }
  const name = terminal.activeWorkspace?.name;
  return name === undefined
    ? l10n.t('Add the terminal that runs "{0}" to a workspace? The command is saved as plain text.', shown)
    : l10n.t('Add the terminal that runs "{0}" to "{1}"? The command is saved as plain text.', shown, name);
}

function askWholeLine(start: string): Thenable<string | undefined> {
  return vscode.window.showInputBox({
    title: l10n.t('Start command'),
    prompt: l10n.t('The shell may have reported only how the line begins. Add the rest, if there is any.'),
    value: start,
    valueSelection: [start.length, start.length],
    // The rest may have to be copied from the terminal.
    ignoreFocusOut: true,
    validateInput(text) {
      const parsed = parseValue(CommandLine, text);
      return parsed.ok ? undefined : parsed.reason;
    },
  });
}
