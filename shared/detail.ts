import type { OnHost } from './hosts';
import type { AgentStatus } from './status';
import type { TranscriptPageState } from './transcript';
import type { AgentMenu } from './view';

/** A reply of the user's that the agent does not have yet. */
export interface PendingReply {
  readonly id: string;
  readonly text: string;
  readonly fate: string;
  readonly stuck: boolean;
  readonly canCancel: boolean;
}

/** The selected agent, if it has a terminal or is live. A past conversation has only its transcript. */
export interface AgentDetail extends AgentStatus, OnHost {
  readonly title: string;
  readonly workspace?: string;
  readonly menu: AgentMenu;
  /** Why it takes no reply now. */
  readonly refusal?: string;
  readonly replies: readonly PendingReply[];
}

export interface DetailState {
  /** The page is an editor tab, and so may have room for a detail. */
  readonly isTab: boolean;
  readonly detail: AgentDetail | null;
  /** Null while it is looked for. Without a header, nothing has been said yet, or it cannot be read. */
  readonly transcript:
    TranscriptPageState | { readonly header?: undefined; readonly problem?: string } | null;
  /** The last replies from this page, by id. Taken means saved, to be delivered. One to a host can take long. */
  readonly replied: Readonly<Record<string, 'sending' | 'taken' | 'refused'>>;
}
