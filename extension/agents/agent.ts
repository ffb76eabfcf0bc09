import type { Ask, Decision } from '../../shared/attention';
import type { AgentId, Dated } from '../../shared/model';
import type { Processes } from '../system/processes';
import type { Activity } from './activity';
import type { Source } from './archive';
import type { FlagGrammar } from './flagGrammar';
import type { Address, Equipment, Equipping, Inbox, Installation } from './kit';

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

/** What a conversation last ran with, under names that only its agent knows. */
export type Choices = Readonly<Partial<Record<string, string>>>;

/** What a stored conversation is to come back with. */
export interface StoredConversation extends Conversation {
  readonly choices?: Readonly<Partial<Record<string, Dated>>>;
  /** The folder that it was last moved to. */
  readonly folder?: Dated;
  /** Who served its last request, in the agent's own word. */
  readonly provider?: string;
}

export interface LiveSession {
  readonly agent: AgentId;
  readonly id: string;
  readonly homeFolder: string;
  readonly owner: Owner;
  /** The shared process that runs it, if one does. */
  readonly daemonPid?: number;
  /** When the owner took this session up. Of several that one process holds, the newest is on screen. */
  readonly loadedAt: number;
  /** The name that it was given. */
  readonly name?: string;
  /** The agent has added to that name, since another session had it. */
  readonly nameWasTaken?: boolean;
  readonly cwd?: string;
  /** Undefined in the moment between a session's start and its first status. */
  readonly activity?: Activity;
  readonly activeAt: number;
  /** When its latest turn began, where its files say. */
  readonly turnStartedAt?: number;
  /** When its files last showed a turn going on with no call left that could wait for the user. */
  readonly lastUnblockedAt?: number;
  /** The end of what it said last, if nothing has been said to it since. */
  readonly lastReply?: { readonly at: number; readonly text: string };
  readonly hasBackgroundJob?: boolean;
  /** Ids of its latest tool calls that are past asking. */
  readonly startedCalls?: readonly string[];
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
  findConversation(sessionId: string): Promise<StoredConversation | undefined>;
  listChoices(): Promise<SessionChoice[]>;
  /** The newest prompt or instruction with `marker` in it that has reached the model, by its transcript. */
  findInput(sessionId: string, marker: string, since: number): Promise<string | undefined>;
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

/** The part of a command line that comes back at every launch. */
export interface Flags {
  readonly flags: readonly string[];
  readonly fullAccess: boolean;
}

/** The environment variables that choose where an agent sends a conversation, and as whom. */
export interface Variables {
  /** Each of these changes endpoint or account just by being set. */
  readonly switches: readonly string[];
  /** The names in `environment` that count: those that can be stored, and those that hold keys. */
  among(
    environment: Readonly<Record<string, string>>,
    launch: { readonly homeFolder: string; readonly args: readonly string[] },
  ): Promise<{ readonly plain: string[]; readonly keys: string[] }>;
  /** What the shell must and must not set for a conversation to reach the provider that it had. */
  readonly neededFor?: (
    provider: string,
    launch: { readonly homeFolder: string; readonly cwd: string; readonly flags: readonly string[] },
  ) => Promise<{ readonly set: string[]; readonly unset: string[] }>;
}

export interface Launch {
  readonly start: Start;
  readonly name?: string;
  readonly flags: readonly string[];
  readonly fullAccess: boolean;
  readonly once: readonly string[];
  /** The agent's daemon has the conversation loaded, so the terminal must join it. */
  readonly joinDaemon: boolean;
}

/** What an agent announces through its terminal's escape sequences. */
export interface TerminalSignals {
  readonly activity?:
    | { readonly state: 'idle' | 'working' | 'error' }
    | { readonly state: 'waiting'; readonly on: 'permission' | 'question' | 'dialog' };
  readonly sessionIdPrefix?: string;
}

/** What only an agent's screen tells: a dialog before its session starts, or a request that is being retried. */
export type ScreenNotice = 'dialog' | 'retry';

/** A prompt that a hook has passed on. */
export interface PromptRequest {
  readonly sessionId: string;
  readonly tool: string;
  readonly input: unknown;
  /** What the hook is to print. */
  readonly wordAnswer: (decision: Decision) => string;
}

/** What an agent has told its kit at the end of its last turn. */
export interface TurnEnd {
  readonly sessionId: string;
  readonly contextWindow?: number;
  /** It has work in the background, or has set itself a time to go on. */
  readonly hasMoreToDo: boolean;
}

/** An agent that runs in a terminal. */
export interface Agent extends Source {
  readonly id: AgentId;
  readonly executable: string;
  readonly installCommand: string;
  readonly homeVariable: string;
  /** Variables that an outer session leaves behind and that change how a new one behaves. */
  readonly inheritedVariables: readonly string[];
  readonly variables: Variables;
  readonly grammar: FlagGrammar;
  /** A new session can be given its id before it starts. */
  readonly acceptsSessionId: boolean;
  /** A conversation keeps the instructions of its first turn, whatever a later launch gives it. */
  readonly keepsFirstBriefing: boolean;
  /** Short names that `--model` takes beside full ones. */
  readonly modelAliases: readonly string[];
  /** What must be there before it can be sent a message. */
  readonly inboxNeeds: 'kit' | 'transcript';
  /** Why it may leave a message in its inbox, and what the user can do. */
  whyNotTaken(): string;
  /** Undefined if the kit holds nothing for this agent. */
  equip(equipping: Equipping): Promise<Equipment | undefined>;
  /** What the user is asked when this call needs them. */
  askOf(tool: string, input: unknown): Ask;
  readonly readRequest?: (text: string) => PromptRequest | undefined;
  /** For an agent that deletes a transcript some days after its last message. */
  readonly daysKept?: (homeFolder: string) => Promise<number>;
  readonly readTurnEnd?: (kitFolder: string) => Promise<TurnEnd | undefined>;
  openInbox(address: Address): Inbox;
  /** Where only a stored conversation has an inbox, this stores an empty one and answers with its id. */
  readonly createSession?: (installation: Installation, cwd: string, name?: string) => Promise<string>;
  parseArguments(args: readonly string[]): Invocation;
  /** Whether leaving this flag out could change the endpoint or give more permissions. */
  isVital(flag: SensitiveFlag): boolean;
  /** Puts what was chosen since in place of the flags that say otherwise. */
  withChoices(given: Flags, choices: Choices, variables: Readonly<Record<string, string>>): Flags;
  /** Finds, in its terminal's output, the permission mode that it shows last. */
  modeShownIn(output: string): string | undefined;
  noticeShownIn(output: string): ScreenNotice | undefined;
  /** What a user would type after the executable. */
  plainArguments(start: Start, fullAccess: boolean): string[];
  launchArguments(launch: Launch): string[];
  openHome(folder: string, processes: Processes, platform: NodeJS.Platform): AgentHome;
  /** A process with these arguments may show a session that another process runs, and will not say which. */
  readonly mayBeClient?: (args: readonly string[]) => boolean;
  /** Makes a reader for one run's output. It answers with every change, since a whole turn can arrive at once. */
  readonly createSignalReader?: () => (output: string) => readonly TerminalSignals[];
}
