import * as vscode from 'vscode';
import { withoutLinks } from './text';

export interface Action {
  readonly title: string;
  readonly run: () => unknown;
}

const show = {
  info: vscode.window.showInformationMessage,
  warning: vscode.window.showWarningMessage,
  error: vscode.window.showErrorMessage,
};

/** A toast that nobody waits for, since it may stay up for ever. */
export function notify(level: keyof typeof show, message: string, ...actions: Action[]): void {
  void show[level](withoutLinks(message), ...actions).then((chosen) => chosen?.run());
}

export async function confirm(message: string, detail: string, button: string): Promise<boolean> {
  return (
    (await vscode.window.showWarningMessage(withoutLinks(message), { modal: true, detail }, button)) ===
    button
  );
}
