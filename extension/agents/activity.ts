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
  /** Stopped by a usage limit. */
  | {
      readonly state: 'limited';
      readonly resetsAt?: number;
      readonly reason?: string;
      /** An earlier process hit it. */
      readonly inherited?: true;
    }
  | { readonly state: 'error'; readonly reason?: string };
