import * as l10n from '@vscode/l10n';
import { CommandLine, type SavedTerminal } from '../../shared/model';
import { action, type Actions } from '../system/action';
import { problemWith } from '../system/json';
import type { Ui } from '../system/ui';
import type { ThisWindow } from '../windows/thisWindow';
import { onTerminal } from '../workspaces/arguments';
import { becomePlain, changePlain } from '../workspaces/edits';
import { launchFolderOf } from '../workspaces/lookup';
import type { WorkspaceStore } from '../workspaces/store';
import type { Targets } from '../workspaces/targets';
import { terminalTitle } from '../workspaces/titles';

interface Parts {
  readonly store: WorkspaceStore;
  readonly window: ThisWindow;
  readonly targets: Targets;
  readonly ui: Ui;
}

export function terminalActions({ store, window, targets, ui }: Parts): Actions {
  return {
    showTerminalPath: action({
      title: 'Show Terminal Path',
      inPalette: false,
      menus: [{ on: 'more', when: 'saved', group: '2_terminal@1' }],
      argument: onTerminal,
      async run(argument) {
        const terminal = (await targets.terminal(argument))?.terminal;
        if (!terminal) return;

        await ui.inform(
          terminalTitle(terminal),
          terminal.cwd,
          { title: l10n.t('Copy path'), run: () => ui.copy(terminal.cwd) },
          {
            title: l10n.t('Open folder'),
            run: () => ui.open({ inNewWindow: terminal.cwd }),
          },
        );
      },
    }),

    /** An empty command clears it. */
    setStartCommand: action({
      title: 'Set Start Command…',
      inPalette: false,
      menus: [{ on: 'agent', when: 'takesStartCommand && editable', group: '4_edit@2' }],
      argument: onTerminal.extend({ command: CommandLine.optional() }),
      async run(argument) {
        const terminal = (await targets.terminal(argument))?.terminal;
        if (!terminal) return;
        refuseWhileAgentRuns(terminal, window);
        const folder = launchFolderOf(terminal);
        const text =
          argument.command ??
          (await ui.input({
            title: l10n.t('Start command of "{0}"', terminalTitle(terminal)),
            prompt: l10n.t('It is saved as plain text.'),
            placeholder: l10n.t('Leave empty for a bare shell'),
            value: terminal.kind === 'plain' ? terminal.startCommand : undefined,
            problemOf: (typed) => problemWith(CommandLine, typed),
          }));
        if (text === undefined) return;
        const problem = problemWith(CommandLine, text);
        if (problem !== undefined) throw new Error(problem);
        const startCommand = text.trim() || undefined;
        if (terminal.kind === 'agent' && !startCommand) return;
        const change = changePlain({ startCommand, startFolder: startCommand && folder });
        await store.updateTerminal(terminal.id, (saved) => change(becomePlain(saved)));
        if (terminal.kind === 'agent') window.apply(window.get(terminal.id), { type: 'becamePlain' });
      },
    }),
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
