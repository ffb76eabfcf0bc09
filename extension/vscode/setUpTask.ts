import { basename } from 'node:path';
import * as l10n from '@vscode/l10n';
import * as vscode from 'vscode';
import * as z from 'zod';
import { withInvisiblesShown } from '../../shared/invisibles';
import { shortList } from '../system/text';
import type { SetUp } from '../worktrees/preparer';
import { choose, notify } from './notify';

export const TASK_SOURCE = 'AI Workspace';

/** As a task, the command runs in the user's shell, where it can be watched and stopped. */
export const setUpTask: SetUp = {
  commandFor(repository) {
    const settings = vscode.workspace.getConfiguration(undefined, vscode.Uri.file(repository));
    return z.string().trim().catch('').parse(settings.get('aiWorkspace.worktree.setupCommand'));
  },

  warn: (message) => notify('warning', message),

  offerToDownload(submodules, worktree) {
    const download = async (): Promise<void> => {
      if ((await setUpTask.run('git submodule update --init --recursive', worktree)) !== 0)
        notify(
          'warning',
          l10n.t('The submodules of {0} were not downloaded. The terminal panel says why.', worktree),
        );
    };
    notify(
      'warning',
      l10n.t(
        'These submodules are empty in {0}, since no other checkout could supply them: {1}',
        worktree,
        shortList(submodules),
      ),
      { title: l10n.t('Download'), run: download },
    );
  },

  async confirmTrust({ command, folder }) {
    const question = l10n.t('Run this set-up command in new worktrees of {0}?', folder);
    const buttons = { run: l10n.t('Trust and run') };
    return (await choose(question, withInvisiblesShown(command), buttons, l10n.t('Skip set-up'))) === 'run';
  },

  async run(command, worktree) {
    const name = `${TASK_SOURCE}: ${l10n.t('set up {0}', basename(worktree))}`;
    const execution = new vscode.ShellExecution(command, { cwd: worktree });
    const task = new vscode.Task({ type: 'shell' }, vscode.TaskScope.Workspace, name, TASK_SOURCE, execution);
    task.presentationOptions = { reveal: vscode.TaskRevealKind.Silent, showReuseMessage: false };
    const subscriptions: vscode.Disposable[] = [];
    try {
      return await new Promise<number | undefined>((resolve, reject) => {
        const end = (event: vscode.TaskEndEvent & { exitCode?: number }): void => {
          if (event.execution.task.name === name) resolve(event.exitCode);
        };
        // Only the second comes for a shell that never started.
        subscriptions.push(vscode.tasks.onDidEndTaskProcess(end), vscode.tasks.onDidEndTask(end));
        vscode.tasks.executeTask(task).then(undefined, reject);
      });
    } finally {
      for (const subscription of subscriptions) subscription.dispose();
    }
  },
};
