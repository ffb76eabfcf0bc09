import type { AgentId } from '../../shared/model';
import type { Event } from '../system/events';

/** Which config folders an agent's history tools may read, narrowest first. */
export const HISTORY_REACHES = ['off', 'ownAccount', 'allAccounts'] as const;
export type HistoryReach = (typeof HISTORY_REACHES)[number];

/** Each has a setting of its own. */
export const ALERT_KINDS = ['waiting', 'finished', 'error', 'limited', 'limitReset', 'contextFull', 'quota'];

export interface AgentSettings {
  readonly onDidChange: Event;
  executableOf(agent: AgentId): string;
  asksOnRestore(agent: AgentId): boolean;
  usesHooks(agent: AgentId): boolean;
  usesThreads(agent: AgentId): boolean;
  /** From the user's own settings, never a project's. */
  historyTools(): HistoryReach;
  keepsTranscripts(): boolean;
  keepsAllTranscripts(): boolean;
  /** Writes the user's own setting. */
  setKeepsAllTranscripts(keeps: boolean): Promise<void>;
  /** Whether agents outlive the editor, where their workspace does not say. From the user's own settings. */
  keepsAlive(): boolean;
  setKeepsAlive(keeps: boolean): Promise<void>;
  restoreOnStartup(): 'ask' | 'always' | 'never';
  wantsAlert(kind: string): boolean;
  /** How much of a quota's window is used when the user is told. 0 for never. */
  quotaAlertPercent(): number;
  /** How much of each window queued tasks leave for the user. */
  quotaReservePercent(): number;
  systemAlerts(): 'on' | 'sound' | 'off';
  /** A shell line from the user's own settings, never a project's. Empty for none. */
  alertCommand(): string;
  /** What to run in a repository's new worktrees. Empty for nothing. */
  setUpCommandFor(repository: string): string;
  /** What to run on agents' commits in a repository, and for how long at most. The command is empty for nothing. */
  checkFor(repository: string): { readonly command: string; readonly seconds: number };
  /** Config folders to show beside the usual ones, as the user has typed them. */
  furtherHomes(): readonly string[];
  /** The config folder that a new terminal of this window would give the agent, if any. */
  defaultHomeOf(agent: AgentId): string | undefined;
}
