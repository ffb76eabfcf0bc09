import { Emitter } from '../system/events';
import { isUnseen, nextTerminal, type OpenTerminal, type RunRef, type TerminalEvent } from './openTerminal';
import { GRACE_MS } from './presence';
import type { Tab } from './tabs';

interface Closing {
  readonly id: string;
  readonly at: number;
}

/** What this window has open. It lives in memory; the presence file is its copy for others. */
export class ThisWindow {
  readonly #changed = new Emitter();
  readonly onDidChange = this.#changed.event;
  readonly #closing = new Emitter<OpenTerminal>();
  /** What runs in this terminal is to stop. */
  readonly onDidClose = this.#closing.event;
  readonly #terminals = new Map<string, OpenTerminal>();
  #activeWorkspaceId: string | undefined;
  #runs = 0;
  #closed: readonly Closing[] = [];

  get activeWorkspaceId(): string | undefined {
    return this.#activeWorkspaceId;
  }

  get terminals(): readonly OpenTerminal[] {
    return [...this.#terminals.values()];
  }

  get justClosed(): readonly Closing[] {
    return this.#closed.filter(({ id, at }) => !this.get(id) && Math.abs(Date.now() - at) < GRACE_MS);
  }

  get(id: string): OpenTerminal | undefined {
    return this.#terminals.get(id);
  }

  /** Like `get`, but not an agent that runs on without a tab. */
  shown(id: string): OpenTerminal | undefined {
    const terminal = this.get(id);
    return isUnseen(terminal) ? undefined : terminal;
  }

  /** Undefined once that run is over, even if its terminal has been opened again. */
  current({ id, runId }: RunRef): OpenTerminal | undefined {
    const terminal = this.get(id);
    return terminal?.runId === runId ? terminal : undefined;
  }

  inTab(tab: Tab): OpenTerminal | undefined {
    return this.terminals.find((terminal) => terminal.tab === tab);
  }

  setActiveWorkspace(id: string | undefined): void {
    this.#activeWorkspaceId = id;
    this.#changed.fire();
  }

  /** Begins a run. */
  add(terminal: Omit<OpenTerminal, 'runId'>): OpenTerminal {
    const added = { ...terminal, runId: ++this.#runs };
    this.#set(added);
    return added;
  }

  /** The only way in which an open terminal changes. Like the two below, it does nothing to a run that is over. */
  apply(run: RunRef | undefined, event: TerminalEvent): void {
    const before = run && this.current(run);
    const after = before && nextTerminal(before, event, Date.now());
    if (after && after !== before) this.#set(after);
  }

  /** Its tab stays open. */
  remove(run: RunRef | undefined): void {
    if (!run || !this.current(run)) return;
    this.#closed = [...this.justClosed, { id: run.id, at: Date.now() }];
    this.#terminals.delete(run.id);
    this.#changed.fire();
  }

  close(run: RunRef | undefined): void {
    const terminal = run && this.current(run);
    if (!terminal) return;
    this.#closing.fire(terminal);
    this.remove(run);
    if (terminal.tab && !terminal.tab.closed) terminal.tab.close();
  }

  #set(terminal: OpenTerminal): void {
    this.#terminals.set(terminal.id, terminal);
    this.#changed.fire();
  }
}
