import { setTimeout as delay } from 'node:timers/promises';
import { commands, TabInputText, Uri, window, workspace } from 'vscode';
import type { OpenFile } from '../windows/editor';

const [SAVE_TRIES, SAVE_AGAIN_MS] = [5, 200];

export function openFiles(): OpenFile[] {
  const tabs = window.tabGroups.all.flatMap((group) => group.tabs);
  return tabs.flatMap((tab) => {
    const { input, group, isDirty, isActive, isPreview } = tab;
    if (!(input instanceof TabInputText) || input.uri.scheme !== 'file') return [];
    const { uri } = input;
    const followTo = async (path: string): Promise<void> => {
      const { viewColumn } = group;
      const options = { viewColumn, preview: isPreview, preserveFocus: true, background: !isActive };
      await commands.executeCommand('vscode.open', Uri.file(path), options);
      // A preview has been replaced by now, and where case is ignored the new path is the same tab.
      const stale = window.tabGroups.all
        .flatMap((each) => (each.viewColumn === viewColumn ? each.tabs : []))
        .filter((each) => each.input instanceof TabInputText && each.input.uri.fsPath === uri.fsPath);
      const isSameTab = process.platform !== 'linux' && path.toLowerCase() === uri.fsPath.toLowerCase();
      if (!isSameTab) await window.tabGroups.close(stale, true);
    };
    const save = async (): Promise<boolean> => {
      const document = workspace.textDocuments.find((each) => each.uri.toString() === uri.toString());
      // It reports a failure while an automatic save is under way.
      for (let tries = 0; document?.isDirty && tries < SAVE_TRIES; tries++)
        if (!(await document.save())) await delay(SAVE_AGAIN_MS);
      return !document?.isDirty;
    };
    const close = async (): Promise<void> => {
      const own = window.tabGroups.all
        .flatMap((each) => each.tabs)
        .filter((each) => each.input instanceof TabInputText && each.input.uri.fsPath === uri.fsPath);
      await window.tabGroups.close(own, true);
    };
    return { path: uri.fsPath, isUnsaved: isDirty, followTo, save, close };
  });
}
