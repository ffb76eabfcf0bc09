import { homedir } from 'node:os';
import { basename, dirname, isAbsolute, resolve } from 'node:path';
import * as l10n from '@vscode/l10n';
import * as vscode from 'vscode';
import * as z from 'zod';
import { isFolder } from '../system/files';
import { expandHome, unquote } from '../system/paths';
import { withoutIcons } from './text';

interface Item extends vscode.QuickPickItem {
  /** Absent on Browse. */
  readonly folder?: string;
}

const RECENT_KEY = 'recentFolders';
const MOST_RECENT = 20;

const exists = (folder: string): Promise<boolean> => isFolder(folder).catch(() => false);

function typedPath(text: string): string | undefined {
  const path = expandHome(unquote(text), homedir());
  return isAbsolute(path) ? resolve(path) : undefined;
}

/** Asks for a folder: one used before, a typed path, or one from the system's dialog. */
export async function pickFolder(
  title: string,
  suggested: readonly string[],
  memory: vscode.Memento,
): Promise<string | undefined> {
  const recent = (): string[] => z.array(z.string()).catch([]).parse(memory.get(RECENT_KEY));
  const folders = [...new Set([...recent(), ...suggested])];
  const present = await Promise.all(folders.map(exists));
  const known = folders.filter((_, index) => present[index]);

  let text = '';
  for (;;) {
    const answer = await showPicker(title, known, text);
    if (!answer) return undefined;
    text = answer.text;
    const folder = answer.folder ?? (await browse(typedPath(text), known[0]));
    if (folder === undefined) continue;
    await memory.update(RECENT_KEY, [...new Set([folder, ...recent()])].slice(0, MOST_RECENT));
    return folder;
  }
}

function showPicker(
  title: string,
  known: readonly string[],
  text: string,
): Promise<{ folder?: string; text: string } | undefined> {
  const picker = vscode.window.createQuickPick<Item>();
  picker.title = title;
  picker.placeholder = l10n.t('Search folders, or type a path');
  picker.ignoreFocusOut = true;
  picker.value = text;

  const list = (typed: readonly Item[]): void => {
    const words = picker.value.toLowerCase().split(/\s+/);
    const matching = known.filter(
      (folder) => folder !== typed[0]?.folder && words.every((word) => folder.toLowerCase().includes(word)),
    );
    // Filtering here, with every item always shown, keeps the editor from reordering them.
    picker.items = [
      ...typed,
      ...matching.map((folder) => ({
        folder,
        label: withoutIcons(basename(folder) || folder),
        description: withoutIcons(folder),
      })),
      { label: `$(folder-opened) ${l10n.t('Browse…')}` },
    ].map((item) => ({ ...item, alwaysShow: true }));
  };
  const refresh = async (): Promise<void> => {
    const { value } = picker;
    const folder = typedPath(value);
    const typed = folder === undefined ? undefined : { folder, label: withoutIcons(value.trim()) };
    list(typed ? [typed] : []);
    if (typed && !(await exists(typed.folder)) && picker.value === value) {
      list([{ ...typed, description: `$(warning) ${l10n.t('This folder does not exist')}` }]);
    }
  };

  return new Promise((settle) => {
    picker.onDidChangeValue(refresh);
    picker.onDidAccept(async () => {
      // Enter can arrive before the list has caught up with a pasted path.
      const [item] = picker.selectedItems;
      const stale = picker.items[0]?.folder !== typedPath(picker.value);
      const folder = (stale || !item ? typedPath(picker.value) : undefined) ?? item?.folder;
      if (folder === undefined ? !item : !(await exists(folder))) return;
      settle({ folder, text: picker.value });
      picker.hide();
    });
    picker.onDidHide(() => {
      settle(undefined);
      picker.dispose();
    });
    void refresh();
    picker.show();
  });
}

async function browse(typed: string | undefined, fallback: string | undefined): Promise<string | undefined> {
  let start = fallback;
  for (const folder of typed === undefined ? [] : [dirname(typed), typed])
    if (await exists(folder)) start = folder;
  const chosen = await vscode.window.showOpenDialog({
    canSelectFiles: false,
    canSelectFolders: true,
    defaultUri: start === undefined ? undefined : vscode.Uri.file(start),
  });
  return chosen?.[0]?.fsPath;
}
