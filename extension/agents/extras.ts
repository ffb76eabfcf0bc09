import { digestOf } from '../system/digest';
import type { Command } from '../system/shells';

/** What we add to one terminal's launch. It is derived at each launch, and never stored with the terminal. */
export interface LaunchExtras {
  /** Private to the terminal. Its name comes from `extrasNameOf`. */
  readonly folder: string;
  /** Shared by all terminals, for what the user has told one and must not be asked by the next. */
  readonly answersFolder: string;
  readonly role?: { readonly briefing: string; readonly tools: ToolServer };
  /** The program that passes a prompt on to the dashboard, unless the user has turned that off. */
  readonly relay?: Command;
  /** For an agent that reports through a plugin of ours, unless it refuses one. */
  readonly reporting?: Reporting;
  /** It goes with the relay. */
  readonly meter?: MeterPlace;
  /** The plugin's folder, or for an agent without such plugins, its tools alone. */
  readonly threads?: { readonly plugin: string; readonly tools: ToolServer };
  /** A server for the history tools alone. A role's server has them instead, and else that of `threads`, if it is used. */
  readonly history?: ToolServer;
}

export interface Reporting {
  readonly settings: {
    readonly agentLabel: string;
    readonly reportsFolder: string;
    /** A shell may set it, so only the agent's own process knows which config folder it uses. */
    readonly homeVariable: string;
    readonly defaultHome: string;
  };
  /** What was built from the agent's `<name>.plugin.ts`. */
  sourceOf(name: string): Promise<string>;
}

/** For an agent that must be made to store its account's quota. */
export interface MeterPlace {
  /** Where to store it. */
  readonly folder: string;
  readonly userHome: string;
  /** One of ours, by its name in the package. */
  program(name: string): Promise<Command>;
  /** What an alias adds before the launch's flags. Undefined behind a wrapper that might add anything. */
  addedFlags(): Promise<readonly string[] | undefined>;
}

/** The parts of `LaunchExtras`, as the user is told of them. */
export const EXTRAS = ['role', 'hooks', 'threads', 'history'] as const;
export type Extra = (typeof EXTRAS)[number];

/** A flag of ours that an installed agent would exit on. */
export interface Refusal {
  /** Its name. */
  readonly flag: string;
  readonly cause: 'version' | 'policy';
}

export interface ToolServer extends Command {
  readonly name: string;
  /** How long one call may take. */
  readonly longestCallSeconds: number;
}

/** Where and how an agent is installed. */
export interface Installation {
  readonly executable: string;
  readonly homeFolder: string;
  readonly platform: NodeJS.Platform;
}

export interface ExtrasRequest extends Omit<Installation, 'executable'> {
  readonly extras: LaunchExtras;
  readonly cwd: string;
  /** The user's own. */
  readonly flags: readonly string[];
  /** The names of those of ours to leave out. */
  readonly refused: readonly string[];
  /** What the agent would get without us. A variable of ours must not take the place of one of these. */
  usersVariables(): Promise<Readonly<Record<string, string | undefined>>>;
}

export function serversIn({ extras: { role, threads, history } }: ExtrasRequest): ToolServer[] {
  return [role?.tools, threads?.tools ?? history].filter((tools) => tools !== undefined);
}

export interface AddedExtras {
  /** In place of the user's. */
  readonly flags: readonly string[];
  readonly env: Readonly<Record<string, string>>;
  /** What had to be written outside the terminal's folder. */
  readonly outsideFiles: readonly string[];
}

export interface Address extends Installation {
  readonly extrasFolder: string;
  readonly sessionId: string;
}

/** A way to a running agent that goes past its prompt, so that it neither joins a draft nor answers a dialog. */
export interface Inbox {
  put(id: string, text: string): Promise<void>;
  /** Draws the agent's attention again to what it has not taken. */
  remind?(id: string): Promise<void>;
  /** True if the message was still there, and so can never arrive. */
  withdraw(id: string): Promise<boolean>;
}

/** What a tool server knows of the call that it is answering. */
export interface ToolCallOrigin {
  readonly meta: unknown;
  readonly env: NodeJS.ProcessEnv;
  readonly parentPid: number;
  readonly userHome: string;
}

export const PLUGIN_NAME = 'ai-workspace';
/** The plugin's tools, as a permission rule names them. */
export const THREAD_TOOLS = `mcp__plugin_${PLUGIN_NAME}_threads`;
/** Of the copy that launches get. It tells our flag from a user's own. */
export const PLUGIN_COPY_NAME = 'ai-workspace-launch-plugin';

export const EXTRAS_NAME = /ai-workspace-[0-9a-f]{12}/;

/** It shows on the agent's command line, which is how a process with extras is known. */
export function extrasNameOf(terminalId: string): string {
  return `ai-workspace-${digestOf(terminalId, 12)}`;
}
