import * as l10n from '@vscode/l10n';
import type { z } from 'zod';
import type { AgentTerminal } from '../../shared/model';
import { action, type Actions } from '../system/action';
import type { Ui } from '../system/ui';
import { onTerminal } from '../workspaces/arguments';
import type { Located } from '../workspaces/lookup';
import type { Targets } from '../workspaces/targets';
import { terminalTitle } from '../workspaces/titles';
import { readChanges } from '../worktrees/changes';
import { diffOf } from '../worktrees/diff';
import type { WorktreePreparer } from '../worktrees/preparer';

interface Parts {
  readonly worktrees: WorktreePreparer;
  readonly targets: Targets;
  readonly ui: Ui;
}

/** Looking at an agent's work. */
export function changeActions({ worktrees, targets, ui }: Parts): Actions {
  async function agentIn(
    argument: z.infer<typeof onTerminal>,
  ): Promise<(Located & { terminal: AgentTerminal }) | undefined> {
    worktrees.refuseRestricted();
    const found = await targets.terminal(argument);
    if (!found) return undefined;
    const { terminal } = found;
    if (terminal.kind !== 'agent') throw new Error(l10n.t('"{0}" runs no agent.', terminalTitle(terminal)));
    return { ...found, terminal };
  }

  return {
    showChanges: action({
      title: "Show Agent's Changes",
      inPalette: 'hasWorktree',
      menus: [{ on: 'agent', when: 'inWorktree', group: '3_work@1' }],
      argument: onTerminal,
      async run(argument) {
        const terminal = (await agentIn(argument))?.terminal;
        if (!terminal) return;
        const changes = await readChanges(terminal.cwd, terminal.baseBranch);
        if (changes.files.length > 0)
          await ui.open({
            title: l10n.t('{0} against {1}', terminalTitle(terminal), changes.base),
            diff: await diffOf(changes),
          });
        else
          ui.notify(
            'info',
            l10n.t('"{0}" has nothing that {1} lacks.', terminalTitle(terminal), changes.base),
          );
      },
    }),
  };
}
