import * as vscode from 'vscode';
import { Emitter, waitUntil } from '../system/events';
import type { PromptWait } from '../windows/promptWait';
import type { Tab, Urgency } from '../windows/tabs';
import type { ActiveTabLock } from './activeTabLock';
import type { TabNames } from './tabNames';

/** `processId` never settles for a shell that fails to start. */
const SHELL_START_MS = 30_000;

export class EditorTab implements Tab {
  readonly #changed = new Emitter();
  #closed = false;

  constructor(
    readonly terminal: vscode.Terminal,
    readonly arrival: Tab['arrival'],
    readonly origin: Tab['origin'],
    readonly prompt: PromptWait,
    private readonly activeTabLock: ActiveTabLock,
    private readonly names: TabNames<EditorTab>,
  ) {}

  get name(): string {
    return this.names.nameOf(this.terminal);
  }

  get cwd(): string | undefined {
    return this.terminal.shellIntegration?.cwd?.fsPath;
  }

  get touched(): boolean {
    return this.terminal.state.isInteractedWith;
  }

  get commandRuns(): boolean {
    return this.prompt.commandRuns;
  }

  get lost(): boolean {
    return this.terminal.exitStatus?.reason === vscode.TerminalExitReason.Unknown;
  }

  get closed(): boolean {
    return this.#closed;
  }

  async shellPid(): Promise<number | undefined> {
    const shell: { pid?: number } = {};
    void this.terminal.processId.then((pid) => {
      shell.pid = pid;
      this.#changed.fire();
    });
    await waitUntil(() => this.#closed || shell.pid !== undefined, this.#changed.event, SHELL_START_MS);
    this.prompt.markShellStarted();
    return shell.pid;
  }

  whenReady(): Promise<void> {
    return this.prompt.whenReady(() => this.touched);
  }

  assumeReady(): void {
    this.prompt.skip();
  }

  /** `executeCommand` would interrupt whatever runs, and can lag by seconds. */
  type(line: string): void {
    this.terminal.sendText(line);
  }

  keepName(name: string, urgency: Urgency): void {
    this.names.guard(this, name, urgency);
  }

  focus(): void {
    this.activeTabLock.request(() => {
      if (!this.#closed) this.terminal.show();
    });
  }

  close(): void {
    if (!this.#closed) this.terminal.dispose();
    this.markClosed();
  }

  markClosed(): void {
    this.#closed = true;
    this.prompt.markClosed();
    this.#changed.fire();
  }
}
