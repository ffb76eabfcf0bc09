import * as l10n from '@vscode/l10n';
import type { z } from 'zod';
import type { AgentTerminal } from '../../shared/model';
import type { AuditLog } from '../messages/auditLog';
import { action, type Actions } from '../system/action';
import { shortList } from '../system/text';
import type { Ui } from '../system/ui';
import { onTerminal } from '../workspaces/arguments';
import type { Located } from '../workspaces/lookup';
import type { Targets } from '../workspaces/targets';
import { terminalTitle } from '../workspaces/titles';
import { merge, planMerge } from '../worktrees/merge';
import type { WorktreePreparer } from '../worktrees/preparer';

interface Parts {
  readonly audit: AuditLog;
  readonly worktrees: WorktreePreparer;
  readonly targets: Targets;
  readonly ui: Ui;
}

/** Looking at an agent's work, and merging it. */
export function changeActions({ audit, worktrees, targets, ui }: Parts): Actions {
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
    mergeChanges: action({
      title: "Merge Agent's Changes…",
      inPalette: 'hasWorktree',
      menus: [{ on: 'agent', when: 'inWorktree', group: '3_work@2' }],
      argument: onTerminal,
      async run(argument) {
        const found = await agentIn(argument);
        if (!found) return;
        const { terminal, workspace } = found;
        const planned = await planMerge(terminal.cwd, terminal.baseBranch);
        const { branch, base, into, commits, leftBehind } = planned;
        const detail = [
          l10n.t('There is no conflict. Commits to merge: {0}. The merge is made in {1}.', commits, into),
          ...(leftBehind.length > 0
            ? [l10n.t('Not committed, and so left out: {0}.', shortList(leftBehind))]
            : []),
        ];
        if (
          !(await ui.confirm(
            l10n.t('Merge {0} into {1}?', branch, base),
            detail.join('\n\n'),
            l10n.t('Merge'),
          ))
        )
          return;
        await merge(planned);
        const text = l10n.t('Merged {0} into {1}.', branch, base);
        await audit.record(workspace.id, { event: 'merge', from: terminal.name, text });
        ui.notify('info', text);
      },
    }),
  };
}
