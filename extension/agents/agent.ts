import type { AgentId } from '../../shared/model';
import type { Processes } from '../system/processes';
import type { Activity } from './activity';
import type { Source } from './archive';

/** What runs a live session. Only an interactive process can belong to a terminal. */
export type Owner =
  | { readonly kind: 'interactive'; readonly pid: number }
  | { readonly kind: 'headless'; readonly role: HeadlessRole; readonly pid?: number }
  | { readonly kind: 'daemon' | 'unknown' };

/** `panel` is the agent's own editor extension, and `app` any other program with an interface of its own. */
export type HeadlessRole = 'panel' | 'script' | 'background' | 'subagent' | 'app';

export interface ModeSeen {
  readonly fullAccess: boolean;
  readonly at: number;
}

/** What a transcript says. */
export interface Conversation {
  readonly mode?: ModeSeen;
}

export interface LiveSession {
  readonly agent: AgentId;
  readonly id: string;
  readonly homeFolder: string;
  readonly owner: Owner;
  /** When the owner took this session up. Of several that one process holds, the newest is on screen. */
  readonly loadedAt: number;
  readonly cwd?: string;
  /** Undefined in the moment between a session's start and its first status. */
  readonly activity?: Activity;
  readonly activeAt: number;
  /** When its latest turn began, where its files say. */
  readonly turnStartedAt?: number;
  /** When its files last showed a turn going on with no call left that could wait for the user. */
  readonly unhinderedAt?: number;
  /** Undefined until the transcript exists. */
  readonly conversation?: Conversation;
}

export interface Scan {
  readonly sessions: readonly LiveSession[];
  /** The files and folders whose change makes this scan out of date. */
  readonly watch: readonly string[];
}

/** A session that the user can give to a terminal by hand. */
export interface SessionChoice {
  readonly id: string;
  readonly cwd: string | undefined;
  readonly title: string | undefined;
  readonly activeAt: number;
  readonly recorded: boolean;
}

/** One config folder of an agent. It is only ever read. */
export interface AgentHome {
  scan(): Promise<Scan>;
  findConversation(sessionId: string): Promise<Conversation | undefined>;
  listChoices(): Promise<SessionChoice[]>;
}

/** Which conversation a launch opens. */
export type Start =
  | { readonly kind: 'new'; readonly id?: string }
  | { readonly kind: 'resume'; readonly id: string }
  | { readonly kind: 'fork'; readonly of: string }
  | { readonly kind: 'last' | 'pick' }
  /** The user's own words choose it, as for a resume by title. */
  | { readonly kind: 'custom'; readonly args: readonly string[] };

/** A flag whose value must stay out of workspace files. */
export interface SensitiveFlag {
  readonly flag: string;
  readonly value: string;
  readonly pass: 'path' | 'text';
}

/** A user's command line, split into what comes back at every launch and what does not. */
export interface Invocation {
  readonly start: Start;
  readonly name?: string;
  readonly flags: readonly (string | SensitiveFlag)[];
  readonly fullAccess: boolean;
  /** The prompt, and flags that make sense only once. */
  readonly once: readonly string[];
}

export interface Launch {
  readonly start: Start;
  readonly name: string;
  readonly flags: readonly string[];
  readonly fullAccess: boolean;
  readonly once: readonly string[];
  /** The agent's daemon has the conversation loaded, so the terminal must join it. */
  readonly joinDaemon: boolean;
}

/** What an agent announces through its terminal's escape sequences. */
export interface TerminalSignals {
  readonly activity?: Activity;
  readonly sessionIdPrefix?: string;
}

/** An agent that runs in a terminal. */
export interface Agent extends Source {
  readonly id: AgentId;
  readonly executable: string;
  readonly installCommand: string;
  readonly homeVariable: string;
  /** Variables that an outer session leaves behind and that change how a new one behaves. */
  readonly inheritedVariables: readonly string[];
  /** A new session can be given its id before it starts. */
  readonly acceptsSessionId: boolean;
  /** Its full-access flag does no harm beside an alias or other flags that already give full access. */
  readonly acceptsRedundantFullAccess: boolean;
  parseArguments(args: readonly string[]): Invocation;
  /** What a user would type after the executable. */
  plainArguments(start: Start, fullAccess: boolean): string[];
  launchArguments(launch: Launch): string[];
  openHome(folder: string, processes: Processes, platform: NodeJS.Platform): AgentHome;
  /** A process with these arguments may show a session that another process runs, and will not say which. */
  readonly mayBeClient?: (args: readonly string[]) => boolean;
  /** Makes a reader for one run's output. It answers with every change, since a whole turn can arrive at once. */
  readonly createSignalReader?: () => (output: string) => readonly TerminalSignals[];
}
