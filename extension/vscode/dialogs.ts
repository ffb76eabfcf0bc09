import * as vscode from 'vscode';
import type { Ui } from '../system/ui';
import { showQuickPick } from './quickPick';
import { withoutLinks } from './text';

const { window } = vscode;

export const showMessage = {
  info: window.showInformationMessage,
  warning: window.showWarningMessage,
  error: window.showErrorMessage,
};

/** The questions of the `Ui` port that need no state. */
export const dialogs: Pick<Ui, 'pick' | 'pickMany' | 'pickFile' | 'input' | 'choose' | 'confirm'> = {
  pick: async (items, options, more) => (await showQuickPick(items, options, false, more))?.[0],

  pickMany: (items, options) => showQuickPick(items, options, true),

  async pickFile(purpose, { startAt, ...same }) {
    const options = { ...same, defaultUri: startAt === undefined ? undefined : vscode.Uri.file(startAt) };
    return (
      purpose === 'save' ? await window.showSaveDialog(options) : (await window.showOpenDialog(options))?.[0]
    )?.fsPath;
  },

  async input({ title, prompt, value = '', appends, placeholder, problemOf }) {
    return window.showInputBox({
      title,
      prompt: prompt && withoutLinks(prompt),
      value,
      valueSelection: appends ? [value.length, value.length] : undefined,
      placeHolder: placeholder,
      // A terminal that opens or a closing menu can take the focus, and the typed text with it.
      ignoreFocusOut: true,
      validateInput: (text) => withoutLinks(problemOf?.(text) ?? ''),
    });
  },

  async choose<Key extends string>(
    message: string,
    detail: string,
    buttons: Readonly<Record<Key, string>>,
    dismissal?: string,
  ) {
    const items: (vscode.MessageItem & { key?: Key })[] = [
      ...Object.entries<string>(buttons).map(([key, title]) => ({ key: key as Key, title })),
      ...(dismissal === undefined ? [] : [{ title: dismissal, isCloseAffordance: true }]),
    ];
    return (await showMessage.warning(withoutLinks(message), { modal: true, detail }, ...items))?.key;
  },

  async confirm(message, detail, button) {
    return (await dialogs.choose(message, detail, { yes: button })) === 'yes';
  },
};
