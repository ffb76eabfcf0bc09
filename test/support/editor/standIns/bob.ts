// Stands in for Bob's editor extension: each command says that it has run.
import * as vscode from 'vscode';

export function activate(): void {
  for (const command of ['bobChatView.focus', 'bob-code.task.pickWorkspace']) {
    vscode.commands.registerCommand(
      command,
      () => void vscode.window.showInformationMessage(`Ran ${command}`),
    );
  }
}
