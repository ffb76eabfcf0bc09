/** From one conversation of a handover to the other. */
export interface HandoverLink {
  readonly way: 'from' | 'to';
  readonly text: string;
  readonly session: string;
  readonly isLive: boolean;
  /** Until the transcript shows it. */
  readonly brief?: { readonly state: 'underway' | 'held' | 'failed'; readonly text: string };
}

export interface HandoverState {
  /** By session id. */
  readonly handovers: Readonly<Record<string, readonly HandoverLink[]>>;
}
