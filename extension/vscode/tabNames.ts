import * as vscode from 'vscode';
import type { ReportError } from '../system/errors';
import { type Disposable, every, waitUntil } from '../system/events';
import { coalesce } from '../system/scheduling';
import { shellKindOf } from '../system/shells';

interface Named {
  readonly terminal: vscode.Terminal;
  readonly closed: boolean;
  readonly arrival: string;
}

interface Kept {
  readonly name: string;
  /** The tab has been seen with this name, so another one is the user's doing. */
  readonly shown: boolean;
}

/** A terminal's name changes without an event. Comparing a few strings costs nothing. */
const CHECK_MS = 500;
const BECOME_ACTIVE_MS = 2000;

/** Gives tabs their saved names, and tells a user's rename from a name that a reload has dropped. */
export class TabNames<Tab extends Named> implements Disposable {
  readonly #kept = new Map<Tab, Kept>();
  readonly #timer: Disposable;

  constructor(
    private readonly allArrivedAt: number,
    private readonly onRenamed: (tab: Tab) => void,
    reportError: ReportError,
  ) {
    this.#timer = every(CHECK_MS, () => void this.#check().catch(reportError));
  }

  guard(tab: Tab, name: string): void {
    if (this.#kept.get(tab)?.name !== name) this.#kept.set(tab, { name, shown: tab.terminal.name === name });
  }

  dispose(): void {
    this.#timer.dispose();
  }

  readonly #check = coalesce(async () => {
    const wrong = new Map<vscode.Terminal, string>();
    for (const [tab, { name, shown }] of this.#kept) {
      const current = tab.terminal.name;
      const comingBack = tab.arrival !== 'later' && Date.now() < this.allArrivedAt;
      if (tab.closed) this.#kept.delete(tab);
      else if (current === name) this.#kept.set(tab, { name, shown: true });
      else if (current === '') continue;
      else if (!shown || comingBack || shellKindOf(current)) wrong.set(tab.terminal, name);
      else {
        this.#kept.set(tab, { name: current, shown: true });
        this.onRenamed(tab);
      }
    }
    if (wrong.size > 0) await renameAll(wrong);
  });
}

/** The editor can only rename its active terminal, so each comes to the front in turn. */
async function renameAll(names: ReadonlyMap<vscode.Terminal, string>): Promise<void> {
  const { window } = vscode;
  const { activeTerminal, activeTextEditor } = window;
  for (const [terminal, name] of names) {
    if (window.activeTerminal !== terminal) terminal.show();
    if (
      await waitUntil(
        () => window.activeTerminal === terminal,
        window.onDidChangeActiveTerminal,
        BECOME_ACTIVE_MS,
      )
    ) {
      await vscode.commands.executeCommand('workbench.action.terminal.renameWithArg', { name });
    }
  }
  if (window.activeTerminal === activeTerminal && names.size === 1) return;
  activeTerminal?.show();
  if (activeTextEditor) await window.showTextDocument(activeTextEditor.document, activeTextEditor.viewColumn);
}
