import * as l10n from '@vscode/l10n';
import * as vscode from 'vscode';
import { CommandLine, Name } from '../../../shared/model';
import type { SessionAssigner } from '../../sessions/assigner';
import { carriesSecret } from '../../startCommands/rules';
import { parseValue } from '../../system/json';
import type { OtherWindows } from '../../windows/otherWindows';
import type { ThisWindow } from '../../windows/thisWindow';
import { changePlain, changeTerminal } from '../../workspaces/edits';
import { launchFolderOf } from '../../workspaces/lookup';
import type { WorkspaceStore } from '../../workspaces/store';
import { inform } from '../notify';
import { goToWindow } from '../windowRequests';
import type { Opener } from './opener';
import type { Handlers } from './register';
import type { Targets } from './targets';

interface Parts {
  readonly store: WorkspaceStore;
  readonly window: ThisWindow;
  readonly otherWindows: OtherWindows;
  readonly assigner: SessionAssigner;
  readonly targets: Targets;
  readonly opener: Opener;
}

type Names =
  | 'activateTerminal'
  | 'focusTerminal'
  | 'renameTerminal'
  | 'showTerminalPath'
  | 'setStartCommand'
  | 'assignClaudeSession';

export function terminalCommands({
  store,
  window,
  otherWindows,
  assigner,
  targets,
  opener,
}: Parts): Handlers<Names> {
  return {
    async activateTerminal(argument) {
      const found = await targets.terminal(argument);
      if (!found) return;
      const ids = [found.terminal.id];
      window.get(found.terminal.id)?.tab?.focus();
      await opener.open(found.workspace, ids, (restorer) => restorer.relaunch(ids));
    },

    async focusTerminal(argument) {
      const found = await targets.terminal(argument);
      if (!found) return;
      const ids = [found.terminal.id];
      const open = window.get(found.terminal.id);
      const owner = otherWindows.ownerOf(ids);
      if (open) open.tab?.focus();
      else if (owner) await goToWindow(owner, ids);
      else await opener.open(found.workspace, ids, (restorer) => restorer.restore(ids));
    },

    async renameTerminal(argument) {
      const terminal = (await targets.terminal(argument))?.terminal;
      if (!terminal) return;
      const name =
        argument.name ??
        (await vscode.window.showInputBox({
          title: l10n.t('Rename terminal'),
          value: terminal.name,
          validateInput: nameProblem,
        }));
      if (name !== undefined) await store.updateTerminal(terminal.id, changeTerminal({ name }));
    },

    async showTerminalPath(argument) {
      const terminal = (await targets.terminal(argument))?.terminal;
      if (!terminal) return;
      const folder = vscode.Uri.file(terminal.cwd);
      await inform(
        terminal.name,
        terminal.cwd,
        { title: l10n.t('Copy path'), run: () => vscode.env.clipboard.writeText(terminal.cwd) },
        {
          title: l10n.t('Open folder'),
          run: () => vscode.commands.executeCommand('vscode.openFolder', folder, { forceNewWindow: true }),
        },
      );
    },

    async setStartCommand(argument) {
      const terminal = (await targets.terminal(argument))?.terminal;
      if (!terminal) return;
      if (terminal.kind !== 'plain') {
        throw new Error(
          l10n.t('"{0}" comes back with its agent, so it has no start command.', terminal.name),
        );
      }
      const folder = launchFolderOf(terminal);
      const text =
        argument.command ??
        (await vscode.window.showInputBox({
          title: l10n.t('Start command of "{0}"', terminal.name),
          placeHolder: l10n.t('Leave empty for a bare shell'),
          value: terminal.startCommand,
          validateInput: startCommandProblem,
        }));
      if (text === undefined) return;
      const problem = startCommandProblem(text);
      if (problem !== undefined) throw new Error(problem);
      const startCommand = text.trim() || undefined;
      await store.updateTerminal(
        terminal.id,
        changePlain({ startCommand, startFolder: startCommand && folder }),
      );
    },

    async assignClaudeSession(argument) {
      const terminal = (await targets.terminal(argument))?.terminal;
      if (terminal) await assigner.assignByHand(terminal);
    },
  };
}

function nameProblem(text: string): string | undefined {
  const parsed = parseValue(Name, text);
  return parsed.ok ? undefined : parsed.reason;
}

function startCommandProblem(text: string): string | undefined {
  const parsed = parseValue(CommandLine, text);
  if (!parsed.ok) return parsed.reason;
  return carriesSecret(text)
    ? l10n.t(
        'This seems to hold a secret, which would be saved as plain text. Read it from a variable instead.',
      )
    : undefined;
}
