import * as vscode from 'vscode';

/** For a button or a link of ours: what the dashboard's menus pass. */
export function asClick(target: object): object {
  return { webviewSection: 'button', target };
}

/** Whether a menu, a button or a link has run the command. */
export function isClick(input: unknown): boolean {
  if (typeof input !== 'object' || input === null) return false;
  return (
    'webviewSection' in input ||
    input instanceof vscode.Uri ||
    vscode.window.terminals.some((each) => each === input)
  );
}

/** A menu passes a command what was clicked. This turns that into the command's own argument. */
export async function argumentIn(input: unknown): Promise<unknown> {
  if (typeof input !== 'object' || input === null) return input ?? {};
  if ('webviewSection' in input && 'target' in input) return input.target;
  if (input instanceof vscode.Uri && input.scheme === 'vscode-terminal') {
    // An editor tab's address does not name its terminal, but opening it makes that the active one.
    await vscode.commands.executeCommand('vscode.open', input);
    return { pid: await vscode.window.activeTerminal?.processId };
  }
  const terminal = vscode.window.terminals.find((each) => each === input);
  return terminal ? { pid: await terminal.processId } : input;
}
