import type { AgentId } from '../../shared/model';
import type { TerminalSignals } from '../agents';
import { Emitter } from '../system/events';
import type { ProcessId } from '../system/processes';
import type { Wait } from './promptWait';
import type { Tab } from './tabs';

/** How far the program in a terminal has come. */
export type Run =
  | { readonly phase: 'opening'; readonly since: number }
  /** The command is typed and its session has not shown up yet. */
  | { readonly phase: 'starting'; readonly since: number }
  | { readonly phase: 'live'; readonly since: number }
  | {
      readonly phase: 'exited';
      readonly since: number;
      readonly wasLive: boolean;
      readonly code?: number;
      /** It was never started, since another command ran in its shell. */
      readonly inTheWay?: boolean;
    }
  | { readonly phase: 'shell'; readonly since: number };

/** Why a terminal's agent or start command is yet to be typed. `abandoned`: by the window before this one. */
export type Unstarted = Wait | 'abandoned';

/** An agent that runs in a terminal while its session runs somewhere that cannot be traced to it. */
export interface Client {
  readonly agent: AgentId;
  readonly args: readonly string[];
  readonly cwd: string | undefined;
  /** Absent if it is known only from the typed command. */
  readonly process?: ProcessId;
}

/** A saved terminal that this window has open, or has claimed and is about to open. */
export interface OpenTerminal {
  readonly id: string;
  readonly name: string;
  readonly run: Run;
  readonly tab?: Tab;
  readonly shell?: ProcessId;
  /** The session that is starting or live here. No other terminal may launch it. */
  readonly sessionId?: string;
  /** Read it through `unstartedOf`. */
  readonly unstarted?: Unstarted;
  readonly client?: Client;
  readonly signals?: TerminalSignals;
  /** When its latest signal arrived. */
  readonly signalledAt?: number;
  /** When its signals were last heard to turn to working. */
  readonly workingSince?: number;
  /** The earliest that this can really have happened, since output can arrive late. */
  readonly workingNotBefore?: number;
  /** The arguments that we gave its agent. */
  readonly typedArgs?: readonly string[];
  /** The command that the shell is running, if it began in this window. */
  readonly command?: { readonly line: string | undefined; readonly since: number };
}

export function isRunning({ run }: OpenTerminal): boolean {
  return run.phase === 'starting' || run.phase === 'live';
}

/** Undefined once anything has been started in it, by us or by hand. */
export function unstartedOf({ run, unstarted }: OpenTerminal): Unstarted | undefined {
  if (run.phase === 'opening') return unstarted ?? 'waiting';
  return run.phase === 'shell' ? unstarted : undefined;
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
