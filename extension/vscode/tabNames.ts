import * as vscode from 'vscode';
import type { ReportError } from '../system/errors';
import { type Disposable, every, waitUntil } from '../system/events';
import { coalesce } from '../system/scheduling';

interface Guarded {
  readonly terminal: vscode.Terminal;
  readonly closed: boolean;
}

/** A terminal's name changes without an event. */
const CHECK_MS = 500;
const BECOME_ACTIVE_MS = 2000;

/** A reload can turn an editor terminal's name into its shell's. This puts the saved names back. */
export class TabNames implements Disposable {
  readonly #wanted = new Map<Guarded, string>();
  #timer: Disposable | undefined;

  constructor(
    private readonly guardUntil: number,
    private readonly reportError: ReportError,
  ) {}

  guard(tab: Guarded, name: string): void {
    this.#wanted.set(tab, name);
    this.#timer ??= every(CHECK_MS, () => void this.#mend().catch(this.reportError));
  }

  dispose(): void {
    this.#timer?.dispose();
    this.#timer = undefined;
  }

  readonly #mend = coalesce(async () => {
    const wrong = [...this.#wanted].filter(
      ([{ terminal, closed }, name]) => !closed && terminal.name !== name,
    );
    const last = Date.now() > this.guardUntil;
    if (last) {
      this.#wanted.clear();
      this.dispose();
    }
    // An empty name only means that the tab has not finished coming back.
    const due = wrong.filter(([{ terminal }]) => last || terminal.name !== '');
    if (due.length === 0) return;
    const inFront = vscode.window.activeTerminal;
    for (const [{ terminal }, name] of due) await rename(terminal, name);
    inFront?.show();
  });
}

/** The editor can only rename its active terminal. */
async function rename(terminal: vscode.Terminal, name: string): Promise<void> {
  const { window } = vscode;
  terminal.show();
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
