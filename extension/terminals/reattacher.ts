import type { ReportError } from '../system/errors';
import { type Disposable, waitUntil } from '../system/events';
import { isAlive, type Processes, type ProcessId } from '../system/processes';
import type { OtherWindows } from '../windows/otherWindows';
import type { Presence } from '../windows/presence';
import type { PresencePublisher } from '../windows/publisher';
import { isSameProcess, type Shells } from '../windows/shells';
import type { Tab, Tabs } from '../windows/tabs';
import { isAtStartDialog } from '../windows/terminalState';
import type { ThisWindow } from '../windows/thisWindow';
import type { WorkspaceStore } from '../workspaces/store';

interface Parts {
  readonly scope: string;
  readonly tabs: Tabs;
  readonly shells: Shells;
  readonly window: ThisWindow;
  readonly otherWindows: OtherWindows;
  readonly presence: PresencePublisher;
  readonly store: WorkspaceStore;
  readonly processes: Processes;
  readonly reportError: ReportError;
}

/** A window that starts this soon after its like has closed is that window, reloaded. */
const RELOAD_MS = 60_000;

/** After a reload, recognises the terminals that lived through it by their shells. */
export class Reattacher implements Disposable {
  readonly #subscription: Disposable;
  #lastAskedFor: string | undefined;
  /** A tab may have been passed over, since the system did not tell about processes. */
  #isInDoubt: boolean;

  /** `store` must have been read, and `otherWindows` tried. */
  constructor(private readonly parts: Parts) {
    this.#isInDoubt = !parts.otherWindows.wasRead;
    const consider = (tab: Tab): void => void this.#consider(tab);
    this.#subscription = parts.tabs.onDidOpen(consider);
    parts.tabs.all().forEach(consider);

    const previous = this.#predecessors()[0];
    const reloaded = previous?.closedAt !== undefined && Date.now() - previous.closedAt < RELOAD_MS;
    if (reloaded && previous.terminals.length === 0) this.#inheritActiveWorkspace(previous);
  }

  /** Holds a restore back while a surviving shell of one of these terminals may still get its tab. */
  async whenSettled(terminalIds: readonly string[]): Promise<void> {
    const { tabs, window, processes } = this.parts;
    for (const { id, shell } of this.#predecessors().flatMap(({ terminals }) => terminals)) {
      if (!terminalIds.includes(id) || window.shown(id) || !shell || !(await isAlive(processes, shell)))
        continue;
      await waitUntil(
        () => window.shown(id) !== undefined,
        window.onDidChange,
        tabs.allArrivedAt - Date.now(),
      );
    }
  }

  /** Goes to a terminal's tab, even one that is yet to come back, unless another is asked for meanwhile. */
  async focus(terminalId: string): Promise<void> {
    this.#lastAskedFor = terminalId;
    await this.whenSettled([terminalId]);
    if (this.#lastAskedFor === terminalId) this.parts.window.get(terminalId)?.tab?.focus();
  }

  async reconsider(): Promise<void> {
    const { otherWindows, tabs, window } = this.parts;
    if (!this.#isInDoubt || !otherWindows.wasRead) return;
    this.#isInDoubt = false;
    await Promise.all(
      tabs
        .all()
        .filter((tab) => !window.inTab(tab))
        .map((tab) => this.#consider(tab)),
    );
  }

  dispose(): void {
    this.#subscription.dispose();
  }

  #consider(tab: Tab): Promise<void> {
    return this.#reattach(tab).catch((error: unknown) => {
      this.#isInDoubt = true;
      this.parts.reportError(error);
    });
  }

  async #reattach(tab: Tab): Promise<void> {
    const { shells, window, otherWindows, store, presence } = this.parts;
    const shell = await shells.identify(tab);
    const known =
      shell &&
      findShell(
        otherWindows.all.map((other) => other.presence),
        shell,
      );
    if (!shell || !known) return;
    const { id, sessionId, typedAt, state } = known.terminal;
    const saved = store.locate(id)?.terminal;
    const hasCommand = saved?.kind === 'plain' && saved.startCommand !== undefined;
    const isBusy = (known.terminal.running || hasCommand) && (await shells.isBusy(shell));
    const running = known.terminal.running && isBusy;
    if (tab.closed || window.shown(id)) return;

    const name = store.locate(id)?.terminal.name ?? known.terminal.name;
    const since = Date.now();
    // A line is recorded as typed just before it is.
    const unstarted = known.terminal.unstarted === true || typedAt !== undefined ? 'abandoned' : undefined;
    // An agent that the user has quit stays so, or the next stop would offer to start it again.
    const hasQuit = known.presence.quitIds?.includes(id);
    const wasAtDialog = state !== undefined && isAtStartDialog(state);
    window.add({
      id,
      name,
      tab,
      shell,
      keyboardFlags: state?.keyboardFlags,
      ...(running
        ? {
            run: { phase: state?.untraced ? 'live' : 'starting', since },
            untraced: state?.untraced,
            sessionId,
            screen: wasAtDialog ? { dialog: since } : undefined,
            lack: state?.lack,
          }
        : { run: hasQuit && state ? state.run : { phase: 'shell', since }, unstarted, atPrompt: !isBusy }),
    });

    this.#inheritActiveWorkspace(known.presence);
    await presence.publish();
  }

  #inheritActiveWorkspace({ activeWorkspaceId }: Presence): void {
    const { window } = this.parts;
    if (window.activeWorkspaceId === undefined) window.setActiveWorkspace(activeWorkspaceId);
  }

  #predecessors(): Presence[] {
    const { otherWindows, scope } = this.parts;
    return otherWindows.all.map(({ presence }) => presence).filter((presence) => presence.scope === scope);
  }
}

function findShell(
  records: readonly Presence[],
  shell: ProcessId,
): { presence: Presence; terminal: Presence['terminals'][number] } | undefined {
  return records
    .flatMap((presence) => presence.terminals.map((terminal) => ({ presence, terminal })))
    .find(({ terminal }) => isSameProcess(terminal.shell, shell));
}
