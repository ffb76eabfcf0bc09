import { Queue } from '../../system/scheduling';
import type { Shells } from '../../windows/shells';
import type { Tab } from '../../windows/tabs';
import type { ThisWindow } from '../../windows/thisWindow';
import { launchFolderOf } from '../../workspaces/lookup';
import type { WorkspaceStore } from '../../workspaces/store';
import type { StartCommand, TrustedCommands } from './trust';

export interface DueCommand extends StartCommand {
  readonly terminalName: string;
}

export interface TrustQuestions {
  /** The editor's own Workspace Trust. */
  isWindowTrusted(): boolean;
  confirmTrust(commands: readonly DueCommand[]): Promise<boolean>;
  heldBack(terminalNames: readonly string[], cause: 'restricted-mode' | 'terminal-in-use'): void;
}

interface Parts {
  readonly window: ThisWindow;
  readonly store: WorkspaceStore;
  readonly shells: Shells;
  readonly trustedCommands: TrustedCommands;
  readonly questions: TrustQuestions;
}

interface Due extends DueCommand {
  readonly tab: Tab;
}

/** Runs the start commands of terminals that have just opened. A command runs only if the user trusts it. */
export class StartCommandRunner {
  readonly #asking = new Queue();

  constructor(private readonly parts: Parts) {}

  async runIn(terminalIds: readonly string[]): Promise<void> {
    const { trustedCommands, questions } = this.parts;
    // Read the commands once, so that an edit made while the trust dialog is open cannot change what runs.
    const due = terminalIds.flatMap((id) => this.#dueIn(id) ?? []);
    if (due.length === 0) return;
    if (!questions.isWindowTrusted()) {
      questions.heldBack(
        due.map(({ terminalName }) => terminalName),
        'restricted-mode',
      );
      return;
    }
    const trusted = await Promise.all(due.map((each) => trustedCommands.has(each)));
    await Promise.all([
      this.#type(due.filter((_, index) => trusted[index])),
      this.#askThenType(due.filter((_, index) => !trusted[index])),
    ]);
  }

  #dueIn(id: string): Due | undefined {
    const terminal = this.parts.store.locate(id)?.terminal;
    const tab = this.parts.window.get(id)?.tab;
    if (terminal?.kind !== 'plain' || !terminal.startCommand || !tab) return undefined;
    return {
      tab,
      terminalName: terminal.name,
      command: terminal.startCommand,
      folder: launchFolderOf(terminal),
    };
  }

  async #askThenType(untrusted: readonly Due[]): Promise<void> {
    const { questions, trustedCommands } = this.parts;
    if (untrusted.length === 0 || !(await this.#asking.run(() => questions.confirmTrust(untrusted)))) return;
    for (const each of untrusted) await trustedCommands.add(each);
    await this.#type(untrusted);
  }

  async #type(due: readonly Due[]): Promise<void> {
    const { questions, shells } = this.parts;
    const inUse: string[] = [];
    await Promise.all(
      due.map(async ({ tab, command, terminalName }) => {
        if (!(await shells.identify(tab))) return;
        await tab.whenReady();
        if (tab.closed) return;
        if (tab.commandRuns) inUse.push(terminalName);
        else tab.type(command);
      }),
    );
    if (inUse.length > 0) questions.heldBack(inUse, 'terminal-in-use');
  }
}
