import type { Disposable, Event } from '../system/events';
import type { ProcessId } from '../system/processes';
import type { Command } from '../system/shells';

/** In a saved terminal's tab, its id. A holder that is started there takes it. */
export const TERMINAL_VARIABLE = 'AI_WORKSPACE_TAB';
/** In an agent that a holder runs, the holder's id. */
export const HOLDER_VARIABLE = 'AI_WORKSPACE_HOLDER';

/** What a shell reports of a program whose terminal has gone. */
export const HUNG_UP = 129;

/** A process of ours that owns one agent's pty, so that the agent outlives whatever shows it. */
export interface Holder {
  readonly id: string;
  readonly terminalId: string;
  readonly process: ProcessId;
  /** When it started. */
  readonly since: number;
  /** The client that shows it now, if one does. */
  readonly clientPid?: number;
  /** It was started with no terminal, by the command line or the background peer. */
  readonly startedUnseen: boolean;
  /** Its agent has been told to end, and has not yet. */
  readonly stopping: boolean;
}

/** A holder that has gone without handing an exit code to a client. */
export interface EndedHolder {
  readonly id: string;
  readonly terminalId: string;
  /** Undefined if the holder was killed. `wasStopped`: by `stop`, and not by the loss of its client. */
  readonly exit?: { readonly code: number; readonly at: number; readonly wasStopped: boolean };
}

/** A keeper gives way to a later one of a higher rank. */
export const RANKS = ['background', 'window', 'tab'] as const;

export interface Terms {
  readonly rank: (typeof RANKS)[number];
  /** If false, the agent ends when its client goes, as one without a holder would. Absent leaves it as it is. */
  readonly stays?: boolean;
  /** The keeper gets the agent's output: the screen as it stands, and then all that follows. */
  readonly watches: boolean;
}

export type Parting =
  | { readonly why: 'exited'; readonly code: number }
  | { readonly why: 'displaced' }
  /** The holder has died. */
  | { readonly why: 'lost' };

/** Makes this peer the one that answers for a holder's agent. Disposing lets go, and ends nothing. */
export interface Keeper extends Disposable {
  readonly onDidPrint: Event<string>;
  /** At most once, and not after `dispose`. */
  readonly onDidPart: Event<Parting>;
  setTerms(terms: Terms): void;
}

export interface UnseenStart {
  readonly terminalId: string;
  readonly executable: string;
  readonly args: readonly string[];
  readonly cwd: string;
  /** All of its variables. */
  readonly env: Readonly<Record<string, string | undefined>>;
}

/** The port to this machine's holders. */
export interface Holders {
  /** Why no holder can run here, as a sentence. Undefined if one can. */
  obstacle(): Promise<string | undefined>;
  /** The same command for a tab's shell, with the agent in a holder. The shell's aliases and functions still apply. */
  throughHolder(command: Command): Promise<Command>;
  /** Starts a program in a holder that no terminal shows. Resolves once `read` lists it. */
  start(start: UnseenStart): Promise<Holder>;
  /** Shows a holder's agent in the terminal that runs it. With `detachKey`, Ctrl+\ leaves again. */
  attachCommand(id: string, options?: { readonly detachKey?: boolean }): Promise<Command>;

  read(): Promise<{ readonly living: readonly Holder[]; readonly ended: readonly EndedHolder[] }>;
  /** The ids of the terminals whose agents are held on other machines that share the data folder. */
  heldElsewhere(): Promise<string[]>;
  /** Calls back when `read` may give something else. */
  watch(onChange: () => void): Disposable;
  /** Removes what an ended holder has left. */
  forget(id: string): Promise<void>;

  /** Undefined if it has a keeper of the same rank or a higher one, or has gone. */
  keep(id: string, terms: Terms): Promise<Keeper | undefined>;
  /** Ends the agent as closing its terminal would, whoever keeps it. Resolves once the holder has gone. */
  stop(id: string): Promise<void>;
  /** What a holder starts when it has had no keeper for some seconds. `env` is all that it gets. */
  setBackgroundPeer(command: Command): Promise<void>;
}
