import * as l10n from '@vscode/l10n';
import * as vscode from 'vscode';
import { CommandLine, Name, type SavedTerminal } from '../../../shared/model';
import type { Reattacher } from '../../terminals/reattacher';
import type { SessionAssigner } from '../../sessions/assigner';
import { parseValue } from '../../system/json';
import type { OtherWindows } from '../../windows/otherWindows';
import type { ThisWindow } from '../../windows/thisWindow';
import { becomePlain, changePlain } from '../../workspaces/edits';
import { launchFolderOf, type Located } from '../../workspaces/lookup';
import type { WorkspaceStore } from '../../workspaces/store';
import { renameTerminal, terminalTitle } from '../../workspaces/titles';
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
  readonly reattacher: Reattacher;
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
  reattacher,
  targets,
  opener,
}: Parts): Handlers<Names> {
  async function focusAndOpen({ workspace, terminal }: Located, how: 'restore' | 'start'): Promise<void> {
    const ids = [terminal.id];
    await Promise.all([
      reattacher.focus(terminal.id),
      opener.open(workspace, ids, (restorer) => restorer[how](ids)),
    ]);
  }

  return {
    async activateTerminal(argument) {
      const found = await targets.terminal(argument);
      if (found) await focusAndOpen(found, 'start');
    },

    async focusTerminal(argument) {
      const found = await targets.terminal(argument);
      if (!found) return;
      const ids = [found.terminal.id];
      const open = window.get(found.terminal.id);
      const owner = otherWindows.ownerOf(ids);
      if (open) await reattacher.focus(found.terminal.id);
      else if (owner) await goToWindow(owner, ids);
      else await focusAndOpen(found, 'restore');
    },

    async renameTerminal(argument) {
      const terminal = (await targets.terminal(argument))?.terminal;
      if (!terminal) return;
      const name =
        argument.name ??
        (await vscode.window.showInputBox({
          title: l10n.t('Rename terminal'),
          value: terminalTitle(terminal),
          validateInput: nameProblem,
        }));
      if (name !== undefined) await store.updateTerminal(terminal.id, renameTerminal(name));
    },

    async showTerminalPath(argument) {
      const terminal = (await targets.terminal(argument))?.terminal;
      if (!terminal) return;
      const folder = vscode.Uri.file(terminal.cwd);
      await inform(
        terminalTitle(terminal),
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
      refuseWhileAgentRuns(terminal, window);
      const folder = launchFolderOf(terminal);
      const text =
        argument.command ??
        (await vscode.window.showInputBox({
          title: l10n.t('Start command of "{0}"', terminalTitle(terminal)),
          prompt: l10n.t('It is saved as plain text.'),
          placeHolder: l10n.t('Leave empty for a bare shell'),
          value: terminal.kind === 'plain' ? terminal.startCommand : undefined,
          validateInput: startCommandProblem,
        }));
      if (text === undefined) return;
      const problem = startCommandProblem(text);
      if (problem !== undefined) throw new Error(problem);
      const startCommand = text.trim() || undefined;
      if (terminal.kind === 'agent' && !startCommand) return;
      const change = changePlain({ startCommand, startFolder: startCommand && folder });
      await store.updateTerminal(terminal.id, (saved) => change(becomePlain(saved)));
      if (terminal.kind === 'agent') {
        window.change(terminal.id, { run: { phase: 'shell', since: Date.now() } });
      }
    },

    async assignClaudeSession(argument) {
      const terminal = (await targets.terminal(argument))?.terminal;
      if (terminal) await assigner.assignByHand(terminal);
    },
  };
}

/** Once its agent has exited here, a start command can take the agent's place. */
function refuseWhileAgentRuns(terminal: SavedTerminal, window: ThisWindow): void {
  const phase = window.get(terminal.id)?.run.phase;
  if (terminal.kind === 'agent' && phase !== 'exited' && phase !== 'shell') {
    throw new Error(
      l10n.t(
        '"{0}" comes back with its agent. To give it a start command instead, exit the agent in it first.',
        terminalTitle(terminal),
      ),
    );
  }
}

function nameProblem(text: string): string | undefined {
  const parsed = parseValue(Name, text);
  return parsed.ok ? undefined : parsed.reason;
}

function startCommandProblem(text: string): string | undefined {
  const parsed = parseValue(CommandLine, text);
  return parsed.ok ? undefined : parsed.reason;
}
