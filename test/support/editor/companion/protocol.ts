/** A socket's path follows this in the label of the companion's status bar item. */
export const LABEL_PREFIX = 'test-companion:';

export interface TerminalInfo {
  readonly name: string;
  /** Missing until the shell has started. */
  readonly pid?: number;
  readonly isActive: boolean;
}

export interface NewTerminal {
  readonly name?: string;
  readonly cwd?: string;
  readonly env?: Record<string, string>;
  readonly shellPath?: string;
  readonly location?: 'panel' | 'editor';
}

export interface Gauging {
  /** Watching for them takes some CPU time itself. */
  readonly stalls?: boolean;
  readonly profileFile?: string;
}

export interface Reading {
  readonly ms: number;
  readonly cpuMs: number;
  /** The CPU time of the host's own thread, on which all extensions and the editor's API run. */
  readonly threadMs: number;
  /** The longest delay of the event loop, by the clock. */
  readonly stallMs: number;
  /** The most CPU time that the thread took between two turns of a timer. */
  readonly busyMs: number;
  readonly spawned: number;
}

/** What a test can have the companion do. Arguments and results travel as JSON. */
export interface Operations {
  hasCommand(id: string): Promise<boolean>;
  executeCommand(id: string, ...args: unknown[]): Promise<unknown>;
  /** `null` removes the setting. */
  changeSetting(key: string, value: unknown): Promise<void>;
  terminals(): Promise<TerminalInfo[]>;
  /** Resolves to the shell's pid. */
  createTerminal(options: NewTerminal): Promise<number>;
  showTerminal(pid: number): Promise<void>;
  sendText(pid: number, text: string, enter: boolean): Promise<void>;
  isActive(extensionId: string): Promise<boolean>;
  /** Resolves to what it cost, until the extension had answered. */
  activate(extensionId: string): Promise<Reading>;
  startGauges(gauging: Gauging): Promise<void>;
  stopGauges(): Promise<Reading>;
  /** After a garbage collection. */
  weigh(): Promise<{ liveMb: number; residentMb: number }>;
}

export interface Call {
  readonly operation: keyof Operations;
  readonly args: unknown[];
}

export type Outcome = { readonly value: unknown } | { readonly error: string };
