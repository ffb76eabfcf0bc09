import type { AgentId } from '../../shared/model';
import { Emitter } from '../system/events';
import type { ProcessId } from '../system/processes';
import type { Tab } from './tabs';
import type { TerminalState } from './terminalState';

/** An agent that runs in a terminal while its session runs somewhere that cannot be traced to it. */
export interface Client {
  readonly agent: AgentId;
  readonly args: readonly string[];
  readonly cwd: string | undefined;
  /** Absent if it is known only from the typed command. */
  readonly process?: ProcessId;
}

/** A saved terminal that this window has open, or has claimed and is about to open. */
export interface OpenTerminal extends TerminalState {
  readonly id: string;
  readonly name: string;

  readonly tab?: Tab;
  readonly shell?: ProcessId;
  /** The session that is starting or live here. No other terminal may launch it. */
  readonly sessionId?: string;

  readonly client?: Client;

  /** When its signals were last heard to turn to working. */
  readonly workingSince?: number;
  /** The earliest that this can really have happened, since output can arrive late. */
  readonly workingNotBefore?: number;
  /** The arguments that we gave its agent. */
  readonly typedArgs?: readonly string[];
  /** The command that the shell is running, if it began in this window. */
  readonly command?: { readonly line: string | undefined; readonly since: number };
}

/** What this window has open. It lives in memory; the presence file is its copy for others. */
export class ThisWindow {
  readonly #changed = new Emitter();
  readonly onDidChange = this.#changed.event;
  readonly #terminals = new Map<string, OpenTerminal>();
  #activeWorkspaceId: string | undefined;

  get activeWorkspaceId(): string | undefined {
    return this.#activeWorkspaceId;
  }

  get terminals(): readonly OpenTerminal[] {
    return [...this.#terminals.values()];
  }

  get(id: string): OpenTerminal | undefined {
    return this.#terminals.get(id);
  }

  inTab(tab: Tab): OpenTerminal | undefined {
    return this.terminals.find((terminal) => terminal.tab === tab);
  }

  setActiveWorkspace(id: string | undefined): void {
    this.#activeWorkspaceId = id;
    this.#changed.fire();
  }

  add(terminal: OpenTerminal): void {
    this.#terminals.set(terminal.id, terminal);
    this.#changed.fire();
  }

  /** Does nothing to a terminal that has closed meanwhile. */
  change(id: string, change: Partial<OpenTerminal>): void {
    const terminal = this.#terminals.get(id);
    if (terminal) this.add({ ...terminal, ...change });
  }

  remove(id: string): void {
    if (this.#terminals.delete(id)) this.#changed.fire();
  }

  close(id: string): void {
    const tab = this.get(id)?.tab;
    this.remove(id);
    tab?.close();
  }
}
