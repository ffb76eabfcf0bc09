import type { AgentId } from './model';

export type Status =
  'loading' | 'working' | 'waiting' | 'idle' | 'interrupted' | 'limited' | 'error' | 'open' | 'closed';

export interface RowStatus {
  readonly status: Status;
  /** A few words beside the status. */
  readonly hint?: string;
  /** A sentence under the row, for what the user has to know or do. */
  readonly detail?: string;
  /** Working, and the prompt has no reply yet. */
  readonly unanswered?: boolean;
  /** Read from files that cannot tell a prompt from a running command. */
  readonly uncertain?: boolean;
  /** When a usage limit ends, in epoch milliseconds. */
  readonly resetsAt?: number;
  /** What launching the row again would do, where that is worth a button. */
  readonly remedy?: 'retry' | 'resume' | 'start';
}

export interface TerminalRow extends RowStatus {
  readonly id: string;
  /** How commands and tools address it. */
  readonly name: string;
  readonly title: string;
  /** With another row of its workspace, so its name is shown too. */
  readonly sharesTitle?: boolean;
  readonly cwd: string;
  readonly agent?: { readonly id: AgentId; readonly label: string };
  readonly sessionId?: string;
  readonly role?: string;
  readonly asleep?: boolean;
  readonly fullAccess: boolean;
  readonly startCommand?: string;
  readonly branch?: string;
  /** When the status began, in epoch milliseconds. */
  readonly since?: number;
  readonly place: 'here' | 'elsewhere' | 'nowhere';
}

export interface RestoreSummary {
  readonly total: number;
  readonly pending: number;
  readonly back: number;
  readonly retryable: number;
}

export interface WorkspaceCard {
  readonly id: string;
  readonly name: string;
  readonly active: boolean;
  readonly readOnly: boolean;
  readonly muted?: boolean;
  readonly lastActiveAt: number;
  readonly terminals: readonly TerminalRow[];
  readonly restore?: RestoreSummary;
}

export interface Notice {
  readonly message: string;
  /** The id of a damaged workspace whose last good version can be put back. */
  readonly recoverable?: string;
}
