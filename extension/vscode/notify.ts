import * as l10n from '@vscode/l10n';
import * as vscode from 'vscode';
import { messageOf } from '../system/errors';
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
  // A closing window cancels every toast. Telling of that in another one would never end.
  show[level](withoutLinks(message), ...actions).then(runChosen, () => undefined);
}

/** For what the user asked for, and did not get. */
export function notifyFailure(error: unknown): void {
  notify('error', l10n.t('AI Workspace: {0}', messageOf(error)));
}

async function runChosen(action: Action | undefined): Promise<void> {
  try {
    await action?.run();
  } catch (error) {
    notifyFailure(error);
  }
}

/** A modal question. It answers with the key of the button, or undefined for the one that dismisses it. */
export async function choose<Key extends string>(
  message: string,
  detail: string,
  buttons: Readonly<Record<Key, string>>,
  dismissal?: string,
): Promise<Key | undefined> {
  const items: (vscode.MessageItem & { key?: Key })[] = [
    ...Object.entries<string>(buttons).map(([key, title]) => ({ key: key as Key, title })),
    ...(dismissal === undefined ? [] : [{ title: dismissal, isCloseAffordance: true }]),
  ];
  return (await show.warning(withoutLinks(message), { modal: true, detail }, ...items))?.key;
}

export async function confirm(message: string, detail: string, button: string): Promise<boolean> {
  return (await choose(message, detail, { yes: button })) === 'yes';
}

/** A modal that only tells, with buttons that act on what it says. */
export async function inform(message: string, detail: string, ...actions: Action[]): Promise<void> {
  await (await show.info(withoutLinks(message), { modal: true, detail }, ...actions))?.run();
}
