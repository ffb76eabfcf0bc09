import * as l10n from '@vscode/l10n';
import type { CommandArgument } from '../../../shared/commands';
import type { AgentTerminal } from '../../../shared/model';
import type { AuditLog } from '../../messages/auditLog';
import { shortList } from '../../system/text';
import type { Located } from '../../workspaces/lookup';
import { readChanges } from '../../worktrees/changes';
import { merge, planMerge } from '../../worktrees/merge';
import type { WorktreePreparer } from '../../worktrees/preparer';
import { terminalTitle } from '../../workspaces/titles';
import { openChanges } from '../changesEditor';
import { confirm, notify } from '../notify';
import type { Handlers } from './register';
import type { Targets } from './targets';

interface Parts {
  readonly audit: AuditLog;
  readonly preparer: WorktreePreparer;
  readonly targets: Targets;
}

/** Looking at an agent's work, and bringing it home. */
export function landingCommands({
  audit,
  preparer,
  targets,
}: Parts): Handlers<'showChanges' | 'mergeChanges'> {
  async function agentIn(
    argument: CommandArgument<'showChanges'>,
  ): Promise<(Located & { terminal: AgentTerminal }) | undefined> {
    preparer.refuseRestricted();
    const found = await targets.terminal(argument);
    if (!found) return undefined;
    const { terminal } = found;
    if (terminal.kind !== 'agent') throw new Error(l10n.t('"{0}" runs no agent.', terminalTitle(terminal)));
    return { ...found, terminal };
  }

  return {
    async showChanges(argument) {
      const terminal = (await agentIn(argument))?.terminal;
      if (!terminal) return;
      const changes = await readChanges(terminal.cwd, terminal.baseBranch);
      if (changes.files.length > 0)
        await openChanges(l10n.t('{0} against {1}', terminalTitle(terminal), changes.base), changes);
      else notify('info', l10n.t('"{0}" has nothing that {1} lacks.', terminalTitle(terminal), changes.base));
    },

    async mergeChanges(argument) {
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
      if (!(await confirm(l10n.t('Merge {0} into {1}?', branch, base), detail.join('\n\n'), l10n.t('Merge'))))
        return;
      await merge(planned);
      const text = l10n.t('Merged {0} into {1}.', branch, base);
      await audit.record(workspace.id, { event: 'merge', from: terminal.name, text });
      notify('info', text);
    },
  };
}
