import type { Role } from './model';
import type { TaskOutcome } from './teamTools';

/** Where a dispatch stands, as the orchestrator and the user are told. */
export type DispatchState =
  | 'queued'
  | 'sent'
  | 'working'
  | 'checking'
  | 'returning'
  | 'held'
  | 'waiting_for_user'
  | 'idle_without_report'
  | 'exited'
  | 'done'
  | 'undelivered'
  | 'cancelled'
  | 'superseded';

export interface TaskResult {
  readonly outcome: TaskOutcome;
  readonly summary: string;
  readonly files: readonly string[];
}

/** What became of the check command, on the commit that a worker reported. */
export interface CheckRow {
  readonly state: 'running' | 'passed' | 'failed' | 'not_run';
  readonly command: string;
  readonly commit?: string;
  /** Why it failed or did not run, and what it left out. */
  readonly detail?: string;
  /** The end of what a failed one printed. */
  readonly output?: string;
  /** How often a failure has gone back to the worker. */
  readonly returns: number;
}

export interface DispatchRow {
  readonly id: string;
  readonly agent: string;
  readonly task: string;
  readonly state: DispatchState;
  /** The transcript shows it. */
  readonly delivered: boolean;
  readonly detail?: string;
  readonly result?: TaskResult;
  /** The worker's word, while a check keeps it from being the result. */
  readonly report?: TaskResult;
  readonly check?: CheckRow;
  readonly createdAt: number;
  readonly open: boolean;
}

/** The worker has reported success, and no check has contradicted it. */
export function hasSucceeded({
  result,
  check,
}: {
  readonly result?: TaskResult;
  readonly check?: Pick<CheckRow, 'state'>;
}): boolean {
  return result?.outcome === 'succeeded' && check?.state !== 'failed';
}

export interface Work {
  readonly base: string;
  readonly ahead: number;
  readonly behind: number;
  readonly files: number;
  readonly overlaps: readonly { readonly member: string; readonly files: string }[];
}

export interface MemberRow {
  readonly terminal: string;
  readonly role: Role;
  readonly needsRestart: boolean;
  readonly problem?: string;
  /** For a member with a worktree of its own. */
  readonly work?: Work;
}

export interface TeamCard {
  readonly workspace: string;
  readonly members: readonly MemberRow[];
  /** Those that no terminal has. */
  readonly spareRoles: readonly Role[];
  /** The size of the team that waits for review. */
  readonly proposed?: number;
  /** Newest first, with any other message that has not arrived. */
  readonly dispatches: readonly DispatchRow[];
  readonly problems: readonly string[];
}

export interface AuditRow {
  readonly key: string;
  readonly workspace: string;
  readonly at: number;
  readonly event: string;
  readonly from?: string;
  readonly to?: string;
  readonly id?: string;
  readonly text: string;
}

export interface TeamsState {
  /** Null while the page does not show them. */
  readonly teams: readonly TeamCard[] | null;
  /** Newest first. */
  readonly audit: readonly AuditRow[] | null;
}
