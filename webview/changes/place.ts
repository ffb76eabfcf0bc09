import type { Section } from './lines';

/** Where the user is in the viewer. A diff that opens in front of the page destroys it, and this brings it back. */
export interface ViewerPlace {
  /** Set while Changes is the chosen tab: the conversation's last jump at that time. */
  readonly changesSince?: number;
  /** In the wide tab, Usage is the chosen tab. */
  readonly showsUsage?: boolean;
  readonly folded?: readonly Section[];
  readonly scrolled?: { readonly session: string; readonly top: number };
}

export interface KeptPlace {
  readonly place: ViewerPlace;
  readonly keep: (change: ViewerPlace) => void;
}
