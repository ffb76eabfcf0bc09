import type { Decision, Grant } from '../../shared/attention';
import type { AgentId, Dated } from '../../shared/model';
import type { Activity } from './activity';
import type { ReportedRequest } from './reporting/report';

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
  /** The folder of the launch whose plugin reports it. */
  readonly extrasFolder?: string;
  /** What it was started with, where its process no longer shows that. */
  readonly args?: readonly string[];
  /** What that plugin says it asks, oldest first. */
  readonly requests?: readonly ReportedRequest[];
  /** Undefined until the transcript exists. */
  readonly conversation?: Conversation;
}

export interface Scan {
  readonly sessions: readonly LiveSession[];
  /** The files and folders whose change makes this scan out of date. */
  readonly watch: readonly string[];
  /** More of them, which may hold thousands of files or change often, and tell nothing of its history. */
  readonly crowdedFolders?: readonly string[];
  /** By id, when a process stopped showing a session. What it wrote until then is no sign that it still runs. */
  readonly left?: Readonly<Record<string, number>>;
  /** By id, when another machine last wrote that it has a session open. It may have been killed since. */
  readonly elsewhere?: Readonly<Record<string, number>>;
  /** Other config folders in which the agent was found to run. */
  readonly otherHomes?: readonly string[];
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
  /** The names of the flags of ours to leave out. */
  readonly refused?: readonly string[];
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
  /** What "always" would add, if it suggests anything and we understand all of it. */
  readonly always?: readonly Grant[];
  /** What the hook is to print. */
  readonly wordAnswer: (decision: Decision) => string;
}

/** What an agent has told our hook at the end of its last turn. */
export interface TurnEnd {
  readonly sessionId: string;
  readonly contextWindow?: number;
  /** It has work in the background, or has set itself a time to go on. */
  readonly hasMoreToDo: boolean;
}
