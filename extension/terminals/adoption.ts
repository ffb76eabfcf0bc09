import * as l10n from '@vscode/l10n';
import { Name, type SavedTerminal, type Workspace } from '../../shared/model';
import type { ReportError } from '../system/errors';
import type { Disposable } from '../system/events';
import { isAlive, type Processes, type ProcessId } from '../system/processes';
import type { Ui } from '../system/ui';
import type { Presence } from '../windows/presence';
import type { PresencePublisher } from '../windows/publisher';
import { isSameProcess, type Shells } from '../windows/shells';
import type { Tab, Tabs } from '../windows/tabs';
import type { ThisWindow } from '../windows/thisWindow';
import { newPlainTerminal, terminalNameFor } from '../workspaces/create';
import { addTerminal, removeTerminal } from '../workspaces/edits';
import { unusedName } from '../workspaces/lookup';
import type { WorkspaceStore } from '../workspaces/store';

interface Parts {
  /** The windows whose place this one took. */
  readonly predecessors: readonly Presence[];
  readonly tabs: Tabs;
  readonly shells: Shells;
  readonly window: ThisWindow;
  readonly presence: PresencePublisher;
  readonly store: WorkspaceStore;
  readonly processes: Processes;
  readonly userHome: string;
  readonly reportError: ReportError;
  readonly ui: Ui;
}

/** Takes the terminals that the user opens by hand into the active workspace. */
export class Adopter implements Disposable {
  readonly #subscription: Disposable;
  /** A task opens a terminal of the same name at every run. */
  readonly #suggested = new Set<string>();

  constructor(private readonly parts: Parts) {
    this.#subscription = parts.tabs.onDidOpen((tab) => void this.#consider(tab).catch(parts.reportError));
  }

  /** Undefined if the tab has no shell, has closed, or is in a workspace already. */
  async adopt(tab: Tab, workspace: Workspace): Promise<SavedTerminal | undefined> {
    const { shells, window, store, presence, processes, userHome } = this.parts;
    const shell = await shells.identify(tab);
    const cwd = tab.cwd ?? (shell && (await processes.workingFolder(shell.pid))) ?? userHome;
    const previous = window.inTab(tab);
    if (!shell || tab.closed || (previous && store.locate(previous.id))) return undefined;
    // Its workspace has been deleted.
    window.remove(previous);

    // A tab that nobody has named shows whatever program runs in it.
    const given = tab.origin === 'user' ? undefined : Name.safeParse(tab.name).data;
    const current = store.get(workspace.id) ?? workspace;
    const terminal = newPlainTerminal(
      given ? unusedName(given, current.terminals) : terminalNameFor(cwd, current),
      cwd,
    );
    window.add({
      id: terminal.id,
      name: terminal.name,
      tab,
      shell,
      run: { phase: 'shell', since: Date.now() },
    });
    // Saved like an automatic edit, so that a command typed at once already finds it.
    store.updateSoon(workspace.id, addTerminal(terminal));
    await Promise.all([store.flush(), presence.publish()]);
    return terminal;
  }

  /** Takes a terminal out of its workspace. Unless it `closes`, what runs there goes on. */
  async release(terminalId: string, { closes = false } = {}): Promise<void> {
    const { store, window } = this.parts;
    await store.reload();
    const workspace = store.locate(terminalId)?.workspace;
    if (workspace) await store.update(workspace.id, removeTerminal(terminalId));
    window[closes ? 'close' : 'remove'](window.get(terminalId));
  }

  dispose(): void {
    this.#subscription.dispose();
  }

  async #consider(tab: Tab): Promise<void> {
    const { window, store, shells, ui } = this.parts;
    if (tab.origin === 'us' || tab.origin === 'hidden') return;
    const shell = await shells.identify(tab);
    if (!shell || (await this.#mayBeRevived(tab, shell))) return;
    const workspace =
      window.activeWorkspaceId === undefined ? undefined : store.get(window.activeWorkspaceId);
    if (!workspace || store.isReadOnly(workspace.id) || window.inTab(tab)) return;

    if (tab.origin === 'user') {
      const terminal = await this.adopt(tab, workspace);
      if (!terminal) return;
      const message = l10n.t('The terminal "{0}" has joined "{1}".', terminal.name, workspace.name);
      ui.notify('info', message, { title: l10n.t('Remove'), run: () => this.release(terminal.id) });
    } else if (!this.#suggested.has(tab.name)) {
      this.#suggested.add(tab.name);
      const message = l10n.t('Add the terminal "{0}" to "{1}"?', tab.name, workspace.name);
      ui.notify('info', message, { title: l10n.t('Add'), run: () => this.adopt(tab, workspace) });
    }
  }

  /** A reload brings back the same shell. A restart brings a new one, soon after the window. */
  async #mayBeRevived(tab: Tab, shell: ProcessId): Promise<boolean> {
    const { predecessors, processes } = this.parts;
    const shellsOf = ({ terminals, otherShells }: Presence): ProcessId[] => [
      ...terminals.flatMap((terminal) => terminal.shell ?? []),
      ...otherShells,
    ];
    if (predecessors.flatMap(shellsOf).some((earlier) => isSameProcess(earlier, shell))) return true;
    if (tab.arrival === 'later') return false;
    const survived = await Promise.all(
      predecessors
        .slice(0, 1)
        .flatMap(shellsOf)
        .map((earlier) => isAlive(processes, earlier)),
    );
    return survived.includes(false);
  }
}
