import type { AgentLabel } from './agents';
import type { AgentStatus } from './status';

/** An agent's context menu. Every list gets the same one. */
export interface AgentMenu {
  readonly target: { readonly terminal?: string; readonly session?: string };
  /** What the `when` of a menu entry can test. */
  readonly conditions: Readonly<Partial<Record<MenuCondition, boolean>>>;
}

export type MenuCondition =
  | 'saved'
  | 'editable'
  | 'isAgent'
  | 'isOpen'
  | 'isHere'
  | 'unseen'
  | 'onHost'
  | 'canOpen'
  | 'takesStartCommand'
  | 'inWorktree'
  | 'hasSession'
  | 'live'
  | 'resumable'
  | 'unread'
  | 'canReply'
  | 'canContinueAtReset'
  | 'canContinueInAccount'
  | 'canSleep';

/** What an agent is doing now, or else what it said last. */
export interface Occupation {
  /** Such as "Edit src/cart.ts". */
  readonly doing?: string;
  readonly said?: string;
}

export interface TerminalRow extends AgentStatus, Occupation {
  readonly id: string;
  /** How commands and tools address it. */
  readonly name: string;
  readonly title: string;
  /** With another row of its workspace, so its name is shown too. */
  readonly sharesTitle?: boolean;
  readonly cwd: string;
  readonly agent?: AgentLabel;
  readonly sessionId?: string;
  readonly role?: string;

  readonly fullAccess: boolean;
  readonly startCommand?: string;
  readonly project?: string;
  readonly branch?: string;
  /** It is closed and has nothing to tell, so an open workspace folds it away. */
  readonly isDone?: boolean;
  /** When the status began, in epoch milliseconds. */
  readonly since?: number;
  readonly menu: AgentMenu;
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
