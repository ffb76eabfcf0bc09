import type { AgentLabel } from './agents';

/** How sure it is that a session was open. */
export const TIERS = ['open', 'maybe', 'background', 'recent', 'history'] as const;
export type Tier = (typeof TIERS)[number];

export interface SnapshotRow {
  readonly id: string;
  readonly agent: AgentLabel;
  readonly title: string;
  readonly tier: string;
  /** What restoring it would do, in words. */
  readonly plan: string;
  readonly restorable: boolean;
}

export interface SnapshotGroup {
  readonly name: string;
  readonly colour: string;
  readonly rows: readonly SnapshotRow[];
}

export interface SnapshotList {
  readonly all: readonly { readonly id: string; readonly label: string; readonly deletable: boolean }[];
  readonly selected?: string;
  readonly groups: readonly SnapshotGroup[];
  readonly problems: readonly string[];
  readonly kept: { readonly count: number; readonly bytes: number };
}

/** A saved conversation that its agent will soon delete, or has deleted. */
export interface Expiry {
  readonly daysLeft: number;
  readonly gone: boolean;
  readonly kept: boolean;
}

export interface RecoveryState {
  /** What was open when the editor or the machine stopped, until it is back or dismissed. */
  readonly recovery: { readonly count: number; readonly stoppedAt: number } | null;
  /** By session id. */
  readonly expiries: Readonly<Record<string, Expiry>>;
}

export interface SnapshotsState {
  /** Null while the page does not show them. */
  readonly snapshots: SnapshotList | null;
}

/** How far back a conversation counts as recent. */
export const DEFAULT_MINUTES = 120;
