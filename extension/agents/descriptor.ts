import type { Ask } from '../../shared/attention';
import type { AgentId } from '../../shared/model';
import type { Processes } from '../system/processes';
import type {
  AgentHome,
  Choices,
  Flags,
  Invocation,
  Launch,
  PromptRequest,
  ScreenNotice,
  SensitiveFlag,
  Start,
  TerminalSignals,
  TurnEnd,
  Variables,
} from './agent';
import type { EditorApp } from './app';
import type { Archive, Transcript } from './archive';
import type { JoinedSession, Offer } from './asks';
import type { AccountsCapability } from './carrying';
import type { AddedExtras, Address, Extra, ExtrasRequest, Inbox, Installation, Refusal } from './extras';
import type { FlagGrammar } from './flagGrammar';
import type { LeewayCapability } from './leeway';
import type { MeterReader } from './quota';

export type { JoinedRequest, JoinedSession, Offer } from './asks';

/** An agent whose sessions can be listed and read. A feature asks for a capability, never for a name. */
export interface Agent {
  /** As stored, and as in the names of its settings. */
  readonly id: AgentId;
  /** Also names its commands, as in `newClaudeTerminal`. */
  readonly label: string;
  /** A codicon's name. */
  readonly icon: string;
  /** Under the user's home. */
  readonly defaultHomeName: string;
  readonly homeVariable?: string;
  /** Whether the folder holds sessions of this agent. */
  isHome(folder: string): Promise<boolean>;
  openArchive(folder: string): Archive;
  readonly app?: EditorApp;
  readonly records?: RecordTypes;
}

/** For transcripts of JSON lines. A type that is not known may hold something that we ought to show. */
export interface RecordTypes {
  /** Those that we read, and those that we have seen and pass over. */
  readonly known: readonly string[];
  /** Undefined for a line that is no record. */
  typeOf(line: string): string | undefined;
}

/** One that we can also start and resume. */
export interface TerminalAgent extends Agent {
  readonly executable: string;
  readonly installCommand: string;
  /** `npx` runs it by this name. */
  readonly npmPackage?: string;
  readonly homeVariable: string;
  /** Variables that an outer session leaves behind and that change how a new one behaves. */
  readonly inheritedVariables: readonly string[];
  /** In the commands that it runs, this variable holds its session's id. Not every agent sets one. */
  readonly sessionVariable?: string;
  readonly variables: Variables;
  readonly grammar: FlagGrammar;
  /** A new session can be given its id before it starts. */
  readonly acceptsSessionId: boolean;
  /** Short names that `--model` takes beside full ones. */
  readonly modelAliases: readonly string[];
  /** What a new conversation can start in, between its own default and full access. */
  modes(): readonly Mode[];
  parseArguments(args: readonly string[]): Invocation;
  /** Whether leaving this flag out could change the endpoint or give more permissions. */
  isVital(flag: SensitiveFlag): boolean;
  /** Puts what was chosen since in place of the flags that say otherwise. */
  withChoices(given: Flags, choices: Choices, variables: Readonly<Record<string, string>>): Flags;
  /** What a user would type after the executable. */
  plainArguments(start: Start, fullAccess: boolean): string[];
  launchArguments(launch: Launch): string[];
  readonly trial: FlagTrial;
  openHome(folder: string, parts: HomeParts): AgentHome;
  /** A process with these arguments may show a session that another process runs, and will not say which. */
  readonly mayBeClient?: (args: readonly string[]) => boolean;
  /**
   * Only for an agent whose session nothing but our plugin can tell. Whether a process with these arguments
   * shows a conversation, which is then not known.
   */
  readonly isInteractive?: (args: readonly string[]) => boolean;
  /** For an agent that cannot be started on a fork: what the user can do instead. */
  readonly whyNoFork?: () => string;
  /** Users have saved start commands for it. A terminal that runs one stays plain, and so keeps it. */
  readonly keepsStartCommands?: boolean;

  readonly screen?: ScreenCapability;
  readonly keyboard?: KeyboardCapability;
  readonly extras?: ExtrasCapability;
  readonly inbox?: InboxCapability;
  readonly prompts?: PromptsCapability;
  readonly accounts?: AccountsCapability;
  readonly expiry?: ExpiryCapability;
  readonly plugins?: PluginsCapability;
  readonly quota?: QuotaCapability;
  readonly leeway?: LeewayCapability;
  /** Ends the turn of a session that its daemon runs. It resolves once that is at rest. */
  readonly interrupt?: (homeFolder: string, sessionId: string) => Promise<void>;
}

export interface HomeParts {
  readonly processes: Processes;
  readonly platform: NodeJS.Platform;
  /** Where this agent's plugins keep their reports. Its first launch with one makes it. */
  readonly reportsFolder: string;
}

