import type { AgentId, TerminalLocation } from '../../shared/model';
import type { Event } from '../system/events';
import type { Wait } from './promptWait';

/** One of the editor's terminals. */
export interface Tab {
  readonly name: string;
  /** When it showed up. After a reload or a restart the editor brings tabs back over several seconds. */
  readonly arrival: 'at-startup' | 'soon-after' | 'later';
  /** Who opened it. A revived tab looks like the user's. A `hidden` one is no workspace's business. */
  readonly origin: 'us' | 'user' | 'program' | 'hidden';
  /** The shell's folder at its last prompt, if it has told the editor. */
  readonly cwd: string | undefined;
  /** It has had input since this window started. */
  readonly touched: boolean;
  readonly closed: boolean;
  /** It has closed, and neither by a user's or a program's wish nor by its shell's exit. */
  readonly lost?: boolean;
  readonly commandRuns: boolean;
  /** Undefined if the shell does not start. */
  shellPid(): Promise<number | undefined>;
  /** Resolves when the shell is at a prompt, however late that is, or the tab has closed. */
  whenReady(): Promise<void>;
  /** Ends that wait, on the user's word. */
  assumeReady(): void;
  type(line: string): void;
  /** Gives the tab this name, and gives it again if the editor drops it. */
  keepName(name: string, urgency: Urgency): void;
  focus(): void;
  close(): void;
}

/** Renaming a tab that is not in front takes the keyboard from the user. `in-front` waits until it is there. */
export type Urgency = 'now' | 'in-front';

export interface TabSpec {
  readonly name: string;
  readonly cwd: string;
  /** Null removes a variable. */
  readonly env: Readonly<Record<string, string | null>>;
  readonly agent?: AgentId;
  readonly colour?: string;
  /** Instead of the user's setting. */
  readonly location?: TerminalLocation;
  /** Instead of the user's default shell. */
  readonly shell?: string;
  /** It runs in place of a shell. Such a tab is `hidden`, and does not come back with its window. */
  readonly program?: { readonly executable: string; readonly args: readonly string[] };
  /** A line is to be typed at its first prompt. */
  readonly getsCommand?: boolean;
}

export interface CommandStart {
  readonly tab: Tab;
  /** As typed. Undefined where the editor is not sure of it. */
  readonly line: string | undefined;
  /** Must be called at once, or the first output is missed. */
  readonly readOutput: () => AsyncIterable<string>;
}

export interface Tabs {
  /** Waits for it while the editor starts. */
  defaultShell(): Promise<string>;
  all(): readonly Tab[];
  /** Tabs appear in the order of the calls. */
  open(spec: TabSpec): Tab;
  /** By this time the editor has brought back every tab that it kept. */
  readonly allArrivedAt: number;
  readonly onDidOpen: Event<Tab>;
  /** Not fired by a reload or a shutdown: the user has closed nothing then. */
  readonly onDidClose: Event<Tab>;
  /** The user has renamed a tab whose name we keep. */
  readonly onDidRename: Event<Tab>;
  readonly onDidChangeFolder: Event<Tab>;
  /** How a call of `whenReady` stands. Undefined once it is over. */
  readonly onDidChangeWait: Event<{ readonly tab: Tab; readonly wait: Wait | undefined }>;
  readonly onDidStartCommand: Event<CommandStart>;
  readonly onDidEndCommand: Event<{ readonly tab: Tab; readonly exitCode: number | undefined }>;
}
