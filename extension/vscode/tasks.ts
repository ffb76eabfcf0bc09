import * as vscode from 'vscode';

export const TASK_SOURCE = 'AI Workspace';

export async function runTask(title: string, line: string, cwd: string): Promise<number | undefined> {
  const name = `${TASK_SOURCE}: ${title}`;
  const execution = new vscode.ShellExecution(line, { cwd });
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
}