export interface Mode {
  readonly id: string;
  readonly label: string;
  readonly args: readonly string[];
}

/** How to learn which of the flags that we add an installed version takes. */
export interface FlagTrial {
  /** Each as one word, with a harmless value. */
  readonly flags: readonly string[];
  /** Follows the flags. It makes the agent check them, and start no session. */
  readonly command: readonly string[];
  /** It checks none that early. The command then runs alone, and prints those that it takes. */
  readonly listsFlags?: boolean;
  /** Matches a complaint that comes from an organization's settings, and not from its age. */
  readonly policyComplaint?: RegExp;
  /** Adds those that it refuses only as a session starts. */
  readonly complete?: (found: readonly Refusal[], platform: NodeJS.Platform) => Promise<Refusal[]>;
}

/** Its terminal's output tells something that its files do not. */
export interface ScreenCapability {
  /** The permission mode that it shows last. */
  modeShownIn(output: string): string | undefined;
  noticeShownIn(output: string): ScreenNotice | undefined;
  /** Makes a reader for one run's output. That returns every change, since a whole turn can arrive at once. */
  readonly createSignalReader?: () => (output: string) => readonly TerminalSignals[];
}

/** It turns the kitty keyboard protocol on, and does not notice when a reload turns that off. */
interface KeyboardCapability {
  /** Whether this is the external editor that it has opened its draft in, and has left the keyboard to. */
  editsDraft(commandLine: readonly string[]): boolean;
}

/** A launch can give it a role, tools and hooks. */
interface ExtrasCapability {
  /** Undefined if there is nothing in them for this agent. */
  add(request: ExtrasRequest): Promise<AddedExtras | undefined>;
  /** The names of the flags that each cannot do without. */
  readonly needs: Readonly<Record<Extra, readonly string[]>>;
  /** Its hooks are a plugin of ours, which keeps a report of its session. See `reporting/`. */
  readonly reports?: boolean;
  /** A conversation keeps the instructions of its first turn, whatever a later launch gives it. */
  readonly keepsFirstBriefing: boolean;
  /** Saves what the user has answered in the files that `add` wrote in this folder, before one is removed. */
  readonly keepAnswers?: (outsideFolder: string, answersFolder: string) => Promise<unknown>;
  readonly readTurnEnd?: (extrasFolder: string) => Promise<TurnEnd | undefined>;
}

/** It can be sent a message while it runs. */
interface InboxCapability {
  readonly needs: 'extras' | 'transcript';
  open(address: Address): Inbox;
  /** Why it may leave a message in its inbox, and what the user can do. */
  whyNotTaken(): string;
  /** Where only a stored conversation has an inbox, this stores an empty one and returns its id. */
  readonly createSession?: (installation: Installation, cwd: string, name?: string) => Promise<string>;
}

/** What it asks the user can be shown. */
interface PromptsCapability {
  askOf(tool: string, input: unknown): Ask;
  /** Its files tell which of several calls are past asking, so the first of the others is the one that asks. */
  readonly tellsStartedCalls?: boolean;
  /** Reads what its hook passes on. With this, the dashboard can answer too. */
  readonly readRequest?: (text: string) => PromptRequest | undefined;
  /** Whether an organization's settings would keep it from adding what it suggests. */
  readonly forbidsAlways?: (homeFolder: string) => Promise<boolean>;
  /** Reads a request that its plugin reports. Undefined for one that only its terminal can show. */
  readonly offerOf?: (details: unknown) => Offer | undefined;
  /** For a session that its daemon runs. With this, the dashboard can answer that one. */
  readonly join?: (homeFolder: string, sessionId: string) => JoinedSession;
}

/** It deletes a transcript some days after its last message, so we keep copies. */
interface ExpiryCapability {
  daysKept(homeFolder: string, project: string | undefined): Promise<number>;
  /** What is stored with a transcript, and deleted with it. It goes by the path alone, and so holds for a copy too. */
  sideFolderOf(transcript: string): string;
  /** Among the subagents of these transcripts. */
  findSubagent(
    id: string,
    transcripts: () => Promise<readonly Transcript[]>,
  ): Promise<{ readonly parentId: string; readonly transcript: Transcript } | undefined>;
}

/** It tells how much of a subscription's limits is used. */
interface QuotaCapability {
  /** `meterFolder` is the one that this home's launches get with their extras. */
  open(homeFolder: string, meterFolder: string): Promise<MeterReader>;
}

/** It runs our plugin, with the skills for threads and debates. */
interface PluginsCapability {
  /** The product's full name. */
  readonly hostName: string;
  /** The plugins with our plugin's name that it would load in this folder. */
  namesakes(homeFolder: string, cwd: string): Promise<string[]>;
  install(
    installing: { executable: string; homeFolder: string; userHome: string },
    marketplace: string,
  ): Promise<void>;
}
