/** Stopped by a usage limit. */
export interface Limit {
  readonly state: 'limited';
  /** When it stopped the turn. It stays the same if the agent tries again unprompted, and is refused. */
  readonly hitAt: number;
  /** The latest refusal. */
  readonly triedAt: number;
  readonly resetsAt?: number;
  readonly reason?: string;
  /** An earlier process hit it. */
  readonly inherited?: true;
  /** The agent has set itself to continue after the reset. */
  readonly goesOnItself?: true;
  /** Its terminal shows a menu, such as of what to do about the limit. */
  readonly atDialog?: true;
}

export type Activity =
  /** Both times are those of the last record of a turn that its files leave unfinished. */
  | {
      readonly state: 'idle';
      /** The turn died with an earlier process. */
      readonly cutOffAt?: number;
      /** This process has given the turn up, as it does at Esc. */
      readonly stoppedAt?: number;
    }
  | { readonly state: 'working'; readonly unanswered?: boolean; readonly retrying?: boolean }
  | {
      readonly state: 'waiting';
      readonly on: 'permission' | 'question' | 'dialog';
      readonly uncertain?: boolean;
    }
  | Limit
  | { readonly state: 'error'; readonly reason?: string };
