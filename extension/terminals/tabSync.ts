import { Name } from '../../shared/model';
import { type Disposable, disposeTogether } from '../system/events';
import type { Tab, Tabs } from '../windows/tabs';
import type { ThisWindow } from '../windows/thisWindow';
import { changePlain } from '../workspaces/edits';
import type { WorkspaceStore } from '../workspaces/store';
import { renameTerminal, tabTitle } from '../workspaces/titles';

interface Parts {
  readonly tabs: Tabs;
  readonly window: ThisWindow;
  readonly store: WorkspaceStore;
}

/** Keeps a saved terminal and its tab alike: the title both ways, and a plain terminal's folder. */
export function syncTabs({ tabs, window, store }: Parts): Disposable {
  /** By terminal id, its name when its tab was last given a title. */
  const names = new Map<string, string>();

  function nameTabs(): void {
    for (const open of window.terminals) {
      const { id, name, tab } = open;
      const saved = store.locate(id)?.terminal;
      const title = saved ? tabTitle(saved) : name;
      // Only a name that the user has just given is worth taking the keyboard for.
      const wasRenamed = saved !== undefined && saved.name !== names.get(id);
      if (tab && saved) names.set(id, saved.name);
      tab?.keepName(title, wasRenamed ? 'now' : 'in-front');
      window.apply(open, { type: 'renamed', name: title });
    }
  }

  function saveName(tab: Tab): void {
    const id = window.inTab(tab)?.id;
    const name = Name.safeParse(tab.name).data;
    if (id !== undefined && name !== undefined) store.updateTerminalSoon(id, renameTerminal(name));
  }

  // An agent's folder follows its session, not its shell.
  function saveFolder(tab: Tab): void {
    const { cwd } = tab;
    const saved = store.locate(window.inTab(tab)?.id ?? '')?.terminal;
    if (saved?.kind === 'plain' && cwd && cwd !== saved.cwd)
      store.updateTerminalSoon(saved.id, changePlain({ cwd }));
  }

  return disposeTogether(
    store.onDidChange(nameTabs),
    window.onDidChange(nameTabs),
    tabs.onDidRename(saveName),
    tabs.onDidChangeFolder(saveFolder),
  );
}
